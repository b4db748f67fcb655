"""Reads the labels on one line, in each of their spellings."""

import re

from rally_lint.parse.page import HAS_WORD, Label, Line, LineType
from rally_lint.text.patterns import lazy

_MAX_SPLIT_LINE = 2000
_MAX_COLUMNS = 64
_ORNAMENT = r"(?:[^\w*`\[<\"'(|]|\u2139|:[a-z_]{2,30}:){0,10}"
_BOLD = lazy(
    _ORNAMENT + r"(?P<whole>(?P<mark>\*{1,3}|__)(?P<label>[^*\s][^*:：]{0,80}?)\s?(?P<inner>[:：])?\s?(?P=mark)"
    r"(?:\s?\((?P<remark>[^()]{0,120})\))?(?P<outer>\s?[:：](?![a-z_]+:)|\s[-–—](?=\s))?)\s*"
)
_PLAIN = lazy(
    _ORNAMENT + r"(?P<whole>(?P<mark>\*\*|__|`|)(?P<label>[^\W\d_][\w\u0300-\u036f '’/-]{0,60}?)"
    r"(?:\s?\((?P<remark>[^()]{0,120})\))?`?\s?[:：])(?!//)\s*"
)
_HEADING_SPLIT = lazy(r"(?<=[^\W\d]|[)*`])[*_]*(?:\s?[:：]|\s?[—–]|\s-{1,2}\s)[*_]*\s*")
_FIELD_SEPARATOR = lazy(r"`[^`]*`|(?P<separator>\s*(?<!\\)(?:[|·•]|→(?=\s*\*\*))\s*)")
_CELL = lazy(r"(?:\\.|`[^`|]*`|[^|])*")
_REMARK = lazy(r"\(([^()]*)\)")
_TRAILER = lazy(r"(?:\s|\\|<br ?/?>){1,12}$")


def labels_of(line: Line) -> list[Label]:
    if line.labels is None:
        line.labels = _read(line)
    return line.labels


def _read(line: Line) -> list[Label]:
    if line.type is LineType.TEXT:
        return _inline_labels(line.text, line.start)
    if line.type is LineType.HEADING:
        return [_heading_label(line)]
    if line.type not in (LineType.TABLE_HEAD, LineType.TABLE_ROW):
        return []
    cells = cells_of(line)
    if len(cells) != 2 or len(cells[0][0]) > 80:
        return _inline_labels(line.text[1:].rstrip("| "), line.start + 1) if line.text.startswith("|") else []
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


def _inline_labels(text: str, base: int) -> list[Label]:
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
    found = _BOLD.match(text)
    if found and not (found["inner"] or found["outer"]):
        found = found if len(found["mark"]) > 1 and not HAS_WORD.search(text, found.end()) else None
    value = text[found.end() :] if found else ""
    if found and found["inner"] and found["remark"] and not value:
        # In `**Decision:** (redacted)` the brackets are the value.
        start = found.start("remark") - 1
        whole = (base + found.start("whole"), base + start - 1)
        return Label(
            found["label"],
            (base + found.start("label"), base + found.end("label")),
            whole,
            text[start:],
            base + start,
            True,
        )
    if not found:
        found = _PLAIN.match(text)
        if not found:
            return None
        value = text[found.end() :].removesuffix(found["mark"].strip("`"))
    if trailer := _TRAILER.search(value, max(0, len(value) - 40)):
        value = value[: trailer.start()]
    inner_remark = _REMARK.search(found["label"])
    return Label(
        found["label"],
        (base + found.start("label"), base + found.end("label")),
        (base + found.start("whole"), base + found.end("whole")),
        value,
        base + found.end(),
        found["mark"] not in ("", "`"),
        found["remark"] or (inner_remark[1] if inner_remark else ""),
    )


def cells_of(line: Line) -> list[tuple[str, int]]:
    """Each cell's text and offset."""
    text = line.text[: _MAX_SPLIT_LINE * 4]
    cells: list[tuple[str, int]] = []
    position = int(text.startswith("|"))
    while position < len(text) and len(cells) < _MAX_COLUMNS:
        found = _CELL.match(text, position)
        cell = found[0] if found else ""
        cells.append((cell.strip(), line.start + position + len(cell) - len(cell.lstrip())))
        position += len(cell) + 1
    return cells
