"""How far each piece of a run has got, and what each of its verdicts is worth now."""

import posixpath
from typing import Literal

from rally_lint.model import piece_ids
from rally_lint.model.run import BLOCKING, Run, Step, Verdict
from rally_lint.ops.documents import CoordFile
from rally_lint.ops.status import OpenVerdict, Status
from rally_lint.text import spelling

Stage = Literal["Waiting", "In progress", "To verify", "Blocked", "Passed"]
Worth = Literal["blocks", "lifted", "passes", "does not count", "neither"]

_NOT_BEGUN = {"awaiting", "waiting", "pending", "queued", "planned", "todo", "unstarted", "backlog"}
_NOT_BEGUN_PHRASES = (["not", "started"], ["not", "yet"], ["to", "do"])


def blocks_on(file: CoordFile, now: Status) -> list[OpenVerdict]:
    """As `coord status` has them. The channel, or another worktree, may hold one that the file lacks."""
    name = posixpath.basename(file.path)
    return [block for block in now.verdicts if posixpath.basename(block.file_name) == name]


def stages(file: CoordFile, now: Status) -> list[tuple[Step, Stage]]:
    blocked = {
        piece_ids.key_of(step)
        for block in blocks_on(file, now)
        for step in file.run.steps_named(block.entry.step, is_blocking=True)
    }
    return [(piece, "Blocked" if piece_ids.key_of(piece.id) in blocked else _stage(piece)) for piece in file.run.pieces]


def _stage(piece: Step) -> Stage:
    if piece.blockers:
        return "Blocked"
    if piece.passed:
        return "Passed"
    said = spelling.words(piece.row.string("Status")) if piece.row else []
    if piece.is_marked_passed or piece.own_pass or {"verification", "review"}.intersection(said):
        return "To verify"
    if not said or said[0] in _NOT_BEGUN or "awaiting" in said or said[:2] in _NOT_BEGUN_PHRASES:
        return "Waiting"
    return "In progress"


def worth_of_verdicts(run: Run) -> dict[Verdict, Worth]:
    """A PASS does not count if the piece's owner gave it, or if it is in doubt."""
    still_open = set(run.open_verdicts)
    lifts = {entry for step in run.steps.values() for entry in step.lifts}
    worth: dict[Verdict, Worth] = {}
    for entry in run.verdicts:
        if entry.verdict in BLOCKING:
            worth[entry] = "blocks" if entry in still_open else "lifted"
        elif entry.verdict in ("PASS", "OVERRIDE"):
            worth[entry] = "passes" if entry in lifts else "does not count"
        else:
            worth[entry] = "neither"
    return worth
