"""Reads each entry of a coord file by itself: what it says, when, and why that may be in doubt."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from rally_lint.hosts.names import agent_keys
from rally_lint.kinds.shape import Shape
from rally_lint.parse.document import Document
from rally_lint.parse.entries import specimen_lines
from rally_lint.parse.labels import labels_of
from rally_lint.parse.node import Node
from rally_lint.parse.page import PROSE, Label, Line, Page
from rally_lint.parse.values import canonical
from rally_lint.text import dates
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import quote

LOG = "Verifier feedback log"
# The stricter one is last.
BLOCKING = ("VARIANCE", "BLOCKED")
VERDICTS = ("PASS", *BLOCKING, "RESOLVED", "OVERRIDE")
# An owner's account of its own work, which real files have. It changes nothing.
SELF_REPORT = "SELF-REPORT"

# `OVERRIDE needed`, `PASS (pending review)` and `PASS?` ask for a verdict, and do not give one.
_NOT_YET = lazy(
    r"(?i)\W*(?:user\W+)?[a-z]+[*_`]*(?:\s*\?|[\s(,:—–-]+(?:is\s+|only\s+)?"
    r"(?:needed|required|requested|pending|awaiting|proposed|denied|refused|withheld|if|once|unless|provided)\b)"
)
_LEAVES_OUT = lazy(r"(?i)[^(—–:]*\b(?:except|excluding|but not)\b|.*\((?:except|excluding|but not)\b")
_CLOCK = lazy(r"(?<![\d:+-])(\d{1,2}):(\d\d)(?::\d\d)?(?:\.\d+)?(?:\s?[apAP][mM]\b)?\s?([A-Z]{1,5}\b|[+-]\d\d)?")
_ENTRY_OPENER = lazy(r"\W*\d{4}-\d\d-\d\d.{0,60}?[—–-]\s+([\w:-]+)\W+([A-Z]{4,})\b")
# A clock with no zone may be this far from another.
_ZONES_APART = timedelta(hours=14)


@dataclass(slots=True, eq=False, repr=False)
class Verdict:
    """One entry of a coord file's log of verdicts."""

    node: Node
    verdict: str
    verifier: str
    # As it is written. A list has a line for each item.
    step_text: str
    # The ids that it names. An empty one is the run as a whole.
    steps: list[str] = field(default_factory=list)
    # Completes "it ...". An entry in doubt may block, but never unblocks.
    doubt: str | None = None

    @property
    def moment(self) -> datetime | None:
        return dates.moment_or_none(self.node.text)

    @property
    def is_by_user(self) -> bool:
        """Whether an agent wrote it down for the user."""
        return agent_keys(self.node.string("By")) == {"user"}

    def is_older_than(self, other: "Verdict") -> bool:
        """Only if their times leave no room for another order."""
        mine, theirs = self.moment, other.moment
        if mine is None or theirs is None:
            return False
        after = dates.moment_or_none(self.node.string("After"))
        if after is not None and after >= theirs:
            return False
        my_clock, their_clock = _CLOCK.search(self.node.text), _CLOCK.search(other.node.text)
        if my_clock is None or their_clock is None:
            return mine.date() < theirs.date()
        zones = {my_clock[3], their_clock[3]}
        if len(zones) == 1 or all(dates.is_known_zone(zone or "") for zone in zones):
            return mine.replace(second=0) < theirs.replace(second=0)
        return mine + _ZONES_APART < theirs


def verdicts_in(document: Document) -> list[Verdict]:
    """In the order of the file. `steps` is left for the run to fill in."""
    shape = document.shape.parts[LOG].shape
    assert shape is not None
    found = [_verdict(entry, shape) for entry in document.root.entries(LOG)]
    if document.page:
        _add_listed_steps(found, document.page)
        found += _strays(document.page, shape, found)
    return sorted(found, key=lambda entry: entry.node.span)


def _word(shape: Shape, text: str) -> str:
    return str(canonical(shape.parts["Verdict"], text))


def _verdict(entry: Node, shape: Shape) -> Verdict:
    in_field, in_heading = entry.string("Verdict"), _word(shape, entry.string("Label"))
    word = in_field if in_field in VERDICTS else in_heading
    for blocking in BLOCKING:
        if blocking in (in_field, in_heading):
            word = blocking
    verdict = Verdict(entry, word, entry.string("Verifier"), entry.string("Step"))
    if in_heading == SELF_REPORT and word not in BLOCKING:
        verdict.verdict = SELF_REPORT
    elif in_field and in_heading and in_field != in_heading:
        verdict.doubt = f"says {quote(in_heading, 30)} in its heading and {quote(in_field, 30)} in its field"
    elif word not in BLOCKING:
        verdict.doubt = _why_it_cannot_unblock(verdict)
    return verdict


def _why_it_cannot_unblock(entry: Verdict) -> str | None:
    value = entry.node.get("Verdict")
    clock = _CLOCK.search(entry.node.text)
    if entry.verdict not in VERDICTS:
        return "has no verdict that the protocol knows"
    if value and _NOT_YET.match(value.text[:200]):
        return f"asks for a verdict or sets a condition: {quote(value.text, 60)}"
    if not agent_keys(entry.verifier):
        return "does not say who gave it"
    if entry.moment is None or (clock and (int(clock[1]) > 24 or int(clock[2]) > 59)):
        return "has a date or time that cannot be read"
    if not entry.step_text:
        return "names no step"
    if _LEAVES_OUT.match(entry.step_text[:300]):
        return "leaves some of its steps out"
    return None


def _add_listed_steps(entries: list[Verdict], page: Page) -> None:
    """A field takes only the first item of a list below it. A block holds them all."""
    steps = ((one.node.get("Step"), one) for one in entries if one.verdict in BLOCKING)
    by_start = {step.span.start: one for step, one in steps if step}
    listing = None
    for line in page.lines:
        if listing and line.starts_item and not any(label.strong for label in labels_of(line)):
            listing.step_text += f"\n{line.text}"
        else:
            listing = by_start.get(page.span(line).start)


@dataclass(slots=True, repr=False)
class _Loose:
    """Lines that look like an entry, and that are part of none."""

    line: Line
    verifier: str = ""
    in_opener: str = ""
    fields: dict[str, Label] = field(default_factory=dict)


def _strays(page: Page, shape: Shape, entries: list[Verdict]) -> Iterator[Verdict]:
    """Blocks under an unusual heading, or under none."""
    for loose in _loose_entries(page, shape, entries):
        value, step = loose.fields.get("Verdict"), loose.fields.get("Step")
        words = (_word(shape, loose.in_opener), _word(shape, value.value) if value else "")
        blocking = [word for word in BLOCKING if word in words]
        # Prose may say "Verdict: BLOCKED means ...".
        is_an_entry = step is not None or (value is not None and value.strong)
        if blocking and is_an_entry:
            span = page.span(loose.line)
            node = Node({}, span, span, loose.line.text.lstrip("#"))
            doubt = "is not under a heading of its own in the standard form"
            yield Verdict(node, blocking[-1], loose.verifier, step.value if step else "", doubt=doubt)


def _loose_entries(page: Page, shape: Shape, entries: list[Verdict]) -> list[_Loose]:
    nodes = [entry.node for entry in entries]
    read = {node.label.start for node in nodes}
    read |= {node.fields[name].label.start for node in nodes for name in ("Step", "Verdict") if name in node.fields}
    specimens = specimen_lines(page, 0, len(page.lines))
    found: list[_Loose] = []
    current = None
    for index, line in enumerate(page.lines):
        if line.quoted or index in specimens or not (line.level or line.type in PROSE):
            continue
        opener = _ENTRY_OPENER.match(line.text[:200])
        if opener and page.span(line).start not in read:
            current = _Loose(line, opener[1], opener[2])
            found.append(current)
            continue
        if line.level:
            current = None
        for label in labels_of(line):
            part = shape.by_label.get(label.key)
            if part is None or part.name not in ("Step", "Verdict") or page.passage.span(*label.whole).start in read:
                continue
            if current is None or part.name in current.fields:
                current = _Loose(line)
                found.append(current)
            current.fields[part.name] = label
    return found
