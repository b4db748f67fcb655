"""How far a record says that its work has got: its status, and its open checkboxes."""

from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.parse.page import Line, LineType, Page
from rally_lint.parse.prose import with_headings
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span

_OPENING_LINES = 30
# A field, or a heading with the value below it. An indented key belongs to something else.
_STATUS = lazy(
    r"(?im)^(?:(?:[-*>] |#{1,6} )?[*_]{0,2}status[*_]{0,2} ?:[*_]{0,2}[ \t]*|#{1,6} status[ \t]*\n\s*)([^\s#][^\n]*)"
)
_FINISHED = lazy(r"(?i)[\W_]*(?:done|completed?|closed|shipped|implemented)\b")
_ONLY_IN_PART = lazy(r"(?i)\b(?:partial\w*|in part|mostly|except|pending|remaining|phase|mvp|won'?t|cancell?ed)\b|\|")
_UNDER_WAY = lazy(r"(?i)[\W_]*(?:backlog|to.?do|draft(?:ed)?|contexted|ready|in.?progress|(?:in.)?review|blocked)\b")
_MENTIONS_AN_END = lazy(r"(?i)\b(?:done|completed?|passed|approved|merged)\b")

_BOX = lazy(r"\[[ xX]\]")
_OWN_WORK = lazy(r"(?i)[\W\d_]*(?:tasks|subtasks|implementation tasks|acceptance criteria)\b")
_LATER_WORK = lazy(
    r"(?i)\b(?:follow[- ]?ups?|review|future|next|deferred|optional|out of scope|post-\w+|manual|definition of done)\b"
)
_EXCUSED = lazy(
    r"(?i)^\[ \]\\?\*(?!\*)|~~|\[AI-|\[Review\]|\b(?:optional|deferred|skipped|n/a|not applicable|not needed|won['’]t"
    r"|cancell?ed|out of scope|descoped|stretch|follow[- ]?up|future|post-merge|manual(?:ly)?|maintainer|moved to"
    r"|superseded|blocked|planned)\b"
)


class Status(NamedTuple):
    text: str
    span: Span


def status_of(source: Source) -> Status | None:
    starts = source.line_starts
    end = starts[_OPENING_LINES] if len(starts) > _OPENING_LINES else len(source.text)
    found = _STATUS.search(source.text, 0, end)
    if found is None:
        return None
    value = found[1].partition("<!--")[0].partition(" #")[0]
    return Status(value.strip(" \t'\"*_`"), Span(*found.span(1)))


def is_finished(status: str) -> bool:
    return bool(_FINISHED.match(status)) and not _ONLY_IN_PART.search(status)


def is_under_way(status: str) -> bool:
    """A status that is not known is neither this nor finished."""
    return bool(_UNDER_WAY.match(status)) and not _MENTIONS_AN_END.search(status)


class _Item(NamedTuple):
    line: Line
    # With the lines that continue it, and the remarks below it.
    text: list[str]
    boxes_below: "list[_Item]"


def open_boxes(page: Page, prose: str, *, only_task_sections: bool) -> list[Line]:
    """Those that are not put off, waived or left to someone else. `prose` is the page's text without its code."""
    items = _boxes(_lines_of_own_work(page, only_task_sections), prose)
    return [line for item in items for line in _open_in(item)]


def _lines_of_own_work(page: Page, only_task_sections: bool) -> Iterator[Line]:
    is_led_to_later = False
    for line, headings in with_headings(page.lines):
        is_lead = line.type is LineType.TEXT and not line.depth and line.text.endswith((":", "**"))
        if line.level or is_lead:
            is_led_to_later = is_lead and bool(_LATER_WORK.search(line.text))
        # The title names the work, whatever words it has.
        is_later = is_led_to_later or any(one.level > 1 and _LATER_WORK.search(one.text) for one in headings)
        is_own = not only_task_sections or any(_OWN_WORK.match(heading.text) for heading in headings)
        if line.level or (is_own and not is_later and line.type is LineType.TEXT):
            yield line


def _boxes(lines: Iterator[Line], prose: str) -> list[_Item]:
    """The outermost items that have a box."""
    outermost: list[_Item] = []
    around: list[_Item] = []
    for line in lines:
        deepest_kept = line.depth - 1 if line.starts_item else line.depth
        around = [item for item in around if item.line.depth <= deepest_kept]
        text = prose[line.start : line.end]
        if line.starts_item and not line.quoted and _BOX.match(line.text):
            item = _Item(line, [text], [])
            siblings = around[-1].boxes_below if around else outermost
            siblings.append(item)
            around.append(item)
        elif around:
            around[-1].text.append(text)
    return outermost


def _open_in(item: _Item) -> list[Line]:
    if _EXCUSED.search(" ".join(item.text)):
        return []
    below = [line for inner in item.boxes_below for line in _open_in(inner)]
    # A box with boxes below it stands for their work, which is either done or has a reason to wait.
    is_settled_below = bool(item.boxes_below) and not below
    if _is_open(item) and not is_settled_below:
        return [item.line, *below]
    return below


def _is_open(item: _Item) -> bool:
    return item.line.text.startswith("[ ]")
