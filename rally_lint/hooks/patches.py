"""Reads Codex's `apply_patch` format."""

import re
from collections.abc import Callable

from rally_lint.hooks.writes import Read, UnknownResultError, Write, removal


def writes(patch: str, absolute: Callable[[str], str]) -> list[Write]:
    body = patch.replace("\r\n", "\n").partition("\n*** End Patch")[0]
    pieces = re.split(r"(?m)^\*\*\* (Add|Delete|Update) File: (.+)$", body)
    sections = zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True)
    return [
        write
        for verb, name, text in sections
        for write in _section(verb, absolute(name.strip()), text.removesuffix("\n").split("\n")[1:], absolute)
    ]


def _section(verb: str, path: str, lines: list[str], absolute: Callable[[str], str]) -> list[Write]:
    if verb == "Delete":
        return [removal(path)]
    if verb == "Add":
        return [Write(path, lambda _: "".join(f"{line[1:]}\n" for line in lines))]

    def updated(read: Read) -> str:
        return _applied((read(path) or "").removesuffix("\n").split("\n"), lines)

    if lines and lines[0].startswith("*** Move to: "):
        target = absolute(lines[0].partition(": ")[2].strip())
        return [Write(target, updated), *([removal(path)] if target != path else [])]
    return [Write(path, updated)]


def _applied(text: list[str], lines: list[str]) -> str:
    hunks: list[tuple[str, list[str]]] = []
    for line in lines:
        if line.startswith("@@"):
            hunks.append((line[2:].strip(), []))
        elif not line.startswith("*** Move to: "):
            hunks = hunks or [("", [])]
            hunks[-1][1].append(line)
    at = 0
    for anchor, body in hunks:
        at = _find(text, [anchor], range(at, len(text))) + 1 if anchor else at
        old, new = ([line[1:] for line in body if line[:1] in ("", " ", sign)] for sign in "-+")
        starts = range(at, len(text) - len(old) + 1)
        if old:
            at = _find(text, old, starts[::-1] if "*** End of File" in body else starts)
            text[at : at + len(old)] = new
            at += len(new)
        else:
            text += new
    return "\n".join(text) + "\n"


def _find(text: list[str], wanted: list[str], starts: range) -> int:
    """As Codex does: exactly, and then with ever less regard for spaces."""
    for loosen in (str, str.rstrip, str.strip):
        lines, sought = list(map(loosen, text)), list(map(loosen, wanted))
        for start in starts:
            if lines[start] == sought[0] and lines[start : start + len(sought)] == sought:
                return start
    raise UnknownResultError
