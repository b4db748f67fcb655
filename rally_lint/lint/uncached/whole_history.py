"""What only an audit looks up, since it takes every version of a document: lost entries, old dates, stale state."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

from rally_lint.conventions.protection import Guard
from rally_lint.disk.git_log import BlobReader
from rally_lint.evidence import Evidence, Fault, Form, Mention
from rally_lint.history.log_entries import ANY_DATE, read_entries
from rally_lint.history.lost_entries import Run, runs_of, says_to_prune
from rally_lint.lint.lookup.document_history import DocumentHistories, PastLoss, dated_lines_in
from rally_lint.lint.lookup.invented_dates import InventedDates
from rally_lint.lint.lookup.repository import Repository
from rally_lint.project.past import Past
from rally_lint.text.iso_dates import day_of, written
from rally_lint.text.source import Source

_STALE_COMMITS = 20
_STALE_DAYS = 14
# These have a stricter comparison of their own.
_GUARDED_AS_A_MEMORY = (Guard.MEMORY, Guard.ARCHIVE)


class WholeHistory:
    def __init__(self, repository: Repository, past: Past, blobs: BlobReader, dates: InventedDates) -> None:
        self.repository = repository
        self.past = past
        self.dates = dates
        self.histories = DocumentHistories(repository, past, blobs)
        self.layout = repository.project.layout

    def against(self, document: str, mentions: Sequence[Mention]) -> Iterator[Evidence]:
        about = self.layout.classify(document)
        dates = [one for one in mentions if one.form == Form.DATE]
        states = [one for one in mentions if one.form in (Form.STATE, Form.STARTER)]
        is_log = about.role == "log" and about.protection not in _GUARDED_AS_A_MEMORY
        text = self.repository.text(document) if dates or states or is_log else None
        if text is None:
            return
        source = Source(document, text)
        for state in states:
            yield from self._staleness(source, state)
        history = self.histories.of(document, is_log=is_log) if dates or is_log else None
        if history is None:
            return
        keys = {source.line_starts[index]: key for index, _, key in dated_lines_in(source.text.split("\n"))}
        for date in dates:
            key = keys.get(source.text.rfind("\n", 0, date.start) + 1, "")
            # The line is followed into other files only if it is in doubt, since that reads their histories too.
            if key in history.dated_lines and self._against_date(date, dates, document, *history.dated_lines[key]):
                yield from self._against_date(date, dates, *self.histories.origin(document, key, history))
        if history.losses and not says_to_prune(text):
            yield from self._losses(source, history.losses)

    def _against_date(
        self, date: Mention, dates: Sequence[Mention], path: str, commit: str, time: int
    ) -> list[Evidence]:
        came_with_file = self.past.first_commit_of(path).id == commit
        return list(self.dates.against_committed(date, commit, time, dates, came_with_file=came_with_file))

    def _staleness(self, source: Source, state: Mention) -> Iterator[Evidence]:
        versions = self.past.versions(source.path)
        if not versions or self._is_being_edited(source):
            return
        # Merges and rebases repeat versions and throw others away, so the text is as old as its first commit.
        at_head = self.repository.head_tree.blob_id(source.path)
        versions = [version for version in versions if version.new_blob == at_head] or versions[-1:]
        last = min(versions, key=lambda version: (version.commit.time, version.position))
        after = self.past.commits_from(last.position + 1)
        times = [commit.time for commit in after if commit.changes_code and commit.time >= last.commit.time]
        if len(times) < _STALE_COMMITS:
            return
        day = day_of(last.commit.time)
        if state.form == Form.STARTER or day_of(max(times)) - day >= _STALE_DAYS:
            yield Evidence(Fault.STALE, state, last.commit.id, written(day), len(times))

    def _is_being_edited(self, source: Source) -> bool:
        head = self.repository.head
        at_head = self.repository.history.texts_at(head, [source.path]).get(source.path, "")
        return at_head != source.text

    def _losses(self, source: Source, losses: list[PastLoss]) -> Iterator[Evidence]:
        """One for each commit that lost something which is still missing."""
        missing = self._still_missing(source, losses)
        for commit, of_commit in groupby(missing, key=lambda loss: loss.commit):
            lost = sorted(of_commit, key=lambda loss: loss.is_heading_only)
            fault = Fault.LOST_HEADING if lost[0].is_heading_only else Fault.LOST_ENTRY
            yield Evidence(fault, Mention(Form.STATE, "", 0, 0), commit, lost[0].title, len(lost))

    def _still_missing(self, source: Source, losses: list[PastLoss]) -> Iterator[PastLoss]:
        archives = self._archives_of(source.path)
        titles = {entry.key for entry in read_entries(source.text)}
        archived_titles = {entry.key for text in archives for entry in read_entries(text)}
        moments = {_moment_of(entry.title) for text in (source.text, *archives) for entry in read_entries(text)} - {""}
        runs = runs_of(source.text)
        runs_with_archives = runs.union(*map(runs_of, archives))
        for loss in losses:
            if loss.key in titles or _moment_of(loss.title) in moments:
                continue
            if not loss.is_heading_only:
                if not self._is_back(loss, source.path, runs):
                    yield loss
            # Once its text has been summarised away, nothing is misread and nothing can be mended.
            elif loss.key not in archived_titles and _has_half_of(loss, runs_with_archives):
                yield loss

    def _archives_of(self, log: str) -> list[str]:
        """The texts of the files that are named after it, such as `history-archive.md` or `history/2026.md`."""
        stem = posixpath.splitext(log)[0]
        paths = (path for path in self.layout.checked_files if path != log and path.startswith(stem))
        return [self.repository.text(path) or "" for path in paths]

    def _is_back(self, loss: PastLoss, path: str, runs: set[Run]) -> bool:
        """Whether it is in the file under another title, or in a log that archives it."""
        archives = (text for other, text in self._logs.items() if other != path and loss.title in text)
        return any(_has_half_of(loss, found) for found in (runs, *map(runs_of, archives)))

    @cached_property
    def _logs(self) -> dict[str, str]:
        logs = (path for path in self.layout.checked_files if self.layout.classify(path).role == "log")
        return {path: self.repository.text(path) or "" for path in logs}


def _moment_of(title: str) -> str:
    """A date with its time of day names one entry, however that is reworded. Empty if the title has none."""
    found = ANY_DATE.search(title)
    return found[0] if found and ":" in found[0] else ""


def _has_half_of(loss: PastLoss, runs: set[Run]) -> bool:
    return len(loss.runs & runs) * 2 >= len(loss.runs)
