"""The approvals of one file that the threads give, and why the others do not count."""

from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.model.review_words import names_a_reviewer
from rally_lint.review.approval import Approval
from rally_lint.review.authorship import is_own_work
from rally_lint.review.bindings import Binding, CommitBinding, binding_of
from rally_lint.review.handed_off import differs_from_handoff, was_never_handed_off
from rally_lint.review.patches import Patch
from rally_lint.review.records import Record
from rally_lint.review.reviews import Reviews
from rally_lint.review.statements import REJECTING
from rally_lint.review.thread import Claiming, Thread

AWAITS_REVIEW = "its handoff awaits review"
IGNORED = "its approval is in a file that git ignores"
NOT_NEW = "its thread's approval is not new since the base"
_NOT_HANDED_OFF = "what it approves is not what was handed off"


class Refusal(NamedTuple):
    """Why an approval gives a file nothing."""

    approval: Record
    reason: str
    # It counts, but did not see this change of the file.
    is_stale: bool = False


class ThreadApprovals:
    def __init__(self, reviews: Reviews) -> None:
        self.reviews = reviews
        self.change = reviews.change
        project = reviews.change.project
        self._must_be_bound = project.base_settings.gate_bound or project.settings.gate_bound
        self._bindings: dict[Record, Binding] = {}

    def of(self, path: str) -> Iterator[Approval | Refusal]:
        """Within a thread, the newest first."""
        for name in self.reviews.names_of(path):
            for thread in reversed(self.reviews.threads_claiming(name)):
                claims = [claiming for claiming in thread.claims[name] if claiming.handoff.is_present]
                for approval in reversed(thread.approvals):
                    # Each approval stands before the last one, so it answers fewer of the claims.
                    while claims and not thread.is_before(claims[-1].handoff, approval):
                        claims.pop()
                    if claims:
                        yield self._judged(thread, approval, name, claims)

    def _judged(self, thread: Thread, approval: Record, path: str, claims: list[Claiming]) -> Approval | Refusal:
        answers = claims[-1].handoff
        if reason := self._refusal_of_any_change(thread, approval, answers):
            return Refusal(approval, reason)
        if not approval.turn.has_patch_digest and thread.claims[path][-1].handoff is thread.records[-1]:
            return Refusal(approval, AWAITS_REVIEW)
        binding = self._binding(thread, approval)
        patch = binding.patch_for(path)
        if is_own_work(self.reviews, approval, answers, path, patch):
            return Refusal(approval, "no agent other than its author approved it")
        caveat = ""
        if isinstance(binding, CommitBinding):
            if refusal := self._unbound_refusal(approval, binding, path, claims):
                return refusal
            if self.change.is_changed_in(binding.step, path):
                caveat = "it is unbound: it has no `Reviewed` digest, and was written along with what it approves"
        if patch is None:
            return Refusal(approval, binding.when_stale, is_stale=True)
        if approval.digest and was_never_handed_off(thread, answers, path, patch):
            return Refusal(approval, _NOT_HANDED_OFF, is_stale=True)
        if not (caveat or approval.digest):
            caveat = self._doubt_about(thread, approval, path, patch)
        return Approval(path, patch, self.change.contents, approval, caveat=caveat, when_stale=binding.when_stale)

    def _refusal_of_any_change(self, thread: Thread, approval: Record, answers: Record) -> str:
        if approval.step is None or self.reviews.copies.is_old(approval, answers):
            return NOT_NEW
        if approval.turn.path not in self.change.project.tree.entries():
            return IGNORED
        if not names_a_reviewer(approval.turn.author):
            return "its approval names no reviewer"
        # A new digest lists the rejections before it, so one that equals a rejection's was made for that.
        replaced = self._rejections_removed_before(thread, approval)
        if approval.digest and any(rejection.digest_text == approval.digest_text for rejection in replaced):
            return "its approval is a rejection whose status was changed"
        return ""

    def _doubt_about(self, thread: Thread, approval: Record, path: str, patch: Patch) -> str:
        """For an approval with no patch digest, which may be honest all the same."""
        for rejection in self._rejections_removed_before(thread, approval):
            assert rejection.step is not None
            was_this_change = self.change.patch_at(rejection.step, path).ends == patch.ends
            if was_this_change and rejection.turn.is_by_author_of(approval.turn):
                return "it stands in place of a rejection of the same change"
        if differs_from_handoff(self.change, thread, path, patch, until=approval):
            return _NOT_HANDED_OFF
        return ""

    def _rejections_removed_before(self, thread: Thread, approval: Record) -> list[Record]:
        rejections = (record for record in thread.removed if record.turn.status in REJECTING)
        return [rejection for rejection in rejections if self.reviews.is_surely_before(rejection, approval)]

    def _binding(self, thread: Thread, approval: Record) -> Binding:
        if approval not in self._bindings:
            original = approval if approval.digest else self.reviews.copies.original_of(approval)
            self._bindings[approval] = binding_of(self.change, original, thread.records)
        return self._bindings[approval]

    def _unbound_refusal(
        self, approval: Record, binding: CommitBinding, path: str, claims: list[Claiming]
    ) -> Refusal | None:
        """With no digest, only new handoffs and the commit say what the reviewer saw."""
        graph, copies = self.change.graph, self.reviews.copies
        steps = (
            step
            for handoff, step in claims
            if step is not None and (handoff.digest or handoff.step is None or not copies.was_in_the_base(handoff.turn))
        )
        first = next(steps, None)
        if first is None:
            return Refusal(approval, "its handoff is not new since the base")
        if first > binding.step or not graph.includes(binding.step, first):
            return Refusal(approval, f"the file was claimed only after it, which commit {binding.commit} added", True)
        if self._must_be_bound and self.change.is_changed_in(binding.step, path):
            return Refusal(
                approval, "its approval has no `Reviewed` digest and was written along with it (`gate.bound`)"
            )
        return None
