"""Knows a handoff or an approval that is only a copy of an earlier one. A copy is as old as its original."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from rally_lint.model.threads import Turn
from rally_lint.project.commits import text_of
from rally_lint.review.change import Change
from rally_lint.review.patches import patch_digest_in
from rally_lint.review.records import Record, content_digest_in
from rally_lint.review.statements import statements_in
from rally_lint.review.timeline import Timeline

# The words of an approval that has only its heading, reviewer and status are at most this many more than those.
_LABEL_WORDS = 4


class Copies:
    def __init__(self, change: Change, timeline: Timeline, checked: Iterable[Sequence[Turn]]) -> None:
        self.change = change
        self.timeline = timeline
        self._checked = checked

    @cached_property
    def _of_the_base(self) -> list[Turn]:
        untouched = (turn for thread in self._checked for turn in thread if turn.path not in self.timeline.paths)
        touched = (turn for file in self.timeline.at_base for turn in file.turns)
        return [*untouched, *touched, *self._deleted_from_the_base()]

    def _deleted_from_the_base(self) -> Iterator[Turn]:
        """From files that stood where the new approvals stand, or beside them."""
        files = {record.turn.path for record in self.timeline.records if record.step is not None}
        folders = {self._folder_of(path) for path in files}
        git = self.change.history.git
        old_versions = {}
        for _, path, old, new in git.changes(self.change.recent_base_commits, sorted(folders)):
            is_gone = new is None and self.change.project.layout.classify(path).is_readable
            if old and (is_gone or path in files):
                old_versions[old.object] = path
        for blob_id, blob in git.blobs(old_versions).items():
            # A partial clone need not have them.
            if blob is not None:
                yield from statements_in(self.change.project, old_versions[blob_id], text_of(blob)).turns

    def _folder_of(self, path: str) -> str:
        thread_folder = self.change.project.layout.classify(path).thread_folder
        return posixpath.dirname(thread_folder.rstrip("/") if thread_folder else path) or path

    @cached_property
    def _old_digests(self) -> set[str]:
        reviews = (turn for turn in self._of_the_base if turn.kind == "review" and turn.has_patch_digest)
        return {str(patch_digest_in(turn.digest)) for turn in reviews}

    @cached_property
    def merged_approvals(self) -> dict[str, Record]:
        """Those of the base that have a patch digest, by key."""
        records = (Record(turn, None) for turn in self._of_the_base if turn.is_approval and turn.has_patch_digest)
        return {record.key: record for record in records}

    @cached_property
    def _old_by_subject(self) -> dict[str, list[Turn]]:
        found: dict[str, list[Turn]] = {}
        for turn in self._of_the_base:
            found.setdefault(turn.subject, []).append(turn)
        return found

    def was_in_the_base(self, turn: Turn) -> bool:
        """Whether the base has, or lately had, a document with these words."""
        return any(old.words == turn.words for old in self._old_by_subject.get(turn.subject, []))

    def is_old(self, approval: Record, answers: Record) -> bool:
        """`answers` is the handoff before it."""
        turn = approval.turn
        if approval.digest:
            return approval.digest_text in self._old_digests
        originals = [old for old in self._old_by_subject.get(turn.subject, []) if old.words == turn.words]
        if "sha256:" in turn.digest.lower():
            return any(old.digest == turn.digest for old in originals)
        if not originals:
            return False
        # Two honest approvals read alike if they say nothing but who approves what.
        is_bare = len(turn.words.split()) <= len(f"{turn.heading} {turn.author}".split()) + _LABEL_WORDS
        is_its_own = turn.subject == answers.turn.subject or any(old.path == turn.path for old in originals)
        return not (is_bare and is_its_own)

    @cached_property
    def _first_steps(self) -> dict[object, Record]:
        first: dict[object, Record] = {}
        for record in self.timeline.records:
            if record.turn.is_approval and record.step is not None:
                first.setdefault(_wording(record), record)
        return first

    def original_of(self, approval: Record) -> Record:
        """Among the change's own approvals. Rounds of one thread may read alike, unless they have a patch digest."""
        first = self._first_steps.get(_wording(approval), approval)
        if approval.digest or self._place_of(first) != self._place_of(approval):
            return first
        return approval

    def _place_of(self, record: Record) -> str:
        return self.change.project.layout.classify(record.turn.path).thread_folder or record.turn.path


def _wording(record: Record) -> object:
    if record.digest:
        return record.digest_text, record.turn.author
    return record.turn.words, content_digest_in(record.turn)
