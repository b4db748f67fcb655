"""Reads a run's state out of a coord file's text."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator

from rally_lint.channel import data
from rally_lint.coord.identity import USER
from rally_lint.coord.run_state import EntryId, Lift, LoggedVerdict, OpenEntry, Piece, RunState
from rally_lint.hosts.names import agent_key
from rally_lint.kinds.catalog import Catalog
from rally_lint.model import piece_ids
from rally_lint.model.run import LOG, Run, Step, Verdict
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import parse
from rally_lint.text import spelling
from rally_lint.text.source import Source


def state_of(text: str, catalog: Catalog) -> RunState:
    """Raises `UnreadableError`."""
    parsed = parse(Source("run.md", text), catalog, catalog["coord"])
    if parsed.unreadable:
        raise parsed.unreadable
    run = Run(parsed.of_kind("coord")[0])
    keys = _keys(run, parsed.source)
    latest = {tuple(entry.steps): entry for entry in run.verdicts}
    return RunState(
        title=data.text(run.document.root.string("Title")),
        blocks=_open_entries(run, keys, lambda step: step.blockers),
        doubts=_open_entries(run, keys, lambda step: step.doubts),
        latest_verdicts=tuple(map(_logged, latest.values())),
        lifts=tuple({(lift.step, lift.part, lift.verdict, lift.by): lift for lift in _lifts(run, keys)}.values()),
        log=tuple(keys.values()),
        unfinished_pieces=_unfinished_pieces(run),
        finished_ids=tuple(piece.id for piece in run.pieces if piece.is_marked_passed),
        problem=_problem(parsed, run),
    )


def _keys(run: Run, source: Source) -> dict[Verdict, str]:
    keys = {}
    seen: Counter[tuple[str, ...]] = Counter()
    for entry in run.verdicts:
        # `all` comes to name more steps as pieces are added, so several steps go by their words.
        step = piece_ids.key_of(entry.steps[0] if len(entry.steps) == 1 else entry.step_text)
        if spelling.words(entry.step_text[:20])[:1] == ["all"]:
            step = "all"
        alike = (_actor(entry)[:40], piece_ids.key_of(entry.verdict)[:20].upper(), step[:80], f"{_time(entry):.0f}")
        seen[alike] += 1
        words = spelling.words(source.slice(entry.node.span))
        digest = hashlib.sha256(ascii(words).encode()).hexdigest()[:12]
        keys[entry] = f"{EntryId(*alike, str(seen[alike]))}|{digest}"
    return keys


def _actor(entry: Verdict) -> str:
    # `nexus:01` is one session of nexus.
    return agent_key(entry.verifier.partition(":")[0])


def _time(entry: Verdict) -> float:
    moment = entry.moment
    return moment.timestamp() if moment else 0


def _open_entries(
    run: Run, keys: dict[Verdict, str], entries_of: Callable[[Step], list[Verdict]]
) -> tuple[OpenEntry, ...]:
    held: dict[Verdict, list[str]] = {}
    for step_key, step in run.steps.items():
        for entry in entries_of(step):
            held.setdefault(entry, []).append(step_key)
    in_order = (entry for entry in run.verdicts if entry in held)
    return tuple(
        OpenEntry(
            keys[entry], tuple(held[entry]), _time(entry), _logged(entry), run.steps[held[entry][0]].part_of(entry)
        )
        for entry in in_order
    )


def _lifts(run: Run, keys: dict[Verdict, str]) -> Iterator[Lift]:
    for step_key, step in run.steps.items():
        for entry in step.lifts:
            is_users = entry.verdict == "OVERRIDE" and entry.is_by_user
            by = USER if is_users else _actor(entry)
            yield Lift(keys[entry], step_key, entry.verdict, by, _time(entry), step.part_of(entry))


def _unfinished_pieces(run: Run) -> tuple[Piece, ...]:
    pieces = []
    for piece in run.pieces:
        if piece.packet and not piece.is_marked_passed:
            owns = tuple(glob.text for glob in piece.packet.entries("Owns"))
            pieces.append(Piece(piece.id, tuple(sorted(piece.owner_keys)), owns))
    return tuple(pieces)


def _problem(parsed: ParsedFile, run: Run) -> str | None:
    if parsed.conflict_markers:
        return "it has a merge conflict"
    if parsed.unclosed:
        return "a fence or comment is never closed"
    if run.document.root.get(LOG) is None:
        return f"it has no `{LOG}`, so it may have been cut short"
    return None


def _logged(entry: Verdict) -> LoggedVerdict:
    node = entry.node
    stamp = node.text.partition("—")[0] if "—" in node.text else node.string("Date")
    note = ""
    if entry.doubt:
        note = f"it {entry.doubt}"
    elif entry.is_by_user:
        note = "the user's decision, relayed"
    return LoggedVerdict(
        stamp=data.text(stamp, 64),
        actor=data.text(entry.verifier, 64),
        label=data.text(node.string("Label"), 64),
        step=data.text(", ".join(entry.steps), 64),
        verdict=data.text(entry.verdict, 64),
        requested_action=data.text(node.string("Requested action")),
        note=data.text(note),
    )
