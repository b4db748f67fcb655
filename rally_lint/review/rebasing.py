"""Tells whether a change is a recorded one, made on another version of the file.

Nothing here trusts a likeness. An edit is carried over to the other version, and the result must have the exact id.
"""

import hashlib
from collections import Counter
from itertools import chain, combinations, islice, product

from rally_lint.review import line_merge
from rally_lint.review.contents import Contents
from rally_lint.review.line_diff import Hunk, Lines, applied, hunks
from rally_lint.review.patches import HINT_LENGTH, Patch, Version

# A digest of a file with more hunks has no hints, to keep it short.
_MAX_HINTS = 40
_MAX_GUESSES = 64


def is_same_change(recorded: Patch, change: Patch, contents: Contents) -> bool:
    if recorded.ends == change.ends:
        return True
    if not (recorded.is_edit and change.is_edit) or recorded.before == change.before:
        return False
    assert recorded.before
    assert change.before
    assert change.after
    # Taking the change back to where the recorded one began needs only versions that a rebase leaves in git.
    if carried(change, recorded.before, contents, may_be_there=False) == recorded.after:
        return True
    recover(recorded, change.after, contents)
    return carried(recorded, change.before, contents, may_be_there=True) == change.after


def carried(edit: Patch, onto: Version, contents: Contents, *, may_be_there: bool) -> Version | None:
    """What `onto` becomes by the edit. None if they conflict, or a version's lines are not to be had.

    `may_be_there` lets `onto` have some of the edit already. That suits only an edit that has been approved: in any
    other, what seems to be there already may be the undoing of somebody else's work.
    """
    if edit.before is None or edit.after is None:
        return None
    mode = onto.mode
    if edit.before.mode != edit.after.mode:
        if onto.mode != edit.before.mode and not may_be_there:
            return None
        mode = edit.after.mode
    if edit.before.id == edit.after.id:
        return Version(mode, onto.id)
    if edit.before.id == onto.id:
        return Version(mode, edit.after.id)
    contents.fetch([edit.before, edit.after, onto])
    old, new, target = map(contents.lines, (edit.before, edit.after, onto))
    if old is None or new is None or target is None:
        return None
    lines = line_merge.carried(old, new, target, may_be_there=may_be_there)
    return None if lines is None else Version(mode, contents.add(lines))


def recover(recorded: Patch, later: Version, contents: Contents) -> None:
    """After a squash, git may have lost the version that was recorded. Its hunks may still be in a later one."""
    if recorded.before is None or recorded.after is None or not recorded.hints:
        return
    contents.fetch([recorded.before, recorded.after, later])
    old, new = contents.lines(recorded.before), contents.lines(later)
    if old is None or new is None or contents.lines(recorded.after) is not None:
        return
    by_hint: dict[str, list[Hunk]] = {}
    for hunk in hunks(old, new):
        by_hint.setdefault(hint_of(hunk, old), []).append(hunk)
    # Somebody else may have made the same edit in another place.
    choices = [
        list(islice(combinations(by_hint.get(hint, []), count), _MAX_GUESSES))
        for hint, count in Counter(recorded.hints).items()
    ]
    for guess in islice(product(*choices), _MAX_GUESSES):
        if contents.add(applied(old, sorted(chain(*guess)))) == recorded.after.id:
            return


def hints_of(change: Patch, contents: Contents) -> tuple[str, ...]:
    if change.before is None or change.after is None or not change.is_edit:
        return ()
    old, new = contents.lines(change.before), contents.lines(change.after)
    if old is None or new is None:
        return ()
    found = hunks(old, new)
    if len(found) > _MAX_HINTS:
        return ()
    return tuple(hint_of(hunk, old) for hunk in found)


def hint_of(hunk: Hunk, old: Lines) -> str:
    """The lines are sorted, since a block that is read as starting a line higher has them in another order."""
    sides = (b"".join(sorted(lines)) for lines in (old[hunk.start : hunk.end], hunk.added))
    return hashlib.sha256(b"\0".join(sides)).hexdigest()[:HINT_LENGTH]
