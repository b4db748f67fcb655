"""Finds out whether rally-lint is set up and working in a project."""

import os
import shlex
import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.hooks import host_settings
from rally_lint.hooks.notes import Notes
from rally_lint.ops.channel import identify, open_channel
from rally_lint.ops.install import DRIVER
from rally_lint.ops.status import status
from rally_lint.project.base import choose_base
from rally_lint.project.config import config_table
from rally_lint.project.project import Project
from rally_lint.results import Part

_RECENT_SECONDS = 86400
_FIRST_RUN = {
    "claude": "Start a new session, and trust the folder.",
    "codex": "Trust the project, and the hook in `/hooks`.",
    "cursor": "Start a new chat.",
}


class Result(NamedTuple):
    state: str  # ok, note or problem
    text: str
    remedy: str = ""


def examine(project: Project) -> Iterator[tuple[str, Result]]:
    checks: dict[str, Callable[[Project], Result]] = {
        "configuration": _configuration,
        "base": _base,
        "channel": _channel,
        "merge driver": _driver,
        **{host: partial(_host, host) for host in host_settings.FILES},
        "hook errors": _trouble,
    }
    for name, check in checks.items():
        try:
            yield name, check(project)
        except (RallyError, OSError) as error:
            yield name, Result("problem", str(error))


def _when(age: float) -> str:
    return f"{data.iso(time.time() - age)[:19].replace('T', ' ')} UTC"


def _configuration(project: Project) -> Result:
    project.require(Part.CONFIGURATION)
    name, table = config_table(project.tree.read_optional)
    return Result("ok", f"{name if table else 'the defaults'}, profile {project.settings.profile}")


def _base(project: Project) -> Result:
    base = choose_base(project.git, None)
    if isinstance(base, str):
        return Result("problem", f"history is not checked, because {base}", "Commit the project to git.")
    return Result("ok", f"{base.name} ({base.commit[:12]})")


def _channel(project: Project) -> Result:
    channel = open_channel(project.root)
    if problems := status(project, channel, identify(project.root, channel)).problems:
        return Result("problem", "; ".join(problems[:3]), "Mend or remove it, or name a channel with RALLY_CHANNEL.")
    return Result("ok", f"{channel.location.address} ({channel.location.why})")


def _driver(project: Project) -> Result:
    is_wanted = "merge=rally-memory" in Draft(project.root, ".gitattributes").source.text
    if is_wanted and project.git and project.git.answer("config", DRIVER):
        return Result("ok", "installed")
    text = ".gitattributes names it, but this clone lacks it" if is_wanted else "not installed"
    return Result("problem" if is_wanted else "note", text, "Run `rally-lint install`.")


def _host(host: str, project: Project) -> Result:
    path, install = host_settings.FILES[host], f"Run `rally-lint install {host}`."
    settings = host_settings.parsed(path, Draft(project.root, path).source.text)
    commands, age = host_settings.commands(settings), Notes(str(project.root)).age(f"fired-{host}")
    fired = "has not fired" if age is None else f"last fired at {_when(age)}"
    if not commands:
        return Result("note", f"no hook in {path}" + f"; {fired}" * (age is not None), install)
    if missing := host_settings.missing_events(settings, host):
        return Result("problem", f"no hook for {', '.join(missing)}", install)
    if settings.get("disableAllHooks"):
        return Result("problem", "hooks are switched off", f"Remove `disableAllHooks` from {path}.")
    for command in commands.values():
        program = shlex.split(command)[0].replace("$CLAUDE_PROJECT_DIR", ".")
        if not shutil.which(project.root / program if os.path.dirname(program) else program):
            remedy = "Put it on PATH, or run `rally-lint install --program PATH`."
            return Result("problem", f"`{program}` is not found, so the hook lets everything through", remedy)
    return (
        Result("note", f"installed; {fired}", _FIRST_RUN[host]) if age is None else Result("ok", f"installed; {fired}")
    )


def _trouble(project: Project) -> Result:
    notes = Notes(str(project.root))
    if (age := notes.age("trouble")) is None or age > _RECENT_SECONDS:
        return Result("ok", "none in the last day")
    remedy = "The agent was let through. Mend the cause or report it, then delete .rally-lint/hooks/trouble."
    return Result("problem", f"at {_when(age)}, {notes.read('trouble')}", remedy)
