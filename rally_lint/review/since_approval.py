"""Shows what a stale approval does not cover, so that a second review reads only that."""

from collections.abc import Iterator

from rally_lint.review.approval import Approval
from rally_lint.review.contents import Contents
from rally_lint.review.line_diff import Hunk, Lines, hunks
from rally_lint.review.patches import Patch, Version
from rally_lint.review.rebasing import carried, hint_of, recover
from rally_lint.text.secrets import masked
from rally_lint.text.wording import counted, printable

_MAX_LINES = 60
_MAX_WIDTH = 200
_MODES = {"f": "a plain file", "x": "executable", "l": "a link", "s": "a submodule"}


def since_approval(approval: Approval, change: Patch) -> tuple[str, ...]:
    """The lines of a diff from the approved version, rebased if the base has moved, to the present one."""
    lines = list(_diff(approval.patch, change, approval.contents))
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES:] = [f"... and {counted(len(lines) - _MAX_LINES, 'more line')}"]
    return tuple(printable(line[:_MAX_WIDTH]) for line in lines)


def _diff(recorded: Patch, change: Patch, contents: Contents) -> Iterator[str]:
    if change.after is None:
        yield "The file is deleted, with content that the approval did not see deleted."
        return
    approved = recorded.after
    if recorded.is_edit and change.is_edit and change.before:
        recover(recorded, change.after, contents)
        approved = carried(recorded, change.before, contents, may_be_there=True)
    if approved and approved.mode != change.after.mode:
        yield f"It was approved as {_MODES[approved.mode]}, and is now {_MODES[change.after.mode]}."
    if approved and approved.id == change.after.id:
        return
    old, new = _lines(approved, contents), _lines(change.after, contents)
    if new is None:
        yield "Its content differs, and cannot be shown as text."
    elif old is not None:
        yield from _shown(old, new, hunks(old, new), set())
    else:
        yield "The approved version cannot be rebuilt here. These parts of the change are not known to be in it:"
        old = _lines(change.before, contents) or []
        found = hunks(old, new)
        known = {hunk for hunk in found if hint_of(hunk, old) in recorded.hints}
        # If all of them look known, one has moved or gone, and the hints do not say which.
        yield from _shown(old, new, found, set() if len(known) == len(found) else known)


def _lines(version: Version | None, contents: Contents) -> Lines | None:
    return contents.lines(version) if version else None


def _shown(old: Lines, new: Lines, found: list[Hunk], left_out: set[Hunk]) -> Iterator[str]:
    old_text, new_text = _masked_lines(old), _masked_lines(new)
    shift = 0
    for hunk in found:
        removed = old_text[hunk.start : hunk.end]
        if hunk not in left_out:
            start = hunk.start + shift
            yield f"@@ line {start + 1}"
            yield from (f"-{line}" for line in removed)
            yield from (f"+{line}" for line in new_text[start : start + len(hunk.added)])
        shift += len(hunk.added) - len(removed)


def _masked_lines(lines: Lines) -> list[str]:
    """The file is masked as a whole, since a line from the middle of a key does not look like one."""
    return masked("\n".join(line.decode(errors="replace").rstrip("\r\n") for line in lines)).split("\n")
