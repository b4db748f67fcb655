"""Starts a run, or joins the live one on its topic."""

import posixpath
import re
from itertools import count
from pathlib import Path

from rally_lint.channel import data
from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent
from rally_lint.conventions.layout import Layout, default_layout
from rally_lint.coord.checkouts import Checkouts, checkouts_of
from rally_lint.coord.packets import new_packet
from rally_lint.coord.run_edits import new_run
from rally_lint.coord.run_layout import is_live_run
from rally_lint.coord.run_state import archived
from rally_lint.disk.atomic import create_atomically
from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import hosts_by_precedence
from rally_lint.hosts.names import agent_key
from rally_lint.ops.coord_results import Refused, Started
from rally_lint.ops.project import Project
from rally_lint.ops.run import refusal_of_draft
from rally_lint.ops.run_files import writable_path
from rally_lint.ops.run_survey import RunSurvey
from rally_lint.project.clock import utc_today
from rally_lint.results import Part
from rally_lint.text.wording import quote, refuse_tokens

_DATE = r"-\d{4}-\d\d-\d\d"
# Stands for a run's own name in the path that a layout gives.
_NAME = "{name}"


def start_run(
    project: Project, channel: Channel, agent: Agent, topic: str, scope: str, verifier: str | None = None
) -> Started | Refused:
    refuse_tokens(topic, scope, verifier)
    name = re.sub(f"{_DATE}$", "", "-".join(topic.split()))
    if not re.fullmatch(r"\w[\w.-]{0,79}", name) or ".." in name:
        raise RallyError(f"{quote(topic)} cannot be a topic. Use letters, digits and hyphens.")
    today = utc_today().isoformat()
    values = {"TITLE": name.replace("-", " "), "DATE": today, "OWNER": agent.name, "SCOPE": scope}
    text = new_run(values | {"VERIFIER": verifier or _another_tool(agent)})
    forms = _path_forms(project.require(Part.CONFIGURATION).configuration.layout)
    stem = f"{name}-{today}"
    checkouts = checkouts_of(project.root)
    refused = refusal_of_draft(project, _unused_path(checkouts, forms, stem), text)
    if refused:
        return refused
    data.check_size({"scope": scope})

    channel.heartbeat(agent)
    with channel.lock_runs():
        file = _live_file(checkouts, forms, name)
        is_new = False
        if file is None:
            file = project.root / _unused_path(checkouts, forms, stem)
            is_new = create_atomically(writable_path(checkouts, file), text.encode())

    action = "bootstrapped" if is_new else "joined-existing-coord"
    payload = {
        "from": agent.name,
        "topic": name,
        "scope": scope,
        "session_id": agent.session_id,
        "coord_file": str(file),
        "action": action,
    }
    if is_new:
        revision = channel.post(agent, "handoff", payload | {"ownership": new_packet().as_json()}, phase="bootstrap")
    else:
        revision = channel.post(agent, "phase", payload | {"phase": action}, phase=action)
    return Started(revision, file, action)


def _another_tool(agent: Agent) -> str:
    return next(host.tool for host in hosts_by_precedence() if agent_key(host.tool) != agent_key(agent.tool))


def _path_forms(layout: Layout) -> list[str]:
    """Where a new coord file may go: the configured place, and then the usual one, which always has room for a name."""
    forms = (one.path_for("coord", _NAME) for one in (layout, default_layout()))
    return [form for form in forms if form and is_live_run(layout, form.replace(_NAME, "name"))]


def _live_file(checkouts: Checkouts, forms: list[str], name: str) -> Path | None:
    """By topic and not by date, so that a run goes on past midnight."""
    any_day = rf"{re.escape(name)}({_DATE}(-\d+)?)?"
    patterns = [any_day.join(map(re.escape, posixpath.basename(form).split(_NAME))) for form in forms]
    for copy in RunSurvey(checkouts).runs.live():
        if not copy.is_behind and any(re.fullmatch(pattern, copy.file.name, re.IGNORECASE) for pattern in patterns):
            return copy.file
    return None


def _unused_path(checkouts: Checkouts, forms: list[str], stem: str) -> str:
    """One that no worktree has, live or archived."""

    def is_unused(path: str) -> bool:
        files = [checkout / path for checkout in checkouts.all]
        return not any(file.exists() or archived(file).exists() for file in files)

    for form in forms:
        for number in count(1):
            path = form.replace(_NAME, stem if number == 1 else f"{stem}-{number}")
            if is_unused(path):
                return path
            if _NAME not in form:
                break
    raise RallyError("The configuration leaves no place for a new coord file. Give `kinds.coord` a path with a `*`.")
