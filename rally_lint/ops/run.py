"""Changes a run: its coord file first, and then the channel."""

import posixpath
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.channel.data import Json
from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent, PostedVerdict
from rally_lint.coord import own_word
from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.identity import USER
from rally_lint.coord.packets import new_packet
from rally_lint.coord.refusal import RefusedError
from rally_lint.coord.run_edits import STATUSES, RunEditor
from rally_lint.coord.run_parsing import state_of
from rally_lint.coord.run_state import EntryId, RunCopy
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.hosts.names import agent_key
from rally_lint.model.piece_ids import are_two_parts, ids_in, key_of, words_after
from rally_lint.model.run import BLOCKING, VERDICTS, WHOLE_RUN, Step, means_passed
from rally_lint.ops.check import CheckOptions, check_draft
from rally_lint.ops.coord_results import Refused, StepChanged
from rally_lint.ops.project import Project
from rally_lint.ops.run_survey import Block, RunSurvey
from rally_lint.parse.file import parse
from rally_lint.results import Part
from rally_lint.text.splice import Edit
from rally_lint.text.wording import quote, refuse_tokens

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
    # Whether the agent only passes on the user's decision.
    is_by_user: bool = False


class _Change(NamedTuple):
    """The edits to a coord file, and the event that tells of them."""

    edits: list[Edit]
    kind: str
    payload: Json
    value: str


class _Target(NamedTuple):
    """The coord file that is being changed, and what is known of its run elsewhere."""

    editor: RunEditor
    blocks: Sequence[Block]
    posted: Sequence[PostedVerdict]

    def blocks_on(self, step: Step) -> list[Block]:
        return [block for block in self.blocks if {key_of(step.id), WHOLE_RUN}.intersection(block.entry.steps)]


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

    def change(target: _Target) -> _Change:
        edits = target.editor.add_piece(piece.name, piece.title, owner, packet, piece.criteria)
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

    def change(target: _Target) -> _Change:
        step = target.editor.piece(name)
        edits = target.editor.set_status(step, status)
        blocks = target.blocks_on(step)
        if blocks and means_passed(status):
            verdict = blocks[0].entry.logged.verdict
            raise RefusedError(f"Step {step.id} cannot pass: a {verdict} verdict blocks it. `coord status` shows it.")
        return _Change(edits, "phase", {"phase": "step", "step": step.id, "summary": status}, status)

    return _apply(project, channel, agent, change, coord_file, workdir, step=name)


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
    if verdict.is_by_user and word != "OVERRIDE":
        raise RallyError("`--by user` goes with OVERRIDE, which is the user's verdict.")
    if word not in BLOCKING and own_word.is_posing_as_user(agent) and not verdict.is_by_user:
        return Refused(f"This is an agent's shell, so the name `user` does not count here. {own_word.ASK_THE_USER}")
    fields = {"Evidence": verdict.evidence, "Impact": verdict.impact, "Requested action": verdict.requested_action}
    data.check_size(fields)
    payload: Json = {label.lower().replace(" ", "_"): value for label, value in fields.items() if value}
    relay = own_word.relay_keys(agent, verdict.is_by_user)
    payload |= relay
    if relay:
        fields = {"By": f"user (relayed by {relay['relayed_by']})"} | fields

    def change(target: _Target) -> _Change:
        step = target.editor.step_for_verdict(verdict.step)
        edits = target.editor.add_verdict(step, verdict.step, agent.name, word, fields, datetime.now(UTC))
        part = step.part_in(verdict.step)
        if not relay:
            _refuse_own_word(agent, word, step.id, _on_part(target.blocks_on(step), part), target.posted)
        about = {"step": step.id, "verdict": word, "owners": " ".join(sorted(step.owner_keys))}
        if part:
            about["part"] = part
        return _Change(edits, "feedback", about | payload, word)

    result = None
    if word not in BLOCKING:
        result = _lift_without_file(
            project, channel, agent, {"step": verdict.step, "verdict": word} | payload, coord_file
        )
    if result is None:
        result = _apply(project, channel, agent, change, coord_file, workdir, step=verdict.step)
    return result if isinstance(result, Refused) else result._replace(is_relayed=bool(relay))


def _on_part(blocks: Sequence[Block], part: str) -> list[Block]:
    return [block for block in blocks if not are_two_parts(block.entry.part, part)]


def _refuse_own_word(
    agent: Agent, word: str, step: str, blocks: Sequence[Block], posted: Sequence[PostedVerdict]
) -> None:
    """By what the channel knows, which an edit to the file cannot change."""
    blocks = [block for block in blocks if key_of(step) in block.entry.steps]
    if word == "RESOLVED" and any(block.entry.logged.verdict == "BLOCKED" for block in blocks):
        raise RefusedError(f"Step {step} is BLOCKED, which RESOLVED does not lift. It needs a PASS or an OVERRIDE.")
    open_ids = {str(EntryId.of(block.entry.key)) for block in blocks}
    owners = {key for one in posted if one.entry in open_ids for key in one.owners.split()} - {USER}
    if word in ("PASS", "OVERRIDE") and agent_key(agent.name.partition(":")[0]) in owners:
        raise RefusedError(
            f"{agent.name} owned {step} when it was blocked, so another agent or the user must lift that."
        )


def _lift_without_file(
    project: Project, channel: Channel, agent: Agent, payload: Json, coord_file: str | None
) -> StepChanged | Refused | None:
    """For a block that only the channel has, of a run whose file or piece is gone. None if that is not the case."""
    posted = channel.summary().verdicts
    if not posted:
        return None
    found = RunSurvey(checkouts_of(project.root)).findings(posted)
    keys = _keys_meant_by(payload["step"])
    usable = [copy for copy in found.copies if _takes_verdict_on(copy, keys)]
    gone = {one.run for one in posted} - {name for copy in usable for name in (copy.path, copy.file.name)}
    if coord_file:
        gone = {run for run in gone if posixpath.basename(run) == Path(coord_file).name}
    elif usable:
        return None
    on_step = [block for block in found.blocks if keys.intersection(block.entry.steps) and block.path in gone]
    if not on_step or any(block.copy for block in on_step):
        return None
    if len({block.path for block in on_step}) > 1:
        raise RallyError("Several runs have such a block. Name one with `--coordination-file`.")
    step = on_step[0].entry.logged.step
    part = " ".join(sorted(words_after(payload["step"], step)))
    if not _on_part(on_step, part):
        return Refused(f"The block is on the part {quote(on_step[0].entry.part)} of {step}. Name that, or all of it.")
    try:
        if "relayed_by" not in payload:
            _refuse_own_word(agent, payload["verdict"], step, _on_part(on_step, part), posted)
    except RefusedError as refusal:
        return Refused(str(refusal))
    about = {"step": step, "run": on_step[0].path, "session_id": agent.session_id}
    if part:
        about["part"] = part
    revision = channel.post(agent, "feedback", payload | about)
    note = "The coord file or the piece is gone, so only the channel has it."
    return StepChanged(revision, None, step or "the run", payload["verdict"], (note,))


def _keys_meant_by(name: str) -> set[str]:
    """With no file to look a step up in, it goes by its words or by the one id in them."""
    keys = {key_of(name)}
    if len(ids_in(name)) == 1:
        keys.add(key_of(ids_in(name)[0]))
    if keys == {"run"}:
        keys.add(WHOLE_RUN)
    return keys


def _takes_verdict_on(copy: RunCopy, keys: set[str]) -> bool:
    """A run with no pieces takes one on anything."""
    ids = [*copy.state.finished_ids, *(piece.id for piece in copy.state.unfinished_pieces)]
    return not ids or any(key_of(one) in keys for one in ids)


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
    make_change: Callable[[_Target], _Change],
    coord_file: str | None,
    workdir: Path | None,
    step: str = "",
) -> StepChanged | Refused:
    project.require(Part.CONFIGURATION)
    checkouts = checkouts_of(project.root)
    # A channel that cannot be written should stop the command before the file changes.
    channel.heartbeat(agent)
    with channel.lock_runs():
        posted = channel.summary().verdicts
        survey = RunSurvey(checkouts)
        named = survey.runs.find(coord_file, workdir or project.root) if coord_file else None
        step_key = key_of(next(iter(ids_in(step)), step))
        file = survey.runs.only(named, step_key)
        if file is None:
            raise RallyError("There is no coord file. Start a run with `coord init TOPIC SCOPE`.")
        checkout, path = checkouts.split(file)
        catalog = Project(survey.run_files.checkout_that_configures(file)).configuration.catalog
        draft = Draft(checkout, path)
        run = survey.runs.copy_at(file)
        blocks = survey.findings(posted, file).blocks
        try:
            change = make_change(_Target(RunEditor(parse(draft.source, catalog, catalog["coord"])), blocks, posted))
        except RefusedError as refusal:
            return Refused(str(refusal))
        draft.apply(change.edits)
        # The file may be in another worktree, and it is that one's `check` that it must pass.
        refused = refusal_of_draft(Project(checkout), path, draft.source.text)
        if refused:
            return refused
        draft.save()

        payload = change.payload | {"coord_file": str(file), "run": run.path, "session_id": agent.session_id}
        notes: list[str] = []
        if change.kind == "feedback":
            state = state_of(draft.source.text, catalog)
            old_ids = set(map(EntryId.of, run.state.log))
            new_ids = [one for one in map(EntryId.of, state.log) if one not in old_ids and one.verdict == change.value]
            payload["entry"] = str(new_ids[0]) if new_ids else ""
        if change.kind == "feedback" and change.value in BLOCKING:
            payload |= _lift_dated_ahead(survey.runs.live(file), key_of(payload["step"]), channel.now())
        if change.kind == "feedback" and change.value not in BLOCKING:
            editor = RunEditor(parse(draft.source, catalog, catalog["coord"]))
            notes = _still_blocked(editor, _on_part(blocks, payload.get("part", "")), run, step_key)
        # Still under the lock, so that the channel has verdicts in the order of the file.
        try:
            revision = channel.post(agent, change.kind, payload)
        except RallyError as error:
            raise RallyError(f"{file.name} was changed, but nothing was posted. {error}") from None
    return StepChanged(revision, file, change.payload["step"] or "the run", change.value, tuple(notes))


def _lift_dated_ahead(copies: Sequence[RunCopy], step_key: str, now: float) -> Json:
    """If the file lost the new block, such an earlier entry would seem to have come after it."""
    times = [lift.time for copy in copies for lift in copy.state.lifts if lift.step == step_key and lift.time > now]
    return {"after": max(times)} if times else {}


def _still_blocked(editor: RunEditor, blocks: Sequence[Block], run: RunCopy, step_key: str) -> list[str]:
    """Where a verdict that was meant to lift a block has not reached."""
    notes = [
        f"build-loop still reads {quote(step)} as blocked, until an entry has exactly that step."
        for step in editor.blocked_only_for_build_loop()
    ]
    for block in blocks:
        if block.copy and step_key in block.entry.steps and block.entry.key not in run.state.log:
            notes.append(f"{block.copy.file} has a block of its own on this step. Log the verdict again to lift that.")
    return list(dict.fromkeys(notes))
