"""The dates with which a document says when its text was written."""

from collections.abc import Iterator

from rally_lint.evidence import Form, Mention
from rally_lint.mentions.excuses import is_of_samples
from rally_lint.parse.page import Line, LineType, Page
from rally_lint.parse.prose import with_headings
from rally_lint.text.iso_dates import ISO_DATE, day_number
from rally_lint.text.patterns import lazy

_FIELD = lazy(r"(?i)[\W_]{0,8}(?:date|created|updated|last[ _]updated)(?:[ _](?:at|on|date))?[*_]{0,2}[:|][\W_]{0,8}")
_STAMP = lazy(r"[*_]{0,2}\[")
_ANOTHER_TIME = lazy(
    r"(?i)\b(?:due|deadline|target\w*|planned|until|next|expir\w+|by|before|after|since|from|eta|scheduled|upcoming"
    r"|launch|go-live|demo|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
)
# The date may be a part of a name, such as a model's or an API version's.
_IN_A_NAME = lazy(r"(?i)(?:[\w][-_/=@]|version\W{0,3})$")
_BEFORE_A_STAMP = lazy(r"(?i)(?:^|\b(?:date|session|created|updated?))[\W\d_]{0,12}$")
_SCHEDULE = lazy(r"(?i)^[\W\d_]{0,12}(?:\w+ )?(?:milestones|roadmap|timeline|schedule|deadlines|dates)\W{0,4}$")
_ENTRY_DATE = lazy(r"(?i)[\W_]{0,8}(?:date|time|when|session)[^:]{0,20}:[\W_]{0,8}\d{4}\W\d\d\W\d\d")
_BACKDATED = lazy(r"(?i)\b(?:retroactive|back-?(?:dated|filled)|reconstructed|approx)")
_FEWEST_ENTRIES = 3


def stamps(page: Page, *, is_log: bool) -> Iterator[Mention]:
    text = page.passage.text
    if not ISO_DATE.search(text):
        return
    start = 0
    for written in text[: page.body_start].split("\n"):
        yield from _stamp_in(Line(LineType.TEXT, start, written))
        start += len(written) + 1
    for line, headings in with_headings(page.lines):
        # A field in an inner list belongs to the item above it, such as a form that a scenario fills in.
        if line.type not in (LineType.HEADING, LineType.TEXT) or line.quoted or line.depth > 1:
            continue
        if "-" not in line.text:
            continue
        for stamp in _stamp_in(line):
            if any(heading.level > 1 and _SCHEDULE.search(heading.text) for heading in headings):
                continue
            if any(heading.level > 1 and heading is not line and is_of_samples(heading.text) for heading in headings):
                continue
            if line.level < 2 or _is_named_as_its_date(line, stamp) or (is_log and not _is_in_an_entry(headings)):
                yield stamp


def _is_named_as_its_date(heading: Line, stamp: Mention) -> bool:
    """After any other words, a date may be that of the event which they name."""
    return bool(_BEFORE_A_STAMP.search(heading.text[: stamp.start - heading.start]))


def _is_in_an_entry(headings: tuple[Line, ...]) -> bool:
    return any(heading.level > 1 and ISO_DATE.search(heading.text) for heading in headings)


def start_of_journal(page: Page) -> int | None:
    """Where the entries start, in a file of state that is kept as a log, with a date field in each entry."""
    dated = [line for line in page.lines if line.type is LineType.TEXT and _ENTRY_DATE.match(line.text)]
    return dated[0].start if len(dated) >= _FEWEST_ENTRIES else None


def _stamp_in(line: Line) -> Iterator[Mention]:
    date = ISO_DATE.search(line.text, 0, 300)
    if date is None or day_number(date[0]) is None:
        return
    before = line.text[: date.start()]
    if line.type is LineType.HEADING:
        is_in_code = before.count("`") % 2 == 1
        is_stamp = not (is_in_code or _ANOTHER_TIME.search(before) or _IN_A_NAME.search(before))
    else:
        is_stamp = bool(_STAMP.fullmatch(before) or _FIELD.fullmatch(before))
    if is_stamp and not _BACKDATED.search(line.text, date.end(), date.end() + 30):
        yield Mention(Form.DATE, date[0], line.start + date.start(), line.start + date.end())
