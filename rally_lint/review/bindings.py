"""What an approval in a thread is bound to, and so which change of each file it saw."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

from rally_lint.errors import RallyError
from rally_lint.model.threads import Turn
from rally_lint.review.change import Change
from rally_lint.review.claims import named_by, readings
from rally_lint.review.content_digest import content_digest, digested_paths
from rally_lint.review.patches import Patch
from rally_lint.review.records import Record, content_digest_in
from rally_lint.text.wording import shorten

FETCH_ALL = "Fetch the full history (`fetch-depth: 0`, `GIT_DEPTH: 0` or `git fetch --unshallow`)."
_MISMATCH = "the claimed files do not match its `Reviewed` digest"


class Binding(ABC):
    # Why a file whose change is another is stale.
    when_stale = "the file's change is not the one in its `Reviewed` digest"

    @abstractmethod
    def patch_for(self, path: str) -> Patch | None:
        """None if it saw no change of the file."""


class PatchBinding(Binding):
    def __init__(self, approval: Record) -> None:
        self._approval = approval
        if approval.digest is None:
            self.when_stale = "its `Reviewed` digest is damaged"

    def patch_for(self, path: str) -> Patch | None:
        return self._approval.recorded_patch(path)


class CommitBinding(Binding):
    """The files as they were in the step that added the approval."""

    def __init__(self, change: Change, step: int) -> None:
        self.change = change
        self.step = step
        if step < change.graph.uncommitted:
            self.commit = change.graph.commits.all[step].id[:7]
            self.when_stale = f"the file has changed since commit {self.commit}, which added it"

    def patch_for(self, path: str) -> Patch | None:
        return self.change.patch_at(self.step, path)


class ContentBinding(Binding):
    """The files as they were where the `sha256:` digest is true: in the step that added the approval, or now."""

    def __init__(self, change: Change, step: int, digest: str, readings_of_thread: list[Sequence[Turn]]) -> None:
        self._change = change
        self._at_approval = CommitBinding(change, step)
        self._digest = digest
        self._threads = readings_of_thread
        self.when_stale = self._at_approval.when_stale if self._match and self._match[0] == step else _MISMATCH

    @cached_property
    def _match(self) -> tuple[int, set[str]] | None:
        """The step, and the files that the digest is made of."""
        change, layout = self._change, self._change.project.layout
        for step in dict.fromkeys((self._at_approval.step, change.graph.uncommitted)):
            for thread in self._threads:
                entries = ((path, change.entry_at(step, path)) for path in self._candidates(thread))
                tree = {path: entry for path, entry in entries if entry}
                if content_digest(thread, tree, layout) == self._digest:
                    return step, set(digested_paths(thread, tree, layout))
        return None

    def _candidates(self, thread: Sequence[Turn]) -> set[str]:
        """Every path that a claim could mean in any step. A tree of these alone gives the digest of the whole one."""
        layout, known = self._change.project.layout, self._change.known_paths
        claims = {(claim.path, turn.path) for turn in thread for claim in turn.claims}
        meant = {reading for claim, document in claims for reading in readings(claim, document, layout)}
        return {path for reading in meant for path in named_by(reading, known)}

    def patch_for(self, path: str) -> Patch | None:
        if self._match is None:
            return None
        step, digested = self._match
        if path in digested:
            return self._change.patch_at(step, path)
        # A digest says nothing of a file that is gone, or of one among the records, so only the commit can.
        patch = self._at_approval.patch_for(path)
        if patch and (patch.after is None or not self._change.project.layout.classify(path).needs_review):
            return patch
        return None


def binding_of(change: Change, approval: Record, thread: Sequence[Record]) -> Binding:
    assert approval.step is not None
    turn = approval.turn
    if turn.has_patch_digest:
        return PatchBinding(approval)
    if digest := content_digest_in(turn):
        return ContentBinding(change, approval.step, digest, _readings_of(thread, approval))
    if change.history.own_commits.cut_off:
        raise RallyError(
            f"The commit that added the approval in {shorten(turn.path, 200)} is not in this shallow clone. {FETCH_ALL}"
        )
    return CommitBinding(change, approval.step)


def _readings_of(thread: Sequence[Record], approval: Record) -> list[Sequence[Turn]]:
    """The turns whose claims a stored digest may be made of. A file in a subfolder was once a thread by itself."""
    turns = [record.turn for record in thread]
    so_far = turns[: thread.index(approval) + 1] if approval in thread else turns
    found: list[Sequence[Turn]] = []
    for some in (so_far, turns):
        own_file = [turn for turn in some if turn.path == approval.turn.path]
        found += [reading for reading in (some, own_file) if reading not in found]
    return found
