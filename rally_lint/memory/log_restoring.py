"""Puts lost entries back into another convention's log, each where it stood. Nothing that is there now is changed."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from operator import attrgetter

from rally_lint.history.log_entries import Form, LogEntry, is_status, read_entries
from rally_lint.history.lost_entries import LostEntry
from rally_lint.text.patterns import lazy
from rally_lint.text.secrets import redacted
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit

_TIGHT_ITEM = lazy(r"\n[-*+] ")


def insertions(old_text: str, text: str, lost: Sequence[LostEntry]) -> list[Edit]:
    """`lost` are entries of `old_text`, and the edits are to `text`."""
    old_text = redacted(old_text)
    if not text.strip():
        return [Edit(Span(0, len(text)), old_text)]
    old, now = read_entries(old_text, loosely=True), read_entries(text, loosely=True)
    parts = {one.entry.start: one.part for one in lost}
    companions = _companions(old, now, {start for start, part in parts.items() if part == "entry"})
    twins = _twins([entry for entry in old if entry.start not in companions], now)
    # The headings above a lost entry come back with it.
    wanted = parts.keys() | companions | {parent.start for one in lost for parent in one.entry.parents}
    added: dict[int, list[str]] = {}
    at = 0
    for entry in old:
        twin, part = twins.get(entry), parts.get(entry.start)
        body_start = _start_of_body(entry, text) if part == "heading" else None
        if twin:
            at = twin.span.end
            if part == "text":
                added.setdefault(at, []).append(f"\n\n{entry.body.strip(chr(10))}")
        elif body_start is not None:
            added.setdefault(body_start, []).append(_heading_above(entry, text, body_start))
        elif entry.start in wanted:
            added.setdefault(at, []).append(_with_space_before(entry, old_text))
    return [_insertion(pieces, at, text) for at, pieces in sorted(added.items())]


def _companions(old: list[LogEntry], now: list[LogEntry], lost_starts: set[int]) -> set[int]:
    """The starts of the undated text that went with a lost entry: the heading right above it, and what followed it."""
    # A heading such as `Rationale` may stand in every entry, so what counts is whether there are fewer of it.
    fewer = Counter(entry.text for entry in old) - Counter(entry.text for entry in now)

    def is_gone(entry: LogEntry) -> bool:
        is_rewritten_by_design = entry.form is Form.TOPIC and is_status(entry.key)
        return not entry.is_dated and entry.text in fewer and not is_rewritten_by_design

    companions: list[LogEntry] = []
    for number, entry in enumerate(old):
        if not (entry.is_dated and entry.start in lost_starts):
            continue
        if number and old[number - 1].form is Form.TOPIC and is_gone(old[number - 1]):
            companions.append(old[number - 1])
        following = list(takewhile(is_gone, (old[later] for later in range(number + 1, len(old)))))
        # A heading at the end belongs to what is still there, or to the next entry.
        while following and following[-1].form is Form.TOPIC:
            following.pop()
        companions += following
    return {entry.start for entry in companions}


def _twins(old: list[LogEntry], now: list[LogEntry]) -> dict[LogEntry, LogEntry]:
    """Each old entry that is still there, with its present form. Of namesakes, the unchanged ones pair first."""
    twins: dict[LogEntry, LogEntry] = {}
    for identity in (attrgetter("text"), attrgetter("key")):
        taken = set(twins.values())
        free: dict[str, list[LogEntry]] = {}
        for entry in reversed(now):
            if entry not in taken:
                free.setdefault(identity(entry), []).append(entry)
        for entry in old:
            if entry not in twins and free.get(identity(entry)):
                twins[entry] = free[identity(entry)].pop()
    return twins


def _start_of_body(entry: LogEntry, text: str) -> int | None:
    """Where the text of an entry that lost its heading now begins."""
    lines = [line for line in entry.body.split("\n") if line.strip()]
    # Its first lines may be stock ones, such as `### Summary`, so the search starts at one that stands only once.
    for index, line in enumerate(lines):
        if text.count(f"\n{line}") == 1:
            start = text.index(f"\n{line}") + 1
            return _before_lines(lines[:index], text, start)
    return None


def _before_lines(lines: list[str], text: str, start: int) -> int:
    """Moves up from `start` over as many of the lines as stand right above it."""
    for line in reversed(lines):
        above = text[:start].rstrip()
        if not above.endswith(f"\n{line.rstrip()}"):
            break
        start = len(above) - len(line.rstrip())
    return start


def _heading_above(entry: LogEntry, text: str, start: int) -> str:
    space_above = "" if text.endswith("\n\n", 0, start) else "\n"
    space_below = "\n\n" if entry.body.startswith("\n") else "\n"
    return space_above + entry.first_line + space_below


def _with_space_before(entry: LogEntry, old_text: str) -> str:
    follows_at_once = (
        entry.form is not Form.HEADING and entry.start > 0 and not old_text.endswith("\n\n", 0, entry.start)
    )
    space = "\n" if follows_at_once else "\n\n"
    return space + entry.text


def _insertion(pieces: list[str], at: int, text: str) -> Edit:
    joined = "".join(pieces)
    if at == 0:
        return Edit(Span(0, 0), joined.lstrip("\n") + "\n\n")
    # A tight list that comes back above a new item stays one list.
    if _TIGHT_ITEM.match(pieces[-1]) and text.startswith("\n\n", at) and _TIGHT_ITEM.match(text, at + 1):
        return Edit(Span(at, at + 1), joined)
    return Edit(Span(at, at), joined)
