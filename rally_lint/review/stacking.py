"""A change that was built on another approved change, and reviewed before that one was merged.

Its digest measures both from the old base. It also lists the earlier approval, which shows that the reviewer saw this
work on top of that one. Without the list, the same two digests could be rival edits, of which one overwrote the other.
"""

from collections.abc import Iterator
from dataclasses import replace

from rally_lint.review.approval import Approval
from rally_lint.review.patches import Patch, PatchDigest
from rally_lint.review.reviews import Reviews


def approvals_built_on(reviews: Reviews, digest: PatchDigest) -> Iterator[str]:
    """The key of each thread's last approval, if a file has changed further since."""
    for thread in reviews.threads:
        last = thread.approvals[-1] if thread.approvals else None
        if last is None or last.step is None or last.digest is None:
            continue
        pairs = ((earlier, digest.patches.get(key)) for key, earlier in last.digest.patches.items())
        if any(now and now.before == earlier.before and now.after != earlier.after for earlier, now in pairs):
            yield last.key


def remainders(reviews: Reviews, approval: Approval) -> Iterator[Approval]:
    """What the approval still covers, now that the base has an approval that it was built on."""
    if approval.review is None or approval.review.digest is None:
        return
    for key in approval.review.digest.follows:
        merged = reviews.copies.merged_approvals.get(key)
        earlier = merged.recorded_patch(approval.path) if merged else None
        if earlier and earlier.before == approval.patch.before and earlier.after != approval.patch.after:
            yield replace(approval, patch=Patch(earlier.after, approval.patch.after))
