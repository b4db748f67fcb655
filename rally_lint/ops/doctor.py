"""Finds out whether rally-lint is set up and working in a project."""

import os
import shlex
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.location import given_address
from rally_lint.coord.team_settings import team_settings
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.hosts import settings_file
from rally_lint.hosts.catalog import Host, hosts_with_hooks
from rally_lint.ops import hook_notes, merge_driver
from rally_lint.ops.channel import identify, open_channel
from rally_lint.ops.hook_notes import LAST_ERROR, Notes
from rally_lint.ops.shared_channel import open_server
from rally_lint.ops.status import Status, status
from rally_lint.project.config import config_table
from rally_lint.project.project import Project
from rally_lint.results import Part

_RECENT_SECONDS = 86400


class Result(NamedTuple):
    state: Literal["ok", "note", "problem"]
    text: str
    remedy: str = ""


@dataclass(frozen=True)
class Diagnosis:
    # Each with the name of what was looked at. One that could not be checked is a problem.
    results: tuple[tuple[str, Result], ...]

    @property
    def has_problem(self) -> bool:
        return any(result.state == "problem" for _, result in self.results)


def diagnose(project: Project) -> Diagnosis:
    """Every problem that stops `check` is one here."""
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
        checks[host.id] = partial(_host, host)
    checks["hook errors"] = _hook_errors
    for name, check in checks.items():
        try:
            results.append((name, check(project)))
        except (RallyError, OSError) as error:
            results.append((name, Result("problem", str(error))))
    return Diagnosis(tuple(results))


def _when(age: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(time.time() - age))


def _configuration(project: Project) -> Result:
    name, table = config_table(project.tree.read_optional)
    source = name if table else "the defaults"
    return Result("ok", f"{source}, profile {project.settings.profile}")


def _base(project: Project) -> Result:
    if project.history is None:
        why = project.why_no_history
        return Result("problem", f"history is not checked, because {why}", "Commit the project to git.")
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
    if project.git and project.git.answer("config", merge_driver.SETTING):
        return Result("ok", "installed")
    return Result("problem", ".gitattributes names it, but this clone lacks it", remedy)


def _host(host: Host, project: Project) -> Result:
    path, install = host.settings_file, f"Run `rally-lint install {host.id}`."
    settings = settings_file.parsed(path, Draft(project.root, path).source.text)
    commands = settings_file.our_commands(settings)
    age = Notes(str(project.root)).age(f"fired-{host.id}")
    if not commands:
        text = f"no hook in {path}"
        if age is not None:
            text += f"; last fired at {_when(age)}"
        return Result("note", text, install)
    missing = settings_file.missing_events(settings, host)
    if missing:
        return Result("problem", f"no hook for {', '.join(missing)}", install)
    if host.off_switch and settings.get(host.off_switch):
        return Result("problem", "hooks are switched off", f"Remove `{host.off_switch}` from {path}.")
    for command in commands.values():
        program = _program_of(command, host)
        if not shutil.which(project.root / program if os.path.dirname(program) else program):
            remedy = "Put it on PATH, or run `rally-lint install --program PATH`."
            return Result("problem", f"`{program}` is not found, so the hook lets everything through", remedy)
    if age is None:
        return Result("note", "installed; has not fired", host.advice.get("first_run", ""))
    return Result("ok", f"installed; last fired at {_when(age)}")


def _program_of(command: str, host: Host) -> str:
    """A name on PATH, or a path from the project's root."""
    try:
        program = shlex.split(command)[0]
    except ValueError as error:
        raise RallyError(f"the hook's command in {host.settings_file} cannot run ({error})") from None
    if host.project_folder_variable:
        program = program.replace(f"${host.project_folder_variable}", ".")
    return program


def _hook_errors(project: Project) -> Result:
    notes = Notes(str(project.root))
    age = notes.age(LAST_ERROR)
    if age is None or age > _RECENT_SECONDS:
        return Result("ok", "none in the last day")
    remedy = f"The agent was let through. Mend the cause or report it, then delete {hook_notes.FOLDER}/{LAST_ERROR}."
    return Result("problem", f"at {_when(age)}, {notes.read(LAST_ERROR)}", remedy)
