"""Goes once through a document's versions, and notes when each dated line came and which entries went."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from rally_lint.disk.git_log import BlobReader
from rally_lint.history.log_entries import read_entries
from rally_lint.history.lost_entries import Run, lost_entries, runs_of
from rally_lint.lint.lookup.removals import Removals
from rally_lint.lint.lookup.repository import Repository
from rally_lint.project.commits import text_of
from rally_lint.project.past import Past, PastVersion
from rally_lint.text.file_names import name_of
from rally_lint.text.iso_dates import ISO_DATE
from rally_lint.text.keys import key_of, line_key
from rally_lint.text.paths import is_markdown
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import printable

_BLOCK = 4096
_CUTTING = lazy(r"(?i)\b(?:remove|revert|prune|trim|compress|condense|compact|shorten|summari[sz]e)\b")
_REWRITING = lazy(r"(?i)\b(?:compress|condens|consolidat|summari[sz]|rewrit)(?:e|ed|ing|ion|ation|ten)?\b")
_HEAD_LINES = 15
_MOST_MOVES = 10


class PastLoss(NamedTuple):
    commit: str
    title: str
    # The title's words alone.
    key: str
    is_heading_only: bool
    # The entry's runs of four words that the commit took out of the file, or left there without their heading.
    runs: set[Run]


class DocumentHistory(NamedTuple):
    # By its key from `dated_lines_in`, the commit that first wrote each line with a date, and its time.
    dated_lines: dict[str, tuple[str, int]]
    losses: list[PastLoss]


class DocumentHistories:
    """What was noted of a document is kept, so a later run reads only its newer versions."""

    def __init__(self, repository: Repository, past: Past, blobs: BlobReader) -> None:
        self.repository = repository
        self.past = past
        self.blobs = blobs
        self._last_read: tuple[str | None, bytes] = (None, b"")
        self._removals = Removals(repository)
        self._dated_lines: dict[str, dict[str, tuple[str, int]]] = {}

    def of(self, path: str, *, is_log: bool) -> DocumentHistory | None:
        """None if this clone lacks one of its versions."""
        versions = self.past.versions(path)
        drops = self.repository.project.layout.classify(path).traits.get("drops-entries")
        name = f"versions of {(path, is_log, drops)!a}"
        count, key, dated_lines, losses = self.past.note(name) or (0, None, {}, [])
        if key != _key_of(versions[:count]):
            count, dated_lines, losses = 0, {}, []
        dated_lines, losses = dict(dated_lines), list(losses)
        for version in versions[count:]:
            old, new = self._read(version.old_blob), self._read(version.new_blob)
            if old is None or new is None:
                self.repository.note_missing_objects(f"the history of {printable(path)}")
                return None
            old_lines, new_lines = _changed_parts(old, new)
            _note_dates(dated_lines, old_lines, new_lines, (version.commit.id, version.commit.time))
            # Nobody deletes a whole file by meaning to append to it.
            if is_log and version.new_blob and any(map(_may_start_entry, set(old_lines) - set(new_lines))):
                losses += self._losses(path, version.commit.id, text_of(old), text_of(new), drops)
        if count < len(versions):
            self.past.keep_note(name, (len(versions), _key_of(versions), dated_lines, losses))
        return DocumentHistory(dated_lines, list(map(PastLoss._make, losses)))

    def origin(self, path: str, key: str, history: DocumentHistory) -> tuple[str, str, int]:
        """The file, commit and time in which a dated line was first written. It may have been moved or archived."""
        commit, time = history.dated_lines[key]
        for _ in range(_MOST_MOVES):
            earlier = ((other, self._dated_lines_of(other).get(key)) for other in self._sources(path, commit))
            found = next(((other, *first) for other, first in earlier if first and first[0] != commit), None)
            if found is None:
                break
            path, commit, time = found
        return path, commit, time

    def _sources(self, path: str, commit: str) -> list[str]:
        """The files from which the commit may have taken text for this one: its former self, and other logs."""
        name = f"documents changed in {commit}"
        if self.past.note(name) is None:
            changes = self.repository.git.changes([commit], [])
            self.past.keep_note(name, [other for _, other, before, _ in changes if before and is_markdown(other)])
        logs = (other for other in self.past.note(name) if other != path and self._is_log(other))
        renames = self._removals.renames_in(self.past, commit) if self.past.note(name) else {}
        return [*(old for old, new in renames.items() if new == path), *logs]

    def _is_log(self, path: str) -> bool:
        return self.repository.project.layout.classify(path).role == "log"

    def _dated_lines_of(self, path: str) -> dict[str, tuple[str, int]]:
        if path not in self._dated_lines:
            history = self.of(path, is_log=self._is_log(path))
            self._dated_lines[path] = history.dated_lines if history else {}
        return self._dated_lines[path]

    def _read(self, blob: str | None) -> bytes | None:
        if blob is None:
            return b""
        if blob != self._last_read[0]:
            content = self.blobs.read(blob)
            if content is None:
                return None
            self._last_read = (blob, content)
        return self._last_read[1]

    def _losses(self, path: str, commit: str, old: str, new: str, drops: str | None) -> Iterator[tuple[Any, ...]]:
        """As plain tuples, which the cache can store."""
        lost = lost_entries(old, new, drops=drops, elsewhere=lambda: self._other_documents(path, commit))
        if lost and (_records_a_rewrite(old, new) or _announces_a_cut(self.repository.git.subject(commit), path)):
            lost = [one for one in lost if one.part == "heading"]
        kept = runs_of(new) if lost else set()
        for entry, part in lost:
            runs = runs_of(entry.body) & kept if part == "heading" else runs_of(entry.text) - kept
            yield tuple(PastLoss(commit, entry.title, entry.key, part == "heading", runs))

    def _other_documents(self, path: str, commit: str) -> Iterator[str]:
        for _, other, _, entry in self.repository.git.changes([commit], []):
            if entry and other != path and is_markdown(other):
                yield text_of(self.blobs.read(entry.object) or b"")


def dated_lines_in(lines: Iterable[str]) -> Iterator[tuple[int, str, str]]:
    """Each one's index, text and key. Many entries have the same `Date:` line, so the key has its heading too."""
    heading = ""
    for index, line in enumerate(lines):
        if line.startswith("#"):
            heading = line
        if ISO_DATE.search(line):
            yield index, line, line_key(heading) + line_key(line)


def _note_dates(noted: dict[str, tuple[str, int]], old: list[str], new: list[str], commit: tuple[str, int]) -> None:
    before = {key: line for _, line, key in dated_lines_in(old)}
    after = {key: line for _, line, key in dated_lines_in(new)}
    # A line whose heading was reworded is as old as it was.
    retitled = {line: noted[key] for key, line in before.items() if key not in after and key in noted}
    for key in after.keys() - before.keys():
        noted.setdefault(key, retitled.get(after[key], commit))


def _announces_a_cut(subject: str, path: str) -> bool:
    """What a commit says that it takes out of this very log was not lost by accident."""
    return name_of(path).partition(".")[0] in re.findall(r"[\w-]+", subject) and bool(_CUTTING.search(subject))


def _records_a_rewrite(old: str, new: str) -> bool:
    """Whether the commit adds a note above the log's entries that says that they were condensed."""
    head = takewhile(lambda line: not _may_start_entry(line), new.split("\n", _HEAD_LINES)[:_HEAD_LINES])
    return any(_REWRITING.search(line) and line not in old for line in head)


def _may_start_entry(line: str) -> bool:
    return any(entry.is_dated for entry in read_entries(line))


def _key_of(versions: list[PastVersion]) -> str:
    return key_of([version.commit.id for version in versions])


def _changed_parts(old: bytes, new: bytes) -> tuple[list[str], list[str]]:
    """The lines of each, without the whole sections that the two share at either end."""
    if b"\0" in old[:4] + new[:4]:
        # UTF-16 cannot be cut at a line feed.
        old, new = text_of(old).encode(), text_of(new).encode()
    shortest = min(len(old), len(new))
    start = 0
    while start + _BLOCK <= shortest and old[start : start + _BLOCK] == new[start : start + _BLOCK]:
        start += _BLOCK
    start = old.rfind(b"\n#", 0, start) + 1
    shared = 0
    while start + shared + _BLOCK <= shortest and _block_before(old, shared) == _block_before(new, shared):
        shared += _BLOCK
    return _lines_between(old, start, shared), _lines_between(new, start, shared)


def _block_before(content: bytes, from_end: int) -> bytes:
    end = len(content) - from_end
    return content[end - _BLOCK : end]


def _lines_between(content: bytes, start: int, from_end: int) -> list[str]:
    end = content.find(b"\n#", len(content) - from_end)
    part = content[start:] if end < 0 else content[start:end]
    return part.decode("utf-8-sig", errors="replace").splitlines()
