"""Reads a run's state out of a coord file's text."""

import hashlib

from rally_lint.channel import data
from rally_lint.coord.run_state import LoggedVerdict, Piece, RunState
from rally_lint.hosts.names import agent_keys
from rally_lint.kinds.catalog import Catalog
from rally_lint.model.run import VERDICTS, Run, Verdict
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import parse
from rally_lint.text.source import Source

_KNOWN_VERDICTS = (*VERDICTS, "SELF-REPORT")


def state_of(text: str, catalog: Catalog) -> RunState:
    """Raises `UnreadableError`."""
    parsed = parse(Source("run.md", text), catalog, catalog["coord"])
    if parsed.unreadable:
        raise parsed.unreadable
    run = Run(parsed.of_kind("coord")[0])
    latest = list({tuple(entry.steps): entry for entry in run.verdicts}.values())
    return RunState(
        open_verdicts=tuple(map(_logged, run.open_verdicts)),
        latest_verdicts=tuple(map(_logged, latest)),
        log=tuple(_hash_of(parsed.source.slice(entry.node.span)) for entry in run.verdicts),
        unfinished_pieces=_unfinished_pieces(run),
        problem=_problem(parsed, latest),
    )


def _hash_of(entry: str) -> str:
    """Of its words, so that a formatter's changes do not count."""
    return hashlib.sha256(ascii(entry.split()).encode()).hexdigest()[:12]


def _unfinished_pieces(run: Run) -> tuple[Piece, ...]:
    pieces = []
    for piece in run.pieces:
        if piece.packet and not piece.is_marked_passed:
            # `nexus:01` is one session of nexus.
            owner_keys = tuple(sorted(agent_keys(piece.owner.partition(":")[0])))
            pieces.append(Piece(piece.id, owner_keys, tuple(glob.text for glob in piece.packet.entries("Owns"))))
    return tuple(pieces)


def _problem(parsed: ParsedFile, latest: list[Verdict]) -> str | None:
    if parsed.conflict_markers:
        return "it has a merge conflict"
    if parsed.unclosed:
        return "a fence or comment is never closed"
    if any(entry.verdict not in _KNOWN_VERDICTS for entry in latest):
        return "a verdict is not one that the protocol knows"
    return None


def _logged(entry: Verdict) -> LoggedVerdict:
    node = entry.node
    stamp = node.text.partition("—")[0] if "—" in node.text else node.string("Date")
    return LoggedVerdict(
        stamp=data.text(stamp, 64),
        actor=data.text(entry.verifier, 64),
        label=data.text(node.string("Label"), 64),
        step=data.text(", ".join(entry.steps), 64),
        verdict=data.text(entry.verdict, 64),
        requested_action=data.text(node.string("Requested action")),
    )
