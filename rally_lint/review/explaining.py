"""Says of a changed file what let it pass, or why nothing did."""

from collections.abc import Sequence
from dataclasses import replace

from rally_lint.model.threads import Turn
from rally_lint.results import FileReview
from rally_lint.review.approval import Approval
from rally_lint.review.bindings import CommitBinding
from rally_lint.review.change import Change
from rally_lint.review.composing import Chain
from rally_lint.review.host_approvals import TRUSTED_AUTHORS
from rally_lint.review.records import Record
from rally_lint.review.rejections import Rejections
from rally_lint.review.reverts import REVERTS
from rally_lint.review.since_approval import since_approval
from rally_lint.review.thread_approvals import AWAITS_REVIEW, IGNORED, Refusal
from rally_lint.text.wording import shorten

_HAND_OFF_AGAIN = "Hand it off with `rally-lint new handoff`, and have another agent approve that."


def covered_file(file: FileReview, chain: Chain) -> FileReview:
    by_setting = next((approval for approval in chain if approval.setting), None)
    if by_setting is None:
        assert chain[-1].review
        return replace(_about(file, chain[-1].review.turn), state="approved")
    file = replace(file, passed_by=by_setting.setting)
    if by_setting.setting == REVERTS:
        return replace(file, reason=f"it reverts commit {by_setting.on_word_of}")
    account = shorten(by_setting.on_word_of, 60)
    if by_setting.setting == TRUSTED_AUTHORS:
        return replace(file, reason=f"{account} opened the request")
    return replace(file, state="approved", reviewer=account)


def uncovered_file(
    file: FileReview, offers: Sequence[Approval | Refusal], rejections: Rejections, reverted: str | None
) -> FileReview:
    """`offers` are what the threads' approvals come to for this file, and `reverted` a commit that it reverses."""
    reviews = rejections.reviews
    file, change = replace(file, state="unreviewed"), reviews.change.patch_of(file.path)
    counting = [offer for offer in offers if isinstance(offer, Approval) or offer.is_stale]
    newest = max(counting, key=lambda offer: _review_of(offer).step or 0, default=None)
    if isinstance(newest, Approval):
        for patch in (change, newest.patch):
            if rejection := rejections.against([newest], file.path, patch):
                is_answerable = rejection.is_present and bool(reviews.thread_of[rejection].handoffs)
                return replace(_rejected(file, rejection), remedy="" if is_answerable else _HAND_OFF_AGAIN)
        reason = _why_stale(newest, reviews.change)
        file = replace(file, state="stale", reason=reason, since_approval=since_approval(newest, change))
        return _about(file, _review_of(newest).turn)
    if newest:
        return replace(_about(file, newest.approval.turn), state="stale", reason=newest.reason)
    if reverted:
        return replace(file, reason=f"that reverts commit {reverted}, and the base does not set `{REVERTS}`")
    threads = [thread for name in reviews.names_of(file.path) for thread in reviews.threads_claiming(name)]
    last = next((thread.records[-1] for thread in reversed(threads) if thread.records), None)
    if last is None:
        return replace(file, reason="no handoff claims it")
    if not any(thread.has_new_handoff for thread in threads):
        file = replace(file, remedy=_HAND_OFF_AGAIN)
    if last.turn.is_rejection:
        return _rejected(file, last)
    refusal = next((offer for offer in offers if isinstance(offer, Refusal) and offer.approval is last), None)
    if refusal and refusal.reason == IGNORED:
        file = replace(file, remedy=f"Commit {shorten(last.turn.path, 200)}, with `git add --force`.")
    if refusal:
        return replace(_about(file, last.turn), reason=refusal.reason)
    return replace(_about(file, last.turn), reason=AWAITS_REVIEW)


def _why_stale(approval: Approval, change: Change) -> str:
    """It names the approval's commit if that has the approved version, so that `git diff` can start there."""
    step = _review_of(approval).step
    if (
        step is None
        or step == change.graph.uncommitted
        or change.patch_at(step, approval.path).ends != approval.patch.ends
    ):
        return approval.when_stale
    return CommitBinding(change, step).when_stale


def _review_of(offer: Approval | Refusal) -> Record:
    if isinstance(offer, Refusal):
        return offer.approval
    assert offer.review
    return offer.review


def _about(file: FileReview, turn: Turn) -> FileReview:
    reviewer = turn.author if turn.kind == "review" else turn.recipient
    return replace(file, thread=turn.path, reviewer=shorten(reviewer, 60) or None)


def _rejected(file: FileReview, rejection: Record) -> FileReview:
    status = shorten(rejection.turn.status, 40) or "nothing"
    reason = f"its latest review says {status}"
    if not rejection.is_present:
        reason = f"a review said {status}, and deleting a review does not undo it"
    return replace(_about(file, rejection.turn), reason=reason)
