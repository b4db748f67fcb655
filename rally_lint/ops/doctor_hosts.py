"""Finds out whether a host's hooks work. It says ok only for hooks that have fired as they now stand."""

import os
import re
import shutil
import time
from pathlib import Path
from typing import Any

from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.hosts import settings_file
from rally_lint.hosts.catalog import Host, hosts_with_hooks
from rally_lint.hosts.program import Program
from rally_lint.hosts.settings_file import Json
from rally_lint.hosts.setup import setup_of
from rally_lint.ops.diagnosis import Result, when
from rally_lint.ops.extras import MCP_ADVICE, has_mcp_sdk
from rally_lint.ops.hook_notes import Notes, firing_note
from rally_lint.ops.installing import guides, hooks, servers
from rally_lint.ops.installing.drafts import Drafts, settings_if_ours
from rally_lint.project.project import Project


def is_worth_a_line(host: Host, root: Path) -> bool:
    """A host that nobody here seems to use is left out."""
    setup, notes = setup_of(host), Notes(str(root))
    paths = filter(None, (host.settings_file, host.folder, *setup.signs))
    has_fired = any(notes.age(firing_note(host.id, is_guard=one)) is not None for one in (True, False))
    return setup.is_usual or has_fired or any((root / path).exists() for path in paths)


def check_host(host: Host, folder: Path, project: Project) -> Result:
    """`folder` is where the user is, and so where the host would start."""
    drafts, notes = Drafts(project.root), Notes(str(project.root))
    guarded = notes.age(firing_note(host.id, is_guard=True))
    ages = [age for age in (guarded, notes.age(firing_note(host.id, is_guard=False))) if age is not None]
    fired = f"last fired at {when(min(ages))}" if ages else "has not fired"
    programs = hooks.installed_programs(drafts, host)
    if not programs:
        text = f"no hook in {host.settings_file}"
        return Result("note", f"{text}; {fired}" if ages else text, _install(host))
    setup = setup_of(host)
    settings = {} if setup.script else settings_if_ours(drafts[host.settings_file])
    problem = _switched_off(project.root, host) or _broken(drafts, host, settings, programs)
    if problem:
        return problem
    doubt = _gap(drafts, host, settings, folder)
    if doubt:
        return Result("note", f"installed; {fired}; {doubt.text}", doubt.remedy)
    if not ages:
        return Result("note", "installed; has not fired", setup.first_run)
    # This is measured last, so a firing in the same tick of the clock counts as the later.
    unchanged_for = time.time() - (project.root / host.settings_file).stat().st_mtime
    if min(ages) > unchanged_for:
        return Result("note", f"installed; {fired}, before {host.settings_file} changed", setup.first_run)
    # Then the firing of one handler says nothing of another.
    are_separate = setup.trusts_each_hook or len(set(programs)) > 1
    if are_separate and (guarded is None or guarded > unchanged_for):
        return Result("note", f"installed; {fired}, but not yet before a write or a command", setup.first_run)
    return Result("ok", f"installed; {fired}")


def _install(host: Host) -> str:
    return f"Run `rally-lint install {host.id}`."


def _switched_off(root: Path, host: Host) -> Result | None:
    switch = setup_of(host).off_switch
    if switch is None:
        return None
    for path in switch.files:
        value = _setting(root / os.path.expanduser(path), switch.key)
        if value == switch.value:
            return Result("problem", "hooks are switched off", f"Remove `{switch.key}` from {path}.")
        if value is not None:
            break
    return None


def _setting(file: Path, dotted_key: str) -> Any:
    """The file may be a link to anywhere. One that does not mention the key need not parse."""
    keys = dotted_key.split(".")
    content = file.read_bytes() if file.is_file() else b""
    if not all(key.encode() in content for key in keys):
        return None
    value: Any = servers.any_settings_in(Draft(file.parent, str(file), content))
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _broken(drafts: Drafts, host: Host, settings: Json, programs: list[Program]) -> Result | None:
    missing = settings_file.missing_events(settings, host) if settings else []
    needed = [name for name in missing if not host.events[name].get("is_optional")]
    if needed:
        return Result("problem", f"no hook for {', '.join(needed)}", _install(host))
    guards = settings_file.guards(settings, host)
    if guards and all(guard.get("async") or guard.get("asyncRewake") for guard in guards):
        remedy = f"Remove `async` and `asyncRewake` from it in {host.settings_file}."
        return Result("problem", "the hook before a tool runs in the background, and so can deny nothing", remedy)
    for command in settings_file.our_commands(settings).values():
        if re.match(r"[A-Za-z]:\\", command) and not setup_of(host).uses_powershell:
            return Result("problem", f"a shell drops the backslashes of `{command}`", _install(host))
    for program in programs:
        file = _file_of(program, host)
        if is_missing(file, drafts.root):
            remedy = "Put it on PATH, or run `rally-lint install --program PATH`."
            return Result("problem", f"`{file}` is not found, so the hook lets everything through", remedy)
    hidden = guides.hidden_file(drafts, host)
    if hidden:
        return Result("problem", f"our {host.guide_file} keeps {host.title} from reading {hidden}", _install(host))
    return None


def is_missing(file: str, root: Path) -> bool:
    """Of a program that is a name on PATH, or a path from the root. An empty one is not known to be."""
    file = os.path.expanduser(file)
    return bool(file) and not shutil.which(root / file if os.path.dirname(file) else file)


def _file_of(program: Program, host: Host) -> str:
    """Empty if only the host's shell can tell."""
    if program.file:
        return program.file
    first = program.rest.replace('"', "").partition(" ")[0]
    from_root = re.fullmatch(rf"\$\{{?{host.project_folder_variable}\}}?(/[^$]*)", first)
    return f".{from_root[1]}" if from_root else ""


def _gap(drafts: Drafts, host: Host, settings: Json, folder: Path) -> Result | None:
    """Something that the hooks miss, although they run."""
    if not settings:
        return None
    setup = setup_of(host)
    is_in_subfolder = folder.resolve() != drafts.root
    if is_in_subfolder and setup.reads_settings_only_in_root:
        if not setup.personal_settings:
            return Result("note", "a session that starts in this folder has no hooks", setup.first_run)
        if not settings_file.our_commands(settings_if_ours(drafts.or_stand_in(setup.personal_settings))):
            return Result("note", "a session that starts in this folder has no hooks", _install(host))
    if settings_file.with_ours(settings, host, None, drafts.root) != settings:
        return Result("note", "the hooks are those of an earlier version", _install(host))
    if all(guard.get("if") for guard in settings_file.guards(settings, host)):
        return Result("note", "only some calls are guarded", f"Remove `if` from the hook in {host.settings_file}.")
    tools = settings_file.unmatched_tools(settings, host)
    if tools:
        return Result("note", f"not guarded: {', '.join(tools)}", f"Widen the `matcher` in {host.settings_file}.")
    return None


def check_server(project: Project) -> Result:
    drafts = Drafts(project.root)
    registered = []
    for host in hosts_with_hooks().values():
        place = setup_of(host).server
        try:
            if hooks.installed_programs(drafts, host) and servers.is_registered(drafts[place.file], place):
                registered.append(host.id)
        except RallyError as error:
            return Result("note", str(error))
    if not registered:
        return Result("note", "not registered", "Run `rally-lint install`.")
    text = f"registered for {', '.join(registered)}"
    if not has_mcp_sdk():
        return Result("note", f"{text}, but it cannot start without its extra", MCP_ADVICE)
    return Result("note", f"{text}; each host shows whether it starts")
