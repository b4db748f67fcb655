"""Each coord file: its board, packets, verdicts and timeline."""

from collections.abc import Iterator
from functools import partial

from rally_lint.model.run import BLOCKING, Run, Step, Verdict
from rally_lint.parse.document import ParsedFile
from rally_lint.site.markup import Html, badge, heading, joined, moment, quiet, table, tag
from rally_lint.site.reports import Sheet
from rally_lint.site.reports.activity import described
from rally_lint.site.view import View, anchor_of, page_of
from rally_lint.text import dates, spelling
from rally_lint.text.wording import shorten

_COLUMNS = {"Waiting": "idle", "In progress": "busy", "To verify": "warn", "Blocked": "bad", "Passed": "good"}
_MAX_EVENTS = 40


def _page(parsed: ParsedFile) -> str:
    return f"reports/runs/{anchor_of(parsed.source.path.replace('/archived/', '/'))}.md"


def _title(parsed: ParsedFile, run: Run) -> str:
    return run.document.root.string("Title") or parsed.source.path.rpartition("/")[2]


def build(view: View) -> Iterator[Sheet]:
    yield page_of("runs"), "Runs", partial(_index, view)
    for page, (parsed, run) in {_page(pair[0]): pair for pair in reversed(view.documents.runs)}.items():
        yield page, f"Run: {_title(parsed, run)}", partial(_detail, view, parsed, run)


def _index(view: View) -> Html:
    cards = [
        tag(
            "div.card",
            tag("h2", view.link(_title(parsed, run), "runs", _page(parsed)), id=anchor_of(parsed.source.path)),
            _summary(view, parsed, run),
            _board(run),
        )
        for parsed, run in view.documents.runs
    ]
    return joined(cards or quiet("There are no runs. Start one with ", tag("code", "rally-lint coord init"), "."))


def _summary(view: View, parsed: ParsedFile, run: Run) -> Html:
    state = (
        ("idle", "archived")
        if parsed.classification.archive_of == "coord"
        else ("bad", "blocked")
        if run.open_verdicts
        else ("busy", "active")
    )
    return tag(
        "p",
        badge(*state),
        " ",
        tag(
            "span.quiet",
            f"{sum(piece.passed for piece in run.pieces)} of {len(run.pieces)} pieces passed · ",
            view.source(parsed.source.path),
        ),
    )


def _column(piece: Step) -> str:
    said = spelling.words(piece.row.string("Status")) if piece.row else []
    if piece.blockers or piece.passed:
        return "Blocked" if piece.blockers else "Passed"
    if piece.is_marked_passed or "verification" in said:
        return "To verify"
    return "Waiting" if not said or "awaiting" in said else "In progress"


def _board(run: Run) -> Html:
    def card(piece: Step) -> Html:
        return tag(
            "div.piece",
            tag("strong", piece.id),
            " ",
            piece.row.string("Piece") if piece.row else "",
            tag("div.quiet", piece.owner),
        )

    return tag(
        "div.board",
        (
            tag("div", badge(tone, name), (card(piece) for piece in run.pieces if _column(piece) == name))
            for name, tone in _COLUMNS.items()
        ),
    )


def _verdict(entry: Verdict, text: str = "") -> Html:
    return badge(
        "bad" if entry.verdict in BLOCKING else "good" if entry.verdict in ("PASS", "OVERRIDE") else "idle",
        f"{entry.verdict or '?'} {text}".strip(),
    )


def _when(entry: Verdict) -> float:
    found = dates.moment_or_none(entry.node.text)
    return max(found.timestamp(), 0) if found else 0


def _detail(view: View, parsed: ParsedFile, run: Run) -> Html:
    path = parsed.source.path
    parts = ("Owns", "Does not own", "Interface contract", "Integration checkpoint")
    packets = (
        [
            tag("strong", piece.id),
            piece.owner,
            *(view.prose(node.text, path) if (node := piece.packet.get(name)) else "" for name in parts),
        ]
        for piece in run.pieces
        if piece.packet
    )
    verdicts = (
        [
            _verdict(entry),
            ", ".join(entry.steps),
            entry.verifier,
            view.prose(entry.node.string("Evidence"), path),
            entry.node.string("Requested action"),
            moment(_when(entry)),
        ]
        for entry in reversed(run.verdicts)
    )
    return joined(
        _summary(view, parsed, run),
        view.findings(path),
        view.prose(run.document.root.string("Scope"), path),
        heading("Steps"),
        _board(run),
        heading("Timeline"),
        _timeline(view, parsed, run),
        heading("Verdicts"),
        table("Verdicts", ["Verdict", "Step", "By", "Evidence", "Requested action", "When"], verdicts)
        or quiet("None yet."),
        heading("Packets"),
        table("Packets", ["Piece", "Owner", *parts], packets) or quiet("None yet."),
    )


def _timeline(view: View, parsed: ParsedFile, run: Run) -> Html:
    """Newest first, so that the present needs no scrolling. A live run has the channel's records too."""
    events = [(_when(entry), entry.verifier, _verdict(entry, ", ".join(entry.steps))) for entry in run.verdicts]
    start = dates.moment_or_none(run.document.root.string("Date"))
    for record in [] if parsed.classification.archive_of == "coord" else view.activity:
        if record.kind != "feedback" and (record.ts or 0) >= (start.timestamp() if start else 0):
            events.append((record.ts or 0, record.tool, tag("span.event", shorten(described(record), 60))))
    events = sorted(events, key=lambda event: event[0])[: -_MAX_EVENTS - 1 : -1]
    agents = sorted({agent for _, agent, _ in events})
    rows = (
        [tag("span.quiet", moment(when)), *(mark if agent == lane else "" for lane in agents)]
        for when, agent, mark in events
    )
    return table("Timeline", ["When", *agents], rows, "table.lanes") or quiet("Nothing has happened yet.")
