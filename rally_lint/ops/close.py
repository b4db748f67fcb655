"""Ends a run."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rally_lint.channel import data
from rally_lint.channel.interface import Channel
from rally_lint.channel.lease import LeaseChange
from rally_lint.channel.tally import CLOSED_PATHS, OTHERS_BLOCKED
from rally_lint.channel.types import Agent, PostedVerdict
from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.own_word import is_the_user
from rally_lint.coord.run_state import ARCHIVE_FOLDER, EntryId, RunCopy, archived
from rally_lint.disk.windows import when_free
from rally_lint.ops.coord_results import Closed, CloseRefused, Refused
from rally_lint.ops.run_files import SavedRunFiles, writable_path
from rally_lint.ops.run_survey import RunSurvey
from rally_lint.ops.status import Rooted, Status, status

# build-loop's note of which coord file is the live one.
_POINTER = "active.json"


def close(
    project: Rooted, channel: Channel, agent: Agent, *, coord_file: str | None = None, workdir: Path | None = None
) -> Closed | CloseRefused | Refused:
    """Archives the coord file and the events, and gives up the agent's lease and presence."""
    checkouts = checkouts_of(project.root)
    SavedRunFiles(checkouts).require_configuration()
    target = None
    scope: data.Json = {}
    channel.heartbeat(agent)
    with channel.lock_runs():
        survey = RunSurvey(checkouts)
        runs = survey.runs
        named = runs.find(coord_file, workdir or project.root) if coord_file else None
        file = runs.only(named)
        now = status(project, channel, agent, coord_file=coord_file, workdir=workdir)
        why = _why_it_stays_open(now, agent)
        if why:
            return CloseRefused(f"The run {why}, so it stays open. See `coord status`.", now.state, now.required_action)
        lease = now.lease
        if file and lease and lease.is_valid and not lease.is_held_by(agent) and not is_the_user(agent):
            return Refused(f"Only the lead or the user closes a run, and the lead is {lease}.")
        if file:
            target = archived(file)
            if target.exists() or file.parent.name == ARCHIVE_FOLDER:
                return Refused(f"{file.name} is already in {ARCHIVE_FOLDER}/. Rename one of the two.")
            scope = _scope(survey, runs.copy_at(file), channel.summary().verdicts)
            target.parent.mkdir(exist_ok=True)
            destination = writable_path(checkouts, target)
            when_free(file, lambda: os.rename(file, destination))
            _remove_pointer_to(file)

    # An agent that does not lead is refused this, which changes nothing.
    channel.change_lease(agent, LeaseChange("relinquish"))
    payload: data.Json = {
        "phase": "run-closeout",
        "session_id": agent.session_id,
        "coord_file": str(target) if target else None,
        "outcomes": [],
    }
    revision = channel.post(agent, "phase", payload | scope)
    rotated = channel.archive_events()
    channel.leave(agent)
    return Closed(revision, target, rotated)


def _scope(survey: RunSurvey, run: RunCopy, posted: Sequence[PostedVerdict]) -> data.Json:
    """Which posted verdicts end with the run. Empty if they are those under its file's name, and those under none."""
    live_paths = {copy.path for copy in survey.runs.all_copies()}
    entry_ids = {str(EntryId.of(key)) for key in run.state.log}
    former_paths = sorted({one.run for one in posted if one.entry in entry_ids} - live_paths)
    # Another run's file may have the same name, and build-loop's verdicts name no run.
    if survey.findings(posted).blocks:
        return {CLOSED_PATHS: [run.path, run.file.name, *former_paths], OTHERS_BLOCKED: True}
    return {CLOSED_PATHS: former_paths} if former_paths else {}


def _why_it_stays_open(now: Status, agent: Agent) -> str | None:
    if now.state == "blocked":
        return "is blocked"
    if any(run.state.problem or run.state.doubts for run in now.runs):
        return "has a coord file that cannot be read"
    # The damage is still reported afterwards, so the user may go on.
    if now.damage and not is_the_user(agent):
        return "may have a block that cannot be read"
    return None


def _remove_pointer_to(file: Path) -> None:
    pointer = file.parent / _POINTER
    with suppress(OSError):
        content = data.parsed(pointer.read_bytes()) or {}
        if os.path.basename(str(content.get("coord_file"))) == file.name:
            pointer.unlink()
