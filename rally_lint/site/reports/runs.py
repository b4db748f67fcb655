"""Each coord file: its board, packets, verdicts and timeline."""

import posixpath
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rally_lint.model.run import Run, Verdict
from rally_lint.ops.board import Worth, blocks_on, stages, worth_of_verdicts
from rally_lint.ops.documents import CoordFile
from rally_lint.site.findings import findings_in
from rally_lint.site.items import item_list
from rally_lint.site.markup import Html, badge, heading, joined, quiet, separated, table, tag
from rally_lint.site.reports import ReportPage
from rally_lint.site.reports.activity import described
from rally_lint.site.times import moment, written
from rally_lint.site.view import View, anchor_of, page_of, page_of_run
from rally_lint.text import dates
from rally_lint.text.wording import shorten
from rally_lint.text.written_time import written_time

_COLUMNS = {"Waiting": "idle", "In progress": "busy", "To verify": "warn", "Blocked": "bad", "Passed": "good"}
# A tone, and the words that follow the verdict.
_WORTH: dict[Worth, tuple[str, str]] = {
    "blocks": ("bad", ""),
    "lifted": ("idle", "since lifted"),
    "passes": ("good", ""),
    "does not count": ("warn", "does not count"),
    "neither": ("idle", ""),
}
_PACKET_PARTS = ("Owns", "Does not own", "Interface contract", "Integration checkpoint")
_MAX_EVENTS = 40


class _Event(NamedTuple):
    order: float
    time: Html
    agent: str
    mark: Html


def build(view: View) -> Iterator[ReportPage]:
    yield ReportPage(page_of("runs"), "Runs", partial(_index, view))
    # Where a live run and a closed one have the same name, the live one gets the page.
    by_page = {_page(file): file for file in reversed(view.team.runs)}
    for page, file in by_page.items():
        yield ReportPage(page, f"Run: {_title(file)}", partial(_detail, view, file))


def _page(file: CoordFile) -> str:
    """A run keeps its address when it is closed, which moves it one folder down."""
    folder, name = posixpath.split(file.path)
    if file.is_closed:
        folder = posixpath.dirname(folder)
    return page_of_run(posixpath.join(folder, name))


def _title(file: CoordFile) -> str:
    return file.run.document.root.string("Title") or posixpath.basename(file.path)


def _index(view: View) -> Html:
    cards = []
    for file in view.team.runs:
        title = tag("h2", view.link(_title(file), "runs", _page(file)), id=anchor_of(file.path))
        cards.append(tag("div.card", title, _summary(view, file), _board(view, file), data_key=anchor_of(file.path)))
    return joined(cards or quiet("There are no runs. Start one with ", tag("code", "rally-lint coord init"), "."))


def _detail(view: View, file: CoordFile) -> Html:
    return joined(
        _summary(view, file),
        None if file.worktree else findings_in(view, file.path),
        _waiting(view, file),
        view.prose(file.run.document.root.string("Scope"), file.path),
        heading("Steps"),
        _board(view, file),
        heading("Timeline"),
        _timeline(view, file) or quiet("Nothing has happened yet."),
        heading("Verdicts"),
        _verdicts(view, file) or quiet("None yet."),
        heading("Packets"),
        _packets(view, file) or quiet("None yet."),
    )


def _waiting(view: View, file: CoordFile) -> Html | None:
    items = [item for item in view.team.waiting.items if item.kind == "verdict" and item.path == file.path]
    return item_list(view, items, with_links=False) if items else None


def _summary(view: View, file: CoordFile) -> Html:
    if blocks_on(file, view.status):
        state = badge("bad", "blocked")
    elif file.is_closed:
        state = badge("idle", "archived")
    else:
        state = badge("busy", "active")
    reached = [stage for _, stage in stages(file, view.status)]
    progress = f"{reached.count('Passed')} of {len(reached)} pieces passed"
    copy = ["as the worktree ", tag("code", file.worktree), " has it"] if file.worktree else None
    return tag("p", state, " ", tag("span.quiet", separated(progress, view.source(file.path), copy)))


def _board(view: View, file: CoordFile) -> Html:
    cards: dict[str, list[Html]] = {name: [] for name in _COLUMNS}
    for piece, stage in stages(file, view.status):
        title = piece.row.string("Piece") if piece.row else ""
        card = tag("div.piece", tag("strong", piece.id), " ", title, tag("div.quiet", piece.owner))
        cards[stage].append(card)
    return tag("div.board", (tag("div", badge(tone, name), cards[name]) for name, tone in _COLUMNS.items()))


def _verdicts(view: View, file: CoordFile) -> Html:
    worth = worth_of_verdicts(file.run)
    rows = (
        [
            _verdict_badge(entry, worth[entry]),
            ", ".join(entry.steps),
            f"the user, relayed by {entry.verifier}" if entry.is_by_user else entry.verifier,
            view.prose(entry.node.string("Evidence"), file.path),
            entry.node.string("Requested action"),
            written(written_time(entry.node.text)),
        ]
        for entry in reversed(file.run.verdicts)
    )
    return table("Verdicts", ["Verdict", "Step", "By", "Evidence", "Requested action", "When"], rows)


def _verdict_badge(entry: Verdict, worth: Worth, text: str = "") -> Html:
    tone, remark = _WORTH[worth]
    mark = badge(tone, f"{entry.verdict or '?'} {text}".strip())
    return joined(mark, " ", tag("span.quiet", remark)) if remark else mark


def _when(entry: Verdict) -> float:
    found = dates.moment_or_none(entry.node.text)
    return max(found.timestamp(), 0) if found else 0


def _packets(view: View, file: CoordFile) -> Html:
    rows = []
    for piece in file.run.pieces:
        if piece.packet:
            parts = map(piece.packet.get, _PACKET_PARTS)
            cells = [view.prose(part.text, file.path) if part else "" for part in parts]
            rows.append([tag("strong", piece.id), piece.owner, *cells])
    return table("Packets", ["Piece", "Owner", *_PACKET_PARTS], rows)


def _timeline(view: View, file: CoordFile) -> Html:
    """A lane for each agent. Newest first, so that the present needs no scrolling."""
    events = []
    for entry, worth in worth_of_verdicts(file.run).items():
        mark = _verdict_badge(entry, worth, ", ".join(entry.steps))
        events.append(_Event(_when(entry), written(written_time(entry.node.text)), entry.verifier, mark))
    if not file.is_closed:
        events += _posted_during(view, file.run)
    events.sort(key=lambda event: event.order)
    latest = events[-_MAX_EVENTS:]
    agents = sorted({event.agent for event in latest})
    rows = (
        [tag("span.quiet", event.time), *(event.mark if event.agent == lane else "" for lane in agents)]
        for event in reversed(latest)
    )
    return table("Timeline", ["When", *agents], rows, "table.lanes")


def _posted_during(view: View, run: Run) -> Iterator[_Event]:
    """Verdicts are left out, since the coord file has them."""
    date = dates.moment_or_none(run.document.root.string("Date"))
    start = date.timestamp() if date else 0
    for event in view.team.activity:
        when = event.ts or 0
        if event.kind != "feedback" and when >= start:
            yield _Event(when, moment(when, "exact"), event.name, tag("span.event", shorten(described(event), 60)))
