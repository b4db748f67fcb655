"""Whether a reviewer would be approving its own work."""

from rally_lint.model.review_words import agents_in
from rally_lint.review.patches import Patch
from rally_lint.review.records import Record
from rally_lint.review.reviews import Reviews
from rally_lint.review.thread import Thread


def is_own_work(reviews: Reviews, approval: Record, answers: Record, path: str, patch: Patch | None) -> bool:
    """`answers` is the last handoff before the approval that claims the file, and `patch` is what it approves."""
    if not agents_in(answers.turn.author) or approval.turn.is_by_author_of(answers.turn):
        return True
    for thread in reviews.threads_claiming(path):
        for handoff, step in thread.claims[path]:
            if step is None or not approval.turn.is_by_author_of(handoff.turn):
                continue
            if reviews.is_surely_before(approval, handoff):
                continue
            handed_off = handoff.recorded_patch(path)
            is_this_change = handed_off is not None and patch is not None and handed_off.ends == patch.ends
            if is_this_change or not _was_taken_up(thread, handoff, path):
                return True
    return False


def _was_taken_up(thread: Thread, handoff: Record, path: str) -> bool:
    """Whether another agent has since reviewed that handoff, or has worked on the file and handed it on."""
    later = [*thread.new_reviews, *(claiming.handoff for claiming in thread.claims[path])]
    return any(thread.is_before(handoff, other) and not other.turn.is_by_author_of(handoff.turn) for other in later)
