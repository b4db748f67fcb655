"""Reads the labels on one line, in each of their spellings."""

import re

from rally_lint.parse.page import HAS_WORD, Label, Line, LineType
from rally_lint.text.patterns import lazy

_MAX_SPLIT_LINE = 2000
_MAX_COLUMNS = 64
_DECORATION = r"(?:[^\w*`\[<\"'(|]|\u2139|:[a-z_]{2,30}:){0,10}"
# `**Name:** value`, with the colon inside or outside the bold.
_BOLD = lazy(
    _DECORATION + r"(?P<whole>(?P<mark>\*{1,3}|__)(?P<label>[^*\s][^*:：]{0,80}?)\s?(?P<inner>[:：])?\s?(?P=mark)"
    r"(?:\s?\((?P<remark>[^()]{0,120})\))?(?P<outer>\s?[:：](?![a-z_]+:)|\s[-–—](?=\s))?)\s*"
)
# `Name: value`.
_PLAIN = lazy(
    _DECORATION + r"(?P<whole>(?P<mark>\*\*|__|`|)(?P<label>[^\W\d_][\w\u0300-\u036f '’/-]{0,60}?)"
    r"(?:\s?\((?P<remark>[^()]{0,120})\))?`?\s?[:：])(?!//)\s*"
)
_HEADING_SPLIT = lazy(r"(?<=[^\W\d]|[)*`])[*_]*(?:\s?[:：]|\s?[—–]|\s-{1,2}\s)[*_]*\s*")
# What parts several fields on one line. Code spans are matched only to step over them.
_FIELD_SEPARATOR = lazy(r"`[^`]*`|(?P<separator>\s*(?<!\\)(?:[|·•]|→(?=\s*\*\*))\s*)")
_CELL = lazy(r"(?:\\.|`[^`|]*`|[^|])*")
_REMARK = lazy(r"\(([^()]*)\)")
# Markup that forces a line break.
_TRAILER = lazy(r"(?:\s|\\|<br ?/?>){1,12}$")


def labels_of(line: Line) -> list[Label]:
    if line.labels is None:
        line.labels = _read(line)
    return line.labels


def _read(line: Line) -> list[Label]:
    if line.type is LineType.TEXT:
        return inline_labels(line.text, line.start)
    if line.type is LineType.HEADING:
        return [_heading_label(line)]
    if line.type not in (LineType.TABLE_HEAD, LineType.TABLE_ROW):
        return []
    cells = cells_of(line)
    if len(cells) != 2 or len(cells[0][0]) > 80:
        if not line.text.startswith("|"):
            return []
        return inline_labels(line.text[1:].rstrip("| "), line.start + 1)
    (name, at), (value, value_start) = cells
    return [Label(name, (at, at + len(name)), (at, at + len(name)), value, value_start, False)]


def _heading_label(line: Line) -> Label:
    head = line.text[:160]
    split = next((at for at in _HEADING_SPLIT.finditer(head) if _is_split(head, at.start())), None)
    text, rest = (head[: split.start()], split.end()) if split else (head, len(line.text))
    remark = _REMARK.search(text)
    name = (line.start, line.start + len(text))
    value = line.text[rest:].rstrip("*_ ") if HAS_WORD.search(line.text, rest) else ""
    return Label(text, name, (line.start, line.end), value, line.start + rest, True, remark[1] if remark else "")


def _is_split(heading: str, at: int) -> bool:
    """Not inside a bracket, nor at the end of a `:shortcode:`."""
    return heading.count("(", 0, at) <= heading.count(")", 0, at) and not re.search(r"(?<!\w):\w+$", heading[:at])


def inline_labels(text: str, base: int) -> list[Label]:
    may_have_one = ":" in text or "*" in text or "__" in text or "：" in text
    first = _label_at(text, base) if may_have_one else None
    if first is None:
        return []
    if len(text) > _MAX_SPLIT_LINE or not ("|" in text or "·" in text or "•" in text or "→" in text):
        return [first]
    labels, start = [], 0
    for found in _FIELD_SEPARATOR.finditer(text, first.whole[1] - base):
        if found["separator"] and _label_at(text[found.end() :], 0):
            labels.append(_label_at(text[start : found.start()], base + start))
            start = found.end()
    labels.append(_label_at(text[start:], base + start))
    return [label for label in labels if label]


def _label_at(text: str, base: int) -> Label | None:
    """The label that `text` starts with. `base` is where `text` lies in the passage."""
    found = _BOLD.match(text)
    if found and (found["inner"] or found["outer"] or _is_bold_line(found, text)):
        value = text[found.end() :]
        if not value and found["inner"] and found["remark"]:
            return _label_with_bracketed_value(found, text, base)
    else:
        found = _PLAIN.match(text)
        if not found:
            return None
        value = text[found.end() :].removesuffix(found["mark"].strip("`"))
    if trailer := _TRAILER.search(value, max(0, len(value) - 40)):
        value = value[: trailer.start()]
    remark = found["remark"]
    if not remark:
        inside_label = _REMARK.search(found["label"])
        remark = inside_label[1] if inside_label else ""
    name = (base + found.start("label"), base + found.end("label"))
    whole = (base + found.start("whole"), base + found.end("whole"))
    is_strong = found["mark"] not in ("", "`")
    return Label(found["label"], name, whole, value, base + found.end(), is_strong, remark)


def _is_bold_line(found: re.Match[str], text: str) -> bool:
    """With no colon, bold text is a label only if nothing follows it. Italic text never is."""
    return len(found["mark"]) > 1 and not HAS_WORD.search(text, found.end())


def _label_with_bracketed_value(found: re.Match[str], text: str, base: int) -> Label:
    """In `**Decision:** (redacted)` the brackets are the value."""
    bracket = found.start("remark") - 1
    name = (base + found.start("label"), base + found.end("label"))
    whole = (base + found.start("whole"), base + bracket - 1)
    return Label(found["label"], name, whole, text[bracket:], base + bracket, strong=True)


def cells_of(line: Line) -> list[tuple[str, int]]:
    """Each cell's text and offset."""
    text = line.text[: _MAX_SPLIT_LINE * 4]
    cells: list[tuple[str, int]] = []
    position = 1 if text.startswith("|") else 0
    while position < len(text) and len(cells) < _MAX_COLUMNS:
        found = _CELL.match(text, position)
        cell = found[0] if found else ""
        cells.append((cell.strip(), line.start + position + len(cell) - len(cell.lstrip())))
        position += len(cell) + 1
    return cells
