"""Makes the digests that `new` writes into a handoff and a review."""

from collections.abc import Iterable

from rally_lint.errors import RallyError
from rally_lint.model.review_words import agents_in
from rally_lint.model.threads import Turn
from rally_lint.review.change import Change
from rally_lint.review.handed_off import differs_from_handoff, patch_handed_off
from rally_lint.review.patches import PatchDigest, key_of
from rally_lint.review.rebasing import hints_of, is_same_change
from rally_lint.review.reviews import Reviews
from rally_lint.review.stacking import approvals_built_on
from rally_lint.review.thread import Thread, as_listed, claimed_paths
from rally_lint.text.wording import counted, shorten


def paths_to_hand_off(reviews: Reviews, author: str) -> list[str]:
    """The changed files that need review, but for those that are just as another agent handed them off."""
    return [path for path in reviews.change.to_review if not _is_anothers(reviews, path, author)]


def _is_anothers(reviews: Reviews, path: str, author: str) -> bool:
    change, mine = reviews.change, set(agents_in(author))
    if not mine:
        return False
    for thread in reviews.threads_claiming(path):
        handoff = thread.claims[path][-1].handoff
        # An uncommitted handoff with no digest does not say how the file was.
        is_known = handoff.digest is not None or handoff.step != change.graph.uncommitted
        if is_known and mine.isdisjoint(agents_in(handoff.turn.author)):
            theirs = patch_handed_off(change, handoff, path, thread)
            if theirs and is_same_change(theirs, change.patch_of(path), change.contents):
                return True
    return False


def handoff_digest(reviews: Reviews, handoff: Turn, thread: Thread | None) -> PatchDigest | None:
    """Of the files that it lists. A handoff of corrections need not list its author's earlier files again."""
    layout, to_review = reviews.change.project.layout, reviews.change.to_review
    paths = {path for claim in handoff.claims for path in claimed_paths(handoff, claim, reviews.claimable, layout)}
    items = {line.removeprefix("- ").removesuffix(" (deleted)") for line in handoff.text.splitlines()}
    for path in to_review:
        if path in paths:
            continue
        earlier = _last_claimant(reviews, thread, path) if thread else None
        if as_listed(path) in items or (earlier and handoff.is_by_author_of(earlier)):
            paths.add(path)
    return _digest(reviews.change, [path for path in to_review if path in paths])


def _last_claimant(reviews: Reviews, thread: Thread, path: str) -> Turn | None:
    claims = [claiming for name in reviews.names_of(path) for claiming in thread.claims.get(name, [])]
    return claims[-1].handoff.turn if claims else None


def review_digest(reviews: Reviews, thread: Thread) -> PatchDigest | None:
    """Of the files that the thread claims. It lists the rejections so far, which shows that it came after them."""
    paths = [path for path in reviews.change.to_review if _last_claimant(reviews, thread, path)]
    digest = _digest(reviews.change, paths)
    if digest is None:
        return None
    rejections = [one.key for other in reviews.threads for one in other.rejections]
    return digest._replace(follows=(*rejections, *approvals_built_on(reviews, digest)))


def require_as_handed_off(reviews: Reviews, thread: Thread) -> None:
    """Else a reviewer could approve its own edit, or one that the author has not told it of."""
    change = reviews.change
    differing = [
        path
        for path in change.to_review
        for name in reviews.names_of(path)
        if name in thread.claims and differs_from_handoff(change, thread, name, change.patch_of(path))
    ]
    differing += _undone(reviews, thread)
    if differing:
        others = f" and {counted(len(differing) - 1, 'other file')}" if len(differing) > 1 else ""
        raise RallyError(
            f"Nothing was approved, because {shorten(differing[0], 200)}{others} changed after the handoff. "
            "Whoever made the change must hand it off with `rally-lint new handoff`, and another agent approves that."
        )


def _undone(reviews: Reviews, thread: Thread) -> list[str]:
    """The files of the last handoff that are back as they were before it."""
    last = thread.handoffs[-1] if thread.handoffs else None
    if last is None or last.step is None:
        return []
    found = []
    for path in last.turn.listed:
        handed_off = last.recorded_patch(path)
        if handed_off and path not in reviews.claimable and reviews.change.patch_of(path).after == handed_off.before:
            found.append(path)
    return found


def _digest(change: Change, paths: Iterable[str]) -> PatchDigest | None:
    patches = {path: change.patch_of(path) for path in paths}
    if not patches:
        return None
    edits = (patch for patch in patches.values() if patch.is_edit)
    change.contents.fetch(version for patch in edits for version in patch.ends if version)
    with_hints = {
        key_of(path): patch._replace(hints=hints_of(patch, change.contents)) for path, patch in patches.items()
    }
    return PatchDigest(change.history.base.commit, with_hints)
