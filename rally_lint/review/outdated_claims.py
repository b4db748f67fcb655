"""Claims of files that were there when they were handed off, and have rightly gone since.

Before a squash or a rebase, a commit shows that such a file existed. Afterwards only the handoff's digest does.
"""

from rally_lint.review.reviews import Reviews
from rally_lint.review.thread import Thread


def outdated_claims(reviews: Reviews) -> set[tuple[str, int, int]]:
    """The file, line and column of each."""
    found = set()
    renamed = set(reviews.former_names.values())
    for thread in reviews.threads:
        for path, start in _outdated_in(thread, renamed):
            found.add((path, *reviews.change.project.tree.source(path).position(start)))
    return found


def _outdated_in(thread: Thread, renamed: set[str]) -> list[tuple[str, int]]:
    handoffs = [handoff for handoff in thread.handoffs if handoff.is_present]
    found = []
    for handoff in handoffs:
        for claim in handoff.turn.claims:
            handed_off = handoff.recorded_patch(claim.path)
            if handed_off is None:
                continue
            # If the last handoff has the file, and it is not there, somebody forgot to commit it.
            is_dropped = handoffs[-1].recorded_patch(claim.path) is None or handed_off.after is None
            if is_dropped or claim.path in renamed:
                found.append((handoff.turn.path, claim.span.start))
    return found
