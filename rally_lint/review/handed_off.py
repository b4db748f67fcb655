"""Whether a file is still as it was when it was handed off."""

import posixpath

from rally_lint.review.change import Change
from rally_lint.review.patches import Patch
from rally_lint.review.rebasing import is_same_change
from rally_lint.review.records import Record
from rally_lint.review.thread import Thread


def differs_from_handoff(change: Change, thread: Thread, path: str, patch: Patch, until: Record | None = None) -> bool:
    """By the last handoff that can tell, before `until` if that is given."""
    end = thread.position[until] if until else len(thread.records)
    for index in reversed(range(end)):
        handoff = thread.records[index]
        if handoff.turn.kind != "handoff":
            continue
        if handed_off := patch_handed_off(change, handoff, path, thread):
            return not is_same_change(handed_off, patch, change.contents)
    return False


def patch_handed_off(change: Change, handoff: Record, path: str, thread: Thread) -> Patch | None:
    """From its digest, else from the commit that added it. None if it has a digest and is not about the file."""
    if recorded := handoff.recorded_patch(path):
        return recorded
    if handoff.digest and not any(claiming.handoff is handoff for claiming in thread.claims.get(path, [])):
        return None
    is_in_a_claimed_folder = handoff.digest is not None and not _names(handoff, path)
    if handoff.step is None or is_in_a_claimed_folder:
        # It was merged before this change began, or its digest would have the file if that had been changed by then.
        at_base = change.patch_of(path).before
        return Patch(at_base, at_base)
    return change.patch_at(handoff.step, path)


def _names(handoff: Record, path: str) -> bool:
    """Such an item may have been added by hand, after the digest was made."""
    return any(posixpath.basename(claim) == posixpath.basename(path) for claim in handoff.turn.listed)


def was_never_handed_off(thread: Thread, answers: Record, path: str, patch: Patch) -> bool:
    """Whether the handoffs' digests prove it. That holds after a squash, since it needs no commit."""
    last = answers.recorded_patch(path)
    if last is None or last.before != patch.before or last.after == patch.after:
        return False
    handoffs = [handoff for handoff in thread.handoffs if handoff.step is not None]
    if not handoffs or not all(handoff.digest for handoff in handoffs):
        return False
    recorded = (handoff.recorded_patch(path) for handoff in handoffs)
    return all(one is None or one.after != patch.after for one in recorded)
