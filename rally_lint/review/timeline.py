"""Follows each handoff and review through the change's commits.

So the gate knows when each was written, however it has been moved or reworded since, and it still knows one that has
been deleted.
"""

from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from rally_lint.errors import UnreadableError
from rally_lint.model.threads import ThreadFile, Turn
from rally_lint.project.commits import text_of
from rally_lint.project.history import History
from rally_lint.project.project import Project
from rally_lint.review.graph import Graph
from rally_lint.review.records import Record, earlier_records, identity_of
from rally_lint.review.statements import statements_in

# A file and one of its versions: a blob's id, or None for no file.
Key = tuple[str, str | None]
_PRESENT = "present"
# Enough to keep git calls few, and few enough that long threads do not fill the memory.
_BATCH = 200
# For each file that a step changes, its version after the step and in each parent.
Step = dict[str, tuple[str | None, list[str | None]]]


class _Reading(NamedTuple):
    """A version's turns. If it is the start of a later version, it shares that one's, up to its own length."""

    file: ThreadFile
    length: int

    @property
    def turn_count(self) -> int:
        return bisect_right(self.file.turns, self.length, key=lambda turn: turn.stated_at)

    def grows_into(self, later: "_Reading") -> bool:
        return self.file is later.file and 0 < self.length <= later.length


class Timeline:
    def __init__(self, project: Project, history: History, graph: Graph) -> None:
        self.project = project
        self.history = history
        self.graph = graph
        # Git has no history of a file that it ignores, so a rejection in one counts as just written.
        touched = history.changed.keys() | history.own_commits.paths | project.listing.ignored
        self.paths = {path for path in touched if project.layout.classify(path).is_readable}
        # Every record, in the order in which they were first seen.
        self.records: list[Record] = []
        # The turns of those files as the base has them.
        self.at_base: list[ThreadFile] = []
        # What has ever joined each file to others.
        self.links: dict[str, set[str]] = {path: {f"file:{path}"} for path in self.paths}
        self._readings: dict[Key, _Reading] = {}
        self._records_in: dict[Key, list[Record]] = {}
        self._removed: dict[tuple[str, str], Record] = {}
        self._follow()

    def present(self, path: str) -> list[Record]:
        """In the file's order."""
        return self._records_in.get((path, _PRESENT), [])

    def _follow(self) -> None:
        commits = self.history.own_commits
        # In a shallow clone the commits cannot be followed, so all counts as the last step's work.
        known = [] if commits.cut_off else commits.all
        heads = [self.history.base.commit] if commits.cut_off else self.history.base.heads
        last: Step = {path: (_PRESENT, [self._blob_at(head, path) for head in heads]) for path in sorted(self.paths)}
        steps: list[Step] = [
            {
                path: commit.changes[path]
                for path in sorted(self.paths.intersection(commit.changes))
                if commit.is_own_change(path)
            }
            for commit in known
        ]
        self._read([*steps, last])
        for step, files in enumerate(steps):
            self._take_step(step, files)
        self._take_step(self.graph.uncommitted, last)
        for path in self.paths:
            turns = self._readings[path, _PRESENT].file.turns
            for record, turn in zip(self.present(path), turns, strict=True):
                record.turn, record.is_present = turn, True

    def _blob_at(self, commit: str, path: str) -> str | None:
        entry = self.graph.tree(commit).get(path)
        return entry.object if entry and entry.mode.startswith("100") else None

    def _read(self, steps: list[Step]) -> None:
        """Newest first, so that a thread which only grows is parsed once, and not once for each commit."""
        keys: list[Key] = []
        for files in reversed(steps):
            for path, (new, olds) in files.items():
                keys += [(path, blob) for blob in (new, *olds)]
        at_base = [(path, self._blob_at(self.history.base.commit, path)) for path in sorted(self.paths)]
        last_parsed: dict[str, tuple[str, ThreadFile]] = {}
        for (path, blob), text in self._texts(list(dict.fromkeys([*keys, *at_base]))):
            if path not in last_parsed or not last_parsed[path][0].startswith(text):
                last_parsed[path] = text, statements_in(self.project, path, text)
                self.links[path] |= last_parsed[path][1].links
            self._readings[path, blob] = _Reading(last_parsed[path][1], len(text))
        for key in at_base:
            reading = self._readings[key]
            turns = [_cut(turn, reading.length) for turn in reading.file.turns[: reading.turn_count]]
            self.at_base.append(reading.file._replace(turns=tuple(turns)))

    def _texts(self, keys: list[Key]) -> Iterable[tuple[Key, str]]:
        for start in range(0, len(keys), _BATCH):
            some = keys[start : start + _BATCH]
            blobs = self.history.git.blobs(blob for _, blob in some if blob and blob != _PRESENT)
            for path, blob in some:
                text = ""
                if blob == _PRESENT:
                    with suppress(FileNotFoundError, UnreadableError):
                        text = self.project.tree.source(path).text
                elif blob:
                    text = text_of(blobs[blob])
                yield (path, blob), text

    def _take_step(self, step: int, files: Step) -> None:
        before: dict[Record, None] = {}
        rewritten: list[Key] = []
        for path, (new, olds) in files.items():
            inherited = [self._inherited((path, old)) for old in olds]
            if len(olds) == 1 and self._readings[path, olds[0]].grows_into(self._readings[path, new]):
                self._append(step, (path, new), inherited[0])
            else:
                before |= dict.fromkeys(record for records in inherited for record in records)
                rewritten.append((path, new))
        turns = [turn for key in rewritten for turn in self._turns(key)]
        matched = earlier_records(turns, list(before))
        for record in before.keys() - set(matched):
            self._removed[identity_of(record.turn)] = record
        found = iter(zip(turns, matched, strict=True))
        for key in rewritten:
            pairs = [next(found) for _ in range(self._readings[key].turn_count)]
            self._records_in[key] = [self._updated(record, turn, step) for turn, record in pairs]

    def _turns(self, key: Key, first: int = 0) -> list[Turn]:
        reading = self._readings[key]
        return [_cut(turn, reading.length) for turn in reading.file.turns[first : reading.turn_count]]

    def _inherited(self, key: Key) -> list[Record]:
        """A version that no step made is one of the base's."""
        if key not in self._records_in:
            self._records_in[key] = [self._updated(None, turn, None) for turn in self._turns(key)]
        return self._records_in[key]

    def _append(self, step: int, key: Key, inherited: list[Record]) -> None:
        """The last of the old turns may have grown."""
        kept = inherited[:-1]
        turns = self._turns(key, len(kept))
        grown: list[Record | None] = [*inherited[-1:]]
        grown += [None] * (len(turns) - len(grown))
        self._records_in[key] = kept + [
            self._updated(record, turn, step) for record, turn in zip(grown, turns, strict=True)
        ]

    def _updated(self, record: Record | None, turn: Turn, step: int | None) -> Record:
        # What is put back is as old as when it was first written.
        if record is None and step is not None:
            record = self._removed.pop(identity_of(turn), None)
        if record is None:
            record = Record(turn, step)
            self.records.append(record)
        if record.turn.path != turn.path:
            self.links[turn.path].add(f"file:{record.turn.path}")
        record.turn = turn
        for claim in turn.claims:
            record.claimed_in.setdefault(claim.path, step)
        return record


def _cut(turn: Turn, length: int) -> Turn:
    """The turn as a version of that length has it."""
    if turn.span.start + len(turn.text) <= length:
        return turn
    claims = tuple(claim for claim in turn.claims if claim.span.end <= length)
    text = turn.text[: length - turn.span.start]
    return turn._replace(text=text, claims=claims, digest=turn.digest if turn.digest in text else "")
