"""Changes a run: its coord file first, and then the channel."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.channel.data import Json
from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent
from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.identity import USER
from rally_lint.coord.packets import new_packet
from rally_lint.coord.refusal import RefusedError
from rally_lint.coord.run_edits import STATUSES, RunEditor
from rally_lint.coord.runs import Runs
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.model.run import BLOCKING, VERDICTS
from rally_lint.ops.check import CheckOptions, check_draft
from rally_lint.ops.coord_results import Refused, StepChanged
from rally_lint.ops.project import Project
from rally_lint.ops.run_files import SavedRunFiles
from rally_lint.parse.file import parse
from rally_lint.results import Part
from rally_lint.text.splice import Edit
from rally_lint.text.wording import refuse_tokens

STATUS_NAMES = tuple(STATUSES)
VERDICT_WORDS = (*VERDICTS, "FAIL")
# A damaged baseline or a missing base must not keep a verdict out of the log.
_AS_COORD_FILE = CheckOptions(kind="coord", despite_problems=True)


class NewPiece(NamedTuple):
    name: str
    title: str
    owns: Sequence[str]
    contract: str
    checkpoint: str
    criteria: Sequence[str]
    does_not_own: Sequence[str] = ()
    # By default, the caller.
    owner: str | None = None


class NewVerdict(NamedTuple):
    step: str
    # One of `VERDICT_WORDS`.
    word: str
    evidence: str
    impact: str = ""
    requested_action: str = ""


class _Change(NamedTuple):
    """The edits to a coord file, and the event that tells of them."""

    edits: list[Edit]
    kind: str
    payload: Json
    value: str


def add_piece(
    project: Project,
    channel: Channel,
    agent: Agent,
    piece: NewPiece,
    *,
    coord_file: str | None = None,
    workdir: Path | None = None,
) -> StepChanged | Refused:
    """Here and below, relative paths and globs begin at `workdir`, or at the root."""
    refuse_tokens(piece)
    checkouts = checkouts_of(project.root)
    owns, does_not_own = checkouts.from_root(piece.owns, workdir), checkouts.from_root(piece.does_not_own, workdir)
    if any("`" in glob or not glob.isprintable() for glob in owns + does_not_own):
        raise RallyError("A glob cannot hold a backtick or a control character.")
    packet = new_packet(owns, does_not_own, piece.contract, piece.checkpoint)
    owner = piece.owner or agent.name
    payload = {
        "from": agent.name,
        "to": owner,
        "step": piece.name,
        "summary": piece.title,
        "action": "piece-added",
        "ownership": packet.as_json(),
    }

    def change(editor: RunEditor) -> _Change:
        edits = editor.add_piece(piece.name, piece.title, owner, packet, piece.criteria)
        return _Change(edits, "handoff", payload, owner)

    return _apply(project, channel, agent, change, coord_file, workdir)


def set_step(
    project: Project,
    channel: Channel,
    agent: Agent,
    name: str,
    status_name: str,
    *,
    coord_file: str | None = None,
    workdir: Path | None = None,
) -> StepChanged | Refused:
    """`status_name` is one of `STATUS_NAMES`."""
    status = STATUSES[status_name]

    def change(editor: RunEditor) -> _Change:
        step = editor.piece(name)
        payload = {"phase": "step", "step": step.id, "summary": status}
        return _Change(editor.set_status(step, status), "phase", payload, status)

    return _apply(project, channel, agent, change, coord_file, workdir)


def log_verdict(
    project: Project,
    channel: Channel,
    agent: Agent,
    verdict: NewVerdict,
    *,
    coord_file: str | None = None,
    workdir: Path | None = None,
) -> StepChanged | Refused:
    refuse_tokens(verdict)
    word = "VARIANCE" if verdict.word == "FAIL" else verdict.word
    if word in BLOCKING and not verdict.requested_action.strip():
        raise RallyError(f"A {word} needs `--requested-action`, so that the owner knows what to do.")
    if word == "PASS" and agent.name == USER:
        raise RallyError("A PASS needs a verifier, so pass `--tool` or `--as`. The user's own decision is an OVERRIDE.")
    fields = {"Evidence": verdict.evidence, "Impact": verdict.impact, "Requested action": verdict.requested_action}
    data.check_size(fields)
    posted_fields = {label.lower().replace(" ", "_"): value for label, value in fields.items() if value}

    def change(editor: RunEditor) -> _Change:
        step = editor.step_for_verdict(verdict.step)
        edits = editor.add_verdict(step, agent.name, word, fields, datetime.now(UTC))
        return _Change(edits, "feedback", {"step": step.id, "verdict": word} | posted_fields, word)

    return _apply(project, channel, agent, change, coord_file, workdir)


def refusal_of_draft(project: Project, path: str, text: str) -> Refused | None:
    """A coord file is not written if it would gain an error."""
    gained = check_draft(project, path, text, _AS_COORD_FILE).diagnostics
    errors = [finding for finding in gained if finding.severity == "error"]
    if not errors:
        return None
    return Refused(f"{errors[-1].message} ({errors[-1].rule}). Nothing was changed.", errors[-1].rule)


def _apply(
    project: Project,
    channel: Channel,
    agent: Agent,
    make_change: Callable[[RunEditor], _Change],
    coord_file: str | None,
    workdir: Path | None,
) -> StepChanged | Refused:
    project.require(Part.CONFIGURATION)
    checkouts = checkouts_of(project.root)
    run_files = SavedRunFiles(checkouts)
    runs = Runs(checkouts, run_files)
    # A channel that cannot be written should stop the command before the file changes.
    channel.heartbeat(agent)
    with channel.lock_runs():
        file = runs.only(runs.find(coord_file, workdir or project.root) if coord_file else None)
        if file is None:
            raise RallyError("There is no coord file. Start a run with `coord init TOPIC SCOPE`.")
        checkout, path = checkouts.split(file)
        catalog = Project(run_files.checkout_that_configures(file)).configuration.catalog
        draft = Draft(checkout, path)
        try:
            change = make_change(RunEditor(parse(draft.source, catalog, catalog["coord"])))
        except RefusedError as refusal:
            return Refused(str(refusal))
        draft.apply(change.edits)
        # The file may be in another worktree, and it is that one's `check` that it must pass.
        refused = refusal_of_draft(Project(checkout), path, draft.source.text)
        if refused:
            return refused
        draft.save()

    payload = change.payload | {"coord_file": str(file), "session_id": agent.session_id}
    try:
        revision = channel.post(agent, change.kind, payload)
    except RallyError as error:
        raise RallyError(f"{file.name} was changed, but nothing was posted. {error}") from None
    return StepChanged(revision, file, change.payload["step"], change.value)
