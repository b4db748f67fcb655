"""Works out every change that installing or uninstalling makes, so that a refusal leaves all files as they were."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import Host, hosts_with_hooks, text_file
from rally_lint.hosts.program import USUAL, Program, read_program
from rally_lint.hosts.setup import setup_of
from rally_lint.memory import last_good
from rally_lint.memory.copy_files import CopyFiles
from rally_lint.ops import merge_driver
from rally_lint.ops.extras import MCP_ADVICE, has_mcp_sdk
from rally_lint.ops.hook_notes import Notes
from rally_lint.ops.installing import guides, hooks, servers
from rally_lint.ops.installing.drafts import FILE_MARK, Drafts, as_remark, is_teams_own, keep_original, original_of
from rally_lint.ops.plan import Plan, apply
from rally_lint.own_files import STATE_FOLDER
from rally_lint.project.project import Project
from rally_lint.results import Part


@dataclass(frozen=True, kw_only=True)
class InstallPlan(Plan):
    # The merge driver's new command: None to leave it, and empty to remove it.
    driver: str | None = None
    # No host stays installed, so the state folder can go too.
    removes_state: bool = False


def install(project: Project, host_ids: Sequence[str] = (), program: str | None = None) -> InstallPlan:
    """With no host named, those that the project shows signs of."""
    project.require(Part.REPOSITORY)
    drafts, notes, driver = Drafts(project.root), [], None
    named = read_program(program, project.root) if program else None
    hosts = [hosts_with_hooks()[host_id] for host_id in host_ids] or _hosts_in_use(project.root)
    for host in hosts:
        notes += _add_host(drafts, host, named)
    guides.lead_to_fallbacks(drafts, hosts)
    programs = [one for host in hosts for one in hooks.installed_programs(drafts, host)]
    if project.git:
        merge_driver.add_attributes(project, drafts[merge_driver.ATTRIBUTES_FILE])
        driver = merge_driver.command_to_set(project.git, named.text if named else None)
    else:
        notes.append("This is no git repository, so there is no merge driver. Run this again once it is.")
    if any(draft.is_changed for draft in drafts.all()):
        notes += _advice(hosts, are_named=bool(host_ids))
    if USUAL in programs and not shutil.which(USUAL.file):
        notes.append("`rally-lint` is not on PATH, so the hooks cannot run. Put it there, or use `--program`.")
    return InstallPlan(drafts=drafts.all(), notes=tuple(dict.fromkeys(notes)), driver=driver)


def _hosts_in_use(root: Path) -> list[Host]:
    def has_any(paths: Sequence[str]) -> bool:
        return any((root / path).exists() for path in paths if path)

    hosts = hosts_with_hooks().values()
    shown = [host for host in hosts if has_any([host.folder, *setup_of(host).signs])]
    if not shown:
        shown = [host for host in hosts if setup_of(host).is_usual]
    return [host for host in hosts if host in shown or has_any(setup_of(host).weak_signs)]


def _add_host(drafts: Drafts, host: Host, named: Program | None) -> list[str]:
    """Gives what the user should be told."""
    notes = hooks.add(drafts, host, named)
    guides.add(drafts[host.guide_file])
    command = drafts[host.command_file]
    if is_teams_own(command):
        notes.append(f"{command.path} is your own, and stays.")
    else:
        command.replace_text(text_file("command.md"))
    place = setup_of(host).server
    program = named or next(iter(hooks.installed_programs(drafts, host)), USUAL)
    try:
        servers.add(drafts[place.file], place, program, is_named=named is not None)
    except RallyError as error:
        # The guard matters more than the server, and does not wait for it.
        notes.append(f"The MCP server was not registered: {as_remark(error)}")
    return notes


def _advice(hosts: Sequence[Host], *, are_named: bool) -> list[str]:
    notes = [setup_of(host).after_install for host in hosts]
    if not has_mcp_sdk():
        notes.append(f"The MCP server cannot start without its extra. {MCP_ADVICE}")
    others = [host.id for host in hosts_with_hooks().values() if host not in hosts]
    if others and not are_named:
        notes.append(f"For another host, name it after `install`: {', '.join(others)}.")
        notes.append("Any other, such as Cline or Roo, gets no hook, so run `rally-lint check` in CI.")
    return list(filter(None, notes))


def uninstall(project: Project, host_ids: Sequence[str] = ()) -> InstallPlan:
    """With no host named, all. A file that a remaining host shares stays."""
    project.require(Part.REPOSITORY)
    known = hosts_with_hooks()
    hosts = [known[host_id] for host_id in host_ids or known]
    drafts, driver = Drafts(project.root, skips_unreadable=True), None
    staying = [host for host in known.values() if host not in hosts and hooks.installed_programs(drafts, host)]
    for host in hosts:
        guides.unlist_fallback(drafts, host)
        _remove_host(drafts, host, staying)
    guides.lead_to_fallbacks(drafts, staying)
    if project.git and not staying:
        attributes = drafts[merge_driver.ATTRIBUTES_FILE]
        merge_driver.remove_attributes(attributes)
        if not merge_driver.is_named_in(attributes) and merge_driver.local_command(project.git):
            driver = ""
    notes = tuple(dict.fromkeys(drafts.skipped))
    return InstallPlan(drafts=drafts.all(), notes=notes, driver=driver, removes_state=not staying)


def _remove_host(drafts: Drafts, host: Host, staying: Sequence[Host]) -> None:
    paths = [path for one in staying for path in (one.command_file, one.guide_file, setup_of(one).server.file)]
    still_used = [drafts[path] for path in paths]
    hooks.remove(drafts, host)
    command = drafts[host.command_file]
    if command not in still_used and FILE_MARK in command.source.text:
        command.replace_bytes(b"")
    if drafts[host.guide_file] not in still_used:
        guides.remove(drafts[host.guide_file])
    place = setup_of(host).server
    if drafts[place.file] not in still_used:
        servers.remove(drafts[place.file], place)


def apply_install(project: Project, plan: InstallPlan) -> tuple[str, ...]:
    """Writes the files, then sets git's configuration. Gives what more the user should be told."""
    changes = plan.changes
    for draft in changes:
        keep_original(draft)
    apply(project, plan)
    for draft in changes:
        if original_of(draft) is None and not draft.data:
            _delete(project.root, draft.path)
    if plan.driver is not None and project.git:
        merge_driver.configure(project.git, plan.driver)
    notes_folder = Notes(str(project.root)).folder
    if plan.removes_state and notes_folder:
        shutil.rmtree(notes_folder, ignore_errors=True)
        state = project.root / STATE_FOLDER
        if last_good.has_more_than_the_files(project) or any(state.glob("*.before-restore")):
            return (f"{STATE_FOLDER}/ and the last good copies stay: they have memory text that your files do not.",)
        for folder in filter(None, (state, CopyFiles(project).folder_in_git)):
            shutil.rmtree(folder, ignore_errors=True)
    return ()


def _delete(root: Path, path: str) -> None:
    """With the folders that this leaves empty. A link stays."""
    if (root / path).is_symlink():
        return
    (root / path).unlink()
    for folder in Path(path).parents[:-1]:
        with suppress(OSError):
            (root / folder).rmdir()
