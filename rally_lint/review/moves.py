"""Follows a renamed file. A digest has a rename as a deletion and an addition, but git merges an edit across it."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from rally_lint.review.approval import Approval
from rally_lint.review.change import Change
from rally_lint.review.composing import Chain, chain_for
from rally_lint.review.patches import Patch, Version
from rally_lint.review.rebasing import carried, recover

# A file that was renamed and edited is tried against this many that the same review added or deleted.
_MAX_PARTNERS = 5


def chains_across_moves(
    change: Change, failed: Sequence[str], approvals: Mapping[str, Sequence[Approval]]
) -> dict[str, Chain]:
    """For the paths that have no chain by themselves. `approvals` are those of each added or deleted path."""
    found: dict[str, Chain] = {}
    by_review: dict[object, list[Approval]] = {}
    for path, own in approvals.items():
        for approval in own:
            if _is_half_a_move(change, path, approval):
                by_review.setdefault(approval.review or approval.on_word_of, []).append(approval)
    for path in failed:
        for deletion, addition in _pairs(change, path, approvals.get(path, []), by_review):
            chain = _chain(change, deletion, addition, [*approvals[deletion.path], *approvals[addition.path]])
            if chain:
                found[path] = chain
                break
    return found


def _is_half_a_move(change: Change, path: str, approval: Approval) -> bool:
    now = change.patch_of(path)
    is_deleted = now.after is None and approval.patch.after is None and approval.patch.before is not None
    is_added = now.before is None and approval.patch.before is None and approval.patch.after is not None
    return approval.path == path and (is_deleted or is_added)


def _pairs(
    change: Change, path: str, own: Sequence[Approval], by_review: Mapping[object, list[Approval]]
) -> Iterator[tuple[Approval, Approval]]:
    for approval in own:
        if not _is_half_a_move(change, path, approval):
            continue
        is_deletion = approval.patch.after is None
        same_review = by_review[approval.review or approval.on_word_of]
        partners = [other for other in same_review if (other.patch.after is None) != is_deletion]
        partners.sort(key=partial(_unlikeness, approval))
        for partner in partners[:_MAX_PARTNERS]:
            yield (approval, partner) if is_deletion else (partner, approval)


def _unlikeness(one: Approval, other: Approval) -> tuple[bool, bool]:
    return one.patch.ends != other.patch.ends[::-1], posixpath.basename(one.path) != posixpath.basename(other.path)


def _chain(change: Change, deletion: Approval, addition: Approval, all_of_both: list[Approval]) -> Chain | None:
    """Takes the two paths for one file, whose move is one approved edit among the others."""
    move = replace(addition, patch=Patch(deletion.patch.before, addition.patch.after))
    whole = Patch(change.patch_of(deletion.path).before, change.patch_of(addition.path).after)
    is_plain_rename = move.patch.before == move.patch.after
    if is_plain_rename and whole.before == whole.after and whole.is_edit:
        return (move,)
    edits = [approval for approval in all_of_both if approval.patch.is_edit]
    chain = chain_for(whole, [move, *edits], change.graph.versions(deletion.path, addition.path))
    if not chain or move in chain:
        return chain or None
    if is_plain_rename or _has_edit_of(move, whole.after):
        return (*chain, move)
    return None


def _has_edit_of(move: Approval, result: Version | None) -> bool:
    """Another approved change may have made the same edit, which leaves only the rename to the move."""
    if result is None:
        return False
    recover(move.patch, result, move.contents)
    return carried(move.patch, result, move.contents, may_be_there=True) == result
