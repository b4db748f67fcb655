"""Finds out whether rally-lint is set up and working in a project."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.location import given_address
from rally_lint.coord.team_settings import team_settings
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import hosts_with_hooks
from rally_lint.hosts.program import read_program
from rally_lint.ops import hook_notes, merge_driver
from rally_lint.ops.channel import identify, open_channel
from rally_lint.ops.diagnosis import Diagnosis, Result, when
from rally_lint.ops.doctor_hosts import check_host, check_server, is_missing, is_worth_a_line
from rally_lint.ops.hook_notes import LAST_ERROR, Notes
from rally_lint.ops.shared_channel import open_server
from rally_lint.ops.status import Status, status
from rally_lint.project.config import config_table
from rally_lint.project.project import Project
from rally_lint.results import Part

_RECENT_SECONDS = 86400


def diagnose(project: Project, folder: Path | None = None) -> Diagnosis:
    """Every problem that stops `check` is one here. `folder` is where the user is, if that is not the root."""
    broken = {problem.part: problem for problem in project.problems}
    results = [(part.name.lower(), Result("problem", problem.message)) for part, problem in broken.items()]
    checks: dict[str, Callable[[Project], Result]] = {}
    if Part.CONFIGURATION not in broken:
        checks["configuration"] = _configuration
    if Part.BASE not in broken and Part.REPOSITORY not in broken:
        checks["base"] = _base
    checks["channel"] = _channel
    checks["merge driver"] = _driver
    for host in hosts_with_hooks().values():
        if is_worth_a_line(host, project.root):
            checks[host.id] = partial(check_host, host, folder or project.root)
    checks["MCP server"] = check_server
    checks["hook errors"] = _hook_errors
    for name, check in checks.items():
        try:
            results.append((name, check(project)))
        except (RallyError, OSError) as error:
            results.append((name, Result("problem", str(error))))
    return Diagnosis(tuple(results))


def _configuration(project: Project) -> Result:
    name, table = config_table(project.tree.read_optional)
    source = name if table else "the defaults"
    return Result("ok", f"{source}, profile {project.settings.profile}")


def _base(project: Project) -> Result:
    if project.history is None:
        why = project.why_no_history
        return Result("problem", f"history is not checked, because {why}", "Commit the project to git.")
    # It raises an error if git's index is damaged.
    _ = project.listing
    base = project.history.base
    return Result("ok", f"{base.name} ({base.commit[:12]})")


def _channel(project: Project) -> Result:
    channel = open_channel(project.root)
    now = status(project, channel, identify(project.root, channel))
    problems = (*now.out_of_sight, *now.damage, *now.other_problems)
    if channel.location.is_shared:
        return _server(project, now)
    if problems:
        return Result("problem", "; ".join(problems[:3]), "Mend or remove it, or name a channel with RALLY_CHANNEL.")
    folder = Path(channel.location.address)
    nearest = next(one for one in (folder, *folder.parents) if one.exists())
    if not os.access(nearest, os.W_OK):
        remedy = f"Let the agent's sandbox write to {nearest}, as with `--add-dir`, or use the MCP server."
        return Result("problem", f"{folder} cannot be written from here", remedy)
    return Result("ok", f"{channel.location.address} ({channel.location.why})")


def _server(project: Project, now: Status) -> Result:
    problems = (*now.damage, *now.other_problems)
    if problems:
        return Result("problem", "; ".join(problems[:3]), "The manual's page on the shared channel has the set-up.")
    checkouts = checkouts_of(project.root)
    server = open_server(checkouts, given_address(checkouts))
    health = server.health()
    text = f"{server.location.address}, {health.version} ({server.location.why})"
    warnings = [*now.out_of_sight, *health.risks, *server.location.notes]
    if not team_settings(checkouts).is_shared:
        warnings.append("`[coord] shared` is not set, so a clone with no address starts a channel of its own")
    if warnings:
        return Result("note", text, f"Mind that {'; '.join(warnings)}.")
    return Result("ok", text)


def _driver(project: Project) -> Result:
    remedy = "Run `rally-lint install`."
    if not merge_driver.is_named_in(Draft(project.root, merge_driver.ATTRIBUTES_FILE)):
        return Result("note", "not installed", remedy)
    command = project.git.answer("config", merge_driver.SETTING) if project.git else None
    if not command:
        return Result("problem", ".gitattributes names it, but this clone lacks it", remedy)
    file = read_program(command.partition(" memory merge")[0], project.root).file
    if is_missing(file, project.root):
        remedy = "Put it on PATH, or run `rally-lint install --program PATH`."
        return Result("problem", f"`{file}` is not found", remedy)
    return Result("ok", "installed")


def _hook_errors(project: Project) -> Result:
    notes = Notes(str(project.root))
    age = notes.age(LAST_ERROR)
    if age is None or age > _RECENT_SECONDS:
        return Result("ok", "none in the last day")
    remedy = f"The agent was let through. Mend the cause or report it, then delete {hook_notes.FOLDER}/{LAST_ERROR}."
    return Result("problem", f"at {when(age)}, {notes.read(LAST_ERROR)}", remedy)
