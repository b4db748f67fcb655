"""How far a record says that its work has got: its status, and its open checkboxes."""

from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.parse.page import Line, LineType, Page
from rally_lint.parse.prose import with_headings
from rally_lint.text.checkboxes import has_tick
from rally_lint.text.language import is_english
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span

_OPENING_LINES = 30
# A field, or a heading with the value below it. An indented key belongs to something else.
_STATUS = lazy(
    r"(?im)^(?:(?:[-*>] |#{1,6} )?[*_]{0,2}status[*_]{0,2} ?:[*_]{0,2}[ \t]*|#{1,6} status[ \t]*\n\s*)([^\s#][^\n]*)"
)
_FINISHED = lazy(r"(?i)[\W_]*(?:done|completed?|closed|shipped|implemented)\b")
_ONLY_IN_PART = lazy(r"(?i)\b(?:partial\w*|in part|mostly|except|pending|remaining|phase|mvp|won'?t|cancell?ed)\b|\|")
_OF_ONE_VERSION = lazy(r"(?i)\bonly\b|\(v\d")
_UNDER_WAY = lazy(r"(?i)[\W_]*(?:backlog|to.?do|draft(?:ed)?|contexted|ready|in.?progress|(?:in.)?review|blocked)\b")
_MENTIONS_AN_END = lazy(r"(?i)\b(?:done|completed?|passed|approved|merged)\b")
_IN_REVIEW = lazy(r"(?i)\breview\b")
_NAME_OF_A_REPORT = lazy(r"(?i)(?<![a-z])(?:summary|report|log|handoffs?|outcome|completed?|completion)(?![a-z])")
_HEADING_OF_A_REPORT = lazy(r"(?im)^#{1,6} (?:file list|what was (?:done|built)|accomplishments)")

_BOX = lazy(r"\[[ xX]\]")
_OWN_WORK = lazy(r"(?i)[\W\d_]*(?:tasks|subtasks|implementation tasks|acceptance criteria)\b")
_CRITERIA = lazy(r"(?i)[\W\d_]*acceptance criteria\b")
_LATER_WORK = lazy(
    r"(?i)\b(?:follow[- ]?ups?|review|future|next|deferred|optional|out of scope|post-\w+|manual|definition of done"
    r"|outstanding|remaining|archiv(?:e|ing))\b"
)
# Underscores are emphasis here, and so no part of a word.
_WAIVED = lazy(
    r"(?i)(?<![a-z])(?:optional|deferred|skip(?:ped)?|n/a|not applicable|not needed|won['’]t|cancell?ed|out of scope"
    r"|descoped|stretch|follow[- ]?up|future|post-merge|manual(?:ly)?|maintainer|moved to|superseded|blocked|planned"
    r"|parked|postponed|visually|by hand)(?![a-z])"
)
_MARKED = lazy(r"(?i)^\[ \]\\?\*(?!\*)|~~|\[AI-|\[Review\]")
# It may be the branch that was not taken.
_CONDITIONAL = lazy(r"(?i)\[ \][\W\d_]{0,16}(?:(?:sub)?task[\W\d_]{0,12})?if\b")
# A task is one sentence. What is added after it, and opens by denying or asking for something, says why it is open.
_REASON = lazy(r"(?i)(?:[.:]\s|\s[-–—]|[(—])[\W_]{0,6}(?:not|no|requires?|needs?|pending|awaiting|left|cannot)\b")
# A remark after a dash, or in brackets that end a task and do not give the criteria or requirements that it meets.
_LAST_REMARK = lazy(r"\s—\s[a-z]|\s\((?!ACs?\b|AC\d|FR|US\d|[Rr]eq)[^()]*[a-z]{3}[^()]*\)[\s.*_]*$")
# A template's box, such as `Task 1 (AC: #1)`, names no work.
_BLANK_BOX = lazy(r"(?i)\[ \] (?:sub)?task [\d.]{1,8}(?: \(AC:[^()]{0,20}\))?")
# These steps come after the record's last edit, so nobody is there to tick them.
_DELIVERY = lazy(
    r"(?i)\barchive (?:this|the) (?:\w+ )?change\b|\b(?:openspec |opsx[:-])archive\b"
    r"|(?-i:\bPRs?\b)|\bpull request|\bcommit (?:and push|(?:all |the )?changes)\b"
    r"|\bafter (?:the )?(?:archiv|merg|deploy|releas)"
)
_CRITERION = lazy(r"(?:#|\bAC ?)(\d\d?)\b")
_PUT_OFF = lazy(r"(?i)\b(?:deferred|parked|postponed|descoped|left open)\b")
_CLOSING_NOTES = lazy(r"(?i)resolution|outcome|(?:completion|implementation|closing) notes|final summary|^notes$")
_CALLED_OFF = lazy(
    r"(?i)\b(?:not applicable|superseded|abandoned|pivot(?:ed)?|obsolete|no longer (?:needed|relevant)|duplicate of"
    r"|won['’]t (?:do|fix)|closed as|already (?:done|implemented)|approach\b.{0,60}\b(?:rejected|replaced|dropped))\b"
)
_LEFT_OPEN = lazy(r"(?i)\b(?:left|remains?|stays?|kept) (?:\w+ )?un(?:checked|ticked)\b")


class Status(NamedTuple):
    text: str
    span: Span


def status_of(source: Source) -> Status | None:
    starts = source.line_starts
    end = starts[_OPENING_LINES] if len(starts) > _OPENING_LINES else len(source.text)
    found = _STATUS.search(source.text, 0, end)
    # Under a deeper heading, it is the status of one task or phase.
    if found is None or "\n###" in source.text[: found.start()].rstrip():
        return None
    value = found[1].partition("<!--")[0].partition(" #")[0]
    return Status(value.strip(" \t'\"*_`"), Span(*found.span(1)))


def is_finished(status: str) -> bool:
    return bool(_FINISHED.match(status)) and not (_ONLY_IN_PART.search(status) or _OF_ONE_VERSION.search(status))


def is_under_way(status: str) -> bool:
    """A status that is not known is neither this nor finished."""
    return bool(_UNDER_WAY.match(status)) and not _MENTIONS_AN_END.search(status)


def reports_work(source: Source) -> bool:
    """Whether something shows that it was written after the work. A plan lists its files in the same words."""
    if has_tick(source.text):
        return True
    if status := status_of(source):
        return is_finished(status.text) or bool(_IN_REVIEW.search(status.text))
    is_a_report = _NAME_OF_A_REPORT.search(source.path) or _HEADING_OF_A_REPORT.search(source.text)
    return bool(is_a_report) and "[ ]" not in source.text


def is_mostly_open(tasks: str) -> bool:
    return tasks.count("[ ]") > tasks.lower().count("[x]")


class _Item(NamedTuple):
    line: Line
    # With the lines that continue it, and the remarks below it.
    text: list[str]
    boxes_below: "list[_Item]"


def open_boxes(page: Page, prose: str, *, only_task_sections: bool) -> list[Line]:
    """Those that are not put off, waived or left to someone else. `prose` is the page's text without its code."""
    items = _boxes(_lines_of_own_work(page, only_task_sections), prose)
    ticked = [_task_of(item) for item in _all_of(items) if not _is_open(item)]
    left = [box for item in items for box in _open_in(item)]
    # An agent that means to tick a box sometimes writes a ticked copy instead.
    done = set(ticked)
    left = [box for box in left if _task_of(box) not in done]
    left = _not_discussed(page, prose, left)
    # Where most boxes are ticked, the rest were not overlooked, and a remark on one is likely its reason.
    if len(ticked) > len(left):
        carried = _after_a_manual_step(items)
        left = [box for box in left if not (_LAST_REMARK.search(box.text[0]) or box.line.start in carried)]
    if left and _was_called_off(page, prose, left):
        return []
    if left and ticked and _may_be_explained(page, prose, left):
        return []
    return [box.line for box in left]


def neglected_boxes(page: Page, prose: str, *, only_task_sections: bool) -> list[Line]:
    """The open boxes, if they are plainly the work itself."""
    left = open_boxes(page, prose, only_task_sections=only_task_sections)
    items = _boxes(_lines_of_own_work(page, only_task_sections), prose) if left else []
    ticked = [item.line for item in _all_of(items) if not _is_open(item)]
    if ticked:
        criteria = _starts_of_criteria(page)
        # Where the tasks are ticked and no criterion is, the criteria are not used as a checklist.
        if criteria.isdisjoint(line.start for line in ticked):
            left = [line for line in left if line.start not in criteria]
    # A whole file of tasks also lists what to try out afterwards, which may be many boxes.
    is_half_open = len(left) >= len(ticked)
    return left if only_task_sections or is_half_open else []


def _starts_of_criteria(page: Page) -> set[int]:
    lines = with_headings(page.lines)
    return {line.start for line, headings in lines if any(_CRITERIA.match(heading.text) for heading in headings)}


def _not_discussed(page: Page, prose: str, left: list[_Item]) -> list[_Item]:
    """Notes below a numbered criterion that speak of it by its number say what became of it."""
    if not left:
        return left
    notes = (line for line in page.lines if line.start > left[-1].line.start and not _BOX.match(line.text))
    discussed = {number for line in notes for number in _CRITERION.findall(prose[line.start : line.end])}
    return [box for box in left if not ((found := _CRITERION.match(_task_of(box))) and found[1] in discussed)]


def _after_a_manual_step(items: list[_Item]) -> set[int]:
    """Where the boxes start that follow an open step for a person, with no tick between. They go on with that step."""
    starts, is_manual = set(), False
    for item in _all_of(items):
        is_manual = _is_open(item) and (is_manual or "manual" in item.text[0].lower())
        if is_manual:
            starts.add(item.line.start)
    return starts


def _all_of(items: list[_Item]) -> Iterator[_Item]:
    for item in items:
        yield item
        yield from _all_of(item.boxes_below)


def _task_of(item: _Item) -> str:
    return item.line.text[len("[ ]") :].strip()


def _was_called_off(page: Page, prose: str, left: list[_Item]) -> bool:
    """Whether the notes that close the record say that the work, or this way of doing it, was dropped."""
    return any(
        _CALLED_OFF.search(prose, line.start, line.end)
        for line, headings in with_headings(page.lines)
        if line.start > left[0].line.start and any(_CLOSING_NOTES.search(heading.text) for heading in headings[-2:])
    )


def _may_be_explained(page: Page, prose: str, left: list[_Item]) -> bool:
    """Whoever ticked some boxes may have left the rest on purpose, and said so in another language or in a summary."""
    later = (line for line in page.lines if line.start > left[-1].line.start and line.type is LineType.TEXT)
    notes = [(line, prose[line.start : line.end]) for line in later]
    # A list may put off any other thing, so there a note must speak of the boxes themselves.
    is_explained = any(_LEFT_OPEN.search(text) or (not line.depth and _PUT_OFF.search(text)) for line, text in notes)
    own_words = " ".join(text for box in left for text in box.text)
    return not (is_english(prose) and is_english(own_words)) or is_explained


def _lines_of_own_work(page: Page, only_task_sections: bool) -> Iterator[Line]:
    is_led_to_later = False
    for line, headings in with_headings(page.lines):
        is_above_list = line.type is LineType.TEXT and not line.depth
        is_lead = is_above_list and line.text.endswith((":", "**"))
        if line.level or is_lead:
            is_led_to_later = is_lead and _is_later_work(line)
        elif is_above_list and headings and headings[-1].level > 1 and _WAIVED.search(line.text):
            is_led_to_later = True
        # The title names the work, whatever words it has.
        is_later = is_led_to_later or any(one.level > 1 and _is_later_work(one) for one in headings)
        is_own = not only_task_sections or any(_OWN_WORK.match(heading.text) for heading in headings)
        if line.level or (is_own and not is_later and line.type is LineType.TEXT):
            yield line


def _is_later_work(introduction: Line) -> bool:
    return any(cue.search(introduction.text) for cue in (_LATER_WORK, _WAIVED, _DELIVERY))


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


def _open_in(item: _Item) -> list[_Item]:
    text = " ".join(item.text)
    if _MARKED.search(text) or _WAIVED.search(text) or _REASON.search(text) or _DELIVERY.search(item.line.text):
        return []
    if _CONDITIONAL.match(text):
        return []
    # Some owners tick a task, and leave the boxes that spell it out.
    if not _is_open(item) and len(item.boxes_below) > 1 and all(map(_is_open, item.boxes_below)):
        return []
    below = [box for inner in item.boxes_below for box in _open_in(inner)]
    if _BLANK_BOX.fullmatch(text):
        return below
    # A box with boxes below it stands for their work, which is either done or has a reason to wait.
    is_settled_below = bool(item.boxes_below) and not below
    if _is_open(item) and not is_settled_below:
        return [item, *below]
    return below


def _is_open(item: _Item) -> bool:
    return item.line.text.startswith("[ ]")
