"""Reads fields that stood on lines of their own, until a formatter wrapped them as one paragraph.

    **Decision:** Keep every height as whole
    centimetres **Rationale:** Floats drift **Requested
    action:** none

Each bold label goes to the line on which it starts, and its value runs up to the next label.
"""

from bisect import bisect_right
from itertools import dropwhile, pairwise

from rally_lint.parse import inline
from rally_lint.parse.labels import inline_labels, labels_of
from rally_lint.parse.page import Line, LineType
from rally_lint.text.limits import Budget
from rally_lint.text.patterns import lazy

# A bold label after other text on its line, or one that a line break divides.
_JOINED = lazy(r"(?:\*\*|__)(?:(?<=[^\s|·•→] ..)[^\W\d_][^*:]{0,80}:|[^\W\d_][^*:\n]{0,40}\n[^*:\n]{1,40}:(?:\*\*|__))")
_BOLD_LABEL = lazy(r"(?<!\S)(\*\*|__)(?P<name>[^\W\d_][^*:\x01]{0,80}?)(?::\1|\1:)(?!\S)")
_MAX_LABEL_LINES = 3
_SEPARATORS = " |·•→\\"


def has_joined_fields(paragraph: str) -> bool:
    """A quick test, which most paragraphs fail."""
    return ("**" in paragraph or "__" in paragraph) and bool(_JOINED.search(paragraph))


def label_joined_fields(paragraph: list[Line], budget: Budget) -> None:
    if any(line.type is not LineType.TEXT for line in paragraph):
        return
    base = paragraph[0].start
    text = _as_one_line(paragraph)
    budget.spend(len(text) // 64)
    line_starts = [line.start - base for line in paragraph]
    bold = [
        label for label in _BOLD_LABEL.finditer(inline.without_code(text, budget)) if not label["name"][0].islower()
    ]
    inside_bold = {at for label in bold for at in range(label.start() + 1, label.end())}
    own_starts = {line.start - base for line in paragraph if _starts_with_label(line)} - inside_bold
    starts = sorted(own_starts | {label.start() for label in bold})
    if paragraph[0].depth == 0:
        starts = _without_mentions(starts, own_starts)
    if set(starts) == own_starts:
        return
    first_labelled = bisect_right(line_starts, starts[0]) - 1
    for line in paragraph[first_labelled:]:
        line.labels = []
    for start, end in pairwise([*starts, len(text)]):
        line = paragraph[bisect_right(line_starts, start) - 1]
        is_run_in = base + start != line.start
        labels = inline_labels(text[start:end].rstrip(_SEPARATORS), base + start)
        labels_of(line).extend(label._replace(is_run_in=is_run_in) for label in labels)


def _as_one_line(paragraph: list[Line]) -> str:
    """Spaces stand for each line break and margin, so that offsets stay the same."""
    padded = [line.text.ljust(following.start - line.start) for line, following in pairwise(paragraph)]
    return "".join(padded) + paragraph[-1].text


def _starts_with_label(line: Line) -> bool:
    """Wrapping may put any `word:` at the start of a line, so a plain label must have a capital."""
    labels = labels_of(line)
    if not labels:
        return False
    label = labels[0]
    has_colon = ":" in line.text[: label.value_start - line.start]
    return has_colon and (label.strong or line.starts_paragraph or label.text[:1].isupper())


def _without_mentions(starts: list[int], own_starts: set[int]) -> list[int]:
    """Prose may speak of a label, as in "Write **Status:** Approved". Outside a list, a field follows another field."""
    return list(dropwhile(lambda start: start > 0 and start not in own_starts, starts))


def lift_label_out_of_item(lines: list[Line]) -> None:
    """A bare label between two lists becomes the end of an item when it is formatted. `lines` end with that item."""
    if not lines[-1].text.endswith((":**", "**:", ":__", "__:")):
        return
    for index in reversed(range(max(len(lines) - _MAX_LABEL_LINES, 0), len(lines))):
        line, labels = lines[index], labels_of(lines[index])
        if not labels:
            continue
        label = labels[-1]
        is_whole_item = line.starts_item and not label.is_run_in
        if label.whole[1] != lines[-1].end or is_whole_item:
            return
        if label.is_run_in:
            cut = label.whole[0] - line.start
            labels.pop()
            index += 1
            lines.insert(index, Line(line.type, label.whole[0], line.text[cut:], quoted=line.quoted, labels=[label]))
            line.text = line.text[:cut].rstrip()
        for lifted in lines[index:]:
            lifted.depth = 0
        return
