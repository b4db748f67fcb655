"""Reads the format of the `apply_patch` tool."""

import re
from collections.abc import Callable

from rally_lint.ops.writes import Read, UnknownResultError, Write, removal, replacement

_MOVE = "*** Move to: "


def writes(patch: str, absolute: Callable[[str], str]) -> list[Write]:
    body = patch.replace("\r\n", "\n").partition("\n*** End Patch")[0]
    pieces = re.split(r"(?m)^\*\*\* (Add|Delete|Update) File: (.+)$", body)
    found = []
    for verb, name, text in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        lines = text.removesuffix("\n").split("\n")[1:]
        found += _section_writes(verb, absolute(name.strip()), lines, absolute)
    return found


def _section_writes(verb: str, path: str, lines: list[str], absolute: Callable[[str], str]) -> list[Write]:
    if verb == "Delete":
        return [removal(path)]
    if verb == "Add":
        return [replacement(path, "".join(f"{line[1:]}\n" for line in lines))]

    def updated(read: Read) -> str:
        return _applied(read(path) or "", lines)

    if lines and lines[0].startswith(_MOVE):
        target = absolute(lines[0].removeprefix(_MOVE).strip())
        if target != path:
            return [Write(target, updated), removal(path)]
    return [Write(path, updated)]


def _hunks(patch_lines: list[str]) -> list[tuple[str, list[str]]]:
    """Each hunk's anchor, which is a line somewhere above it, and its own lines."""
    hunks: list[tuple[str, list[str]]] = []
    for line in patch_lines:
        if line.startswith("@@"):
            hunks.append((line[2:].strip(), []))
        elif not line.startswith(_MOVE):
            if not hunks:
                hunks.append(("", []))
            hunks[-1][1].append(line)
    return hunks


def _applied(text: str, patch_lines: list[str]) -> str:
    lines = text.removesuffix("\n").split("\n")
    at = 0
    for anchor, hunk in _hunks(patch_lines):
        if anchor:
            at = _find(lines, [anchor], range(at, len(lines))) + 1
        old = [line[1:] for line in hunk if line[:1] in ("", " ", "-")]
        new = [line[1:] for line in hunk if line[:1] in ("", " ", "+")]
        if not old:
            lines += new
            continue
        starts = range(at, len(lines) - len(old) + 1)
        if "*** End of File" in hunk:
            starts = starts[::-1]
        at = _find(lines, old, starts)
        lines[at : at + len(old)] = new
        at += len(new)
    return "\n".join(lines) + "\n"


def _find(lines: list[str], wanted: list[str], starts: range) -> int:
    """As the tool does: exactly, and then with ever less regard for spaces."""
    for loosen in (str, str.rstrip, str.strip):
        loose_lines = list(map(loosen, lines))
        sought = list(map(loosen, wanted))
        for start in starts:
            if loose_lines[start] == sought[0] and loose_lines[start : start + len(sought)] == sought:
                return start
    raise UnknownResultError
