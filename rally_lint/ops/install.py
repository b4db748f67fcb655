"""Works out every change that installing or uninstalling makes, so that a refusal leaves all files as they were."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rally_lint.hosts import settings_file
from rally_lint.hosts.catalog import Host, hosts_with_hooks, text_file
from rally_lint.memory import last_good
from rally_lint.memory.copy_files import CopyFiles
from rally_lint.ops import merge_driver
from rally_lint.ops.hook_notes import Notes, name_for
from rally_lint.ops.marked_blocks import remove_block, set_block
from rally_lint.ops.plan import Draft, Plan, apply
from rally_lint.own_files import STATE_FOLDER
from rally_lint.project.project import Project
from rally_lint.results import Part
from rally_lint.text.patterns import lazy

_GUIDE_MARKS = ("<!-- begin rally-lint -->", "<!-- end rally-lint -->")
# A command file without this line is the team's own.
_COMMAND_MARK = "Written by rally-lint install."
_OUR_TEXT = lazy(r"rally.lint\S* hook|begin rally-lint|Written by rally-lint")


@dataclass(frozen=True, kw_only=True)
class InstallPlan(Plan):
    # The merge driver's new command: None to leave it, and empty to remove it.
    driver: str | None = None
    # No host stays installed, so the state folder can go too.
    removes_state: bool = False


class _Drafts:
    """One draft for each real file, since one host's guide is often a link to another's."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.by_real_path: dict[str, Draft] = {}

    def __getitem__(self, path: str) -> Draft:
        real = os.path.realpath(self._root / path)
        if real not in self.by_real_path:
            self.by_real_path[real] = Draft(self._root, path)
        return self.by_real_path[real]


def install(project: Project, host_ids: Sequence[str] = (), program: str | None = None) -> InstallPlan:
    """With no host named: each that has a folder in the project, or else all."""
    project.require(Part.REPOSITORY)
    hosts = [hosts_with_hooks()[host_id] for host_id in host_ids]
    if not hosts:
        hosts = _hosts_in_use(project)
    drafts, notes, driver = _Drafts(project.root), [], None
    for host in hosts:
        _add_hooks(drafts[host.settings_file], host, program)
        set_block(drafts[host.guide_file], _GUIDE_MARKS, text_file("guide.md"))
        command = drafts[host.command_file]
        if command.original is None or _COMMAND_MARK in command.source.text:
            command.replace_text(text_file("command.md"))
        else:
            notes.append(f"{command.path} is your own, and stays.")
    if project.git:
        merge_driver.add_attributes(project, drafts[merge_driver.ATTRIBUTES_FILE])
        driver = merge_driver.command_to_set(project.git, program)
    else:
        notes.append("This is no git repository, so there is no merge driver. Run this again once it is.")
    if any(draft.is_changed for draft in drafts.by_real_path.values()):
        notes += [host.advice["after_install"] for host in hosts if "after_install" in host.advice]
    if not program and not shutil.which("rally-lint"):
        notes.append("`rally-lint` is not on PATH, so the hooks cannot run. Put it there, or use `--program`.")
    return InstallPlan(drafts=tuple(drafts.by_real_path.values()), notes=tuple(notes), driver=driver)


def uninstall(project: Project, host_ids: Sequence[str] = ()) -> InstallPlan:
    """With no host named, all."""
    project.require(Part.REPOSITORY)
    known = hosts_with_hooks()
    if not host_ids:
        host_ids = list(known)
    hosts = [known[host_id] for host_id in host_ids]
    drafts, driver = _Drafts(project.root), None
    staying = [host for host in known.values() if host not in hosts and _is_installed(project, host)]
    for host in hosts:
        _remove_hooks(drafts[host.settings_file], host)
        command = drafts[host.command_file]
        if _COMMAND_MARK in command.source.text:
            command.data = b""
        guide = drafts[host.guide_file]
        if all(drafts[other.guide_file] is not guide for other in staying):
            remove_block(guide, _GUIDE_MARKS)
    if project.git and not staying:
        attributes = drafts[merge_driver.ATTRIBUTES_FILE]
        merge_driver.remove_attributes(attributes)
        if not merge_driver.is_named_in(attributes) and merge_driver.local_command(project.git):
            driver = ""
    return InstallPlan(drafts=tuple(drafts.by_real_path.values()), driver=driver, removes_state=not staying)


def apply_install(project: Project, plan: InstallPlan) -> tuple[str, ...]:
    """Writes the files, then sets git's configuration. Gives what more the user should be told."""
    notes = Notes(str(project.root))
    changes = plan.changes
    for draft in changes:
        _keep_original(notes, draft)
    apply(project, plan)
    for draft in changes:
        is_our_file = notes.read(_original_note(draft)) is None
        if is_our_file and not draft.data:
            _delete(project.root, draft.path)
    if plan.driver is not None and project.git:
        merge_driver.configure(project.git, plan.driver)
    if plan.removes_state and notes.folder:
        shutil.rmtree(notes.folder, ignore_errors=True)
        state = project.root / STATE_FOLDER
        if last_good.has_more_than_the_files(project) or any(state.glob("*.before-restore")):
            return (f"{STATE_FOLDER}/ and the last good copies stay: they have memory text that your files do not.",)
        for folder in filter(None, (state, CopyFiles(project).folder_in_git)):
            shutil.rmtree(folder, ignore_errors=True)
    return ()


def _hosts_in_use(project: Project) -> list[Host]:
    hosts = list(hosts_with_hooks().values())
    with_folder = [host for host in hosts if (project.root / host.folder).is_dir()]
    return with_folder if with_folder else hosts


def _our_settings(draft: Draft) -> settings_file.Json:
    """A file that does not mention us need not even parse."""
    if "rally" not in draft.source.text:
        return {}
    return settings_file.parsed(draft.path, draft.source.text)


def _is_installed(project: Project, host: Host) -> bool:
    return bool(settings_file.our_commands(_our_settings(Draft(project.root, host.settings_file))))


def _add_hooks(draft: Draft, host: Host, program: str | None) -> None:
    settings = settings_file.parsed(draft.path, draft.source.text)
    merged = settings_file.with_ours(settings, host, program)
    if merged != settings:
        draft.replace_text(settings_file.written(merged, draft.source.text))


def _remove_hooks(draft: Draft, host: Host) -> None:
    settings = _our_settings(draft)
    rest = settings_file.without_ours(settings)
    if rest == settings:
        return
    teams_own = settings_file.teams_own(rest, host)
    original = Notes(str(draft.root)).read(_original_note(draft))
    if original is not None and settings_file.teams_own(settings_file.parsed(draft.path, original), host) == teams_own:
        draft.replace_text(original)
    elif teams_own:
        draft.replace_text(settings_file.written(rest, draft.source.text))
    else:
        draft.data = b""


def _original_note(draft: Draft) -> str:
    return name_for("original", draft.path)


def _keep_original(notes: Notes, draft: Draft) -> None:
    """So that uninstalling gives back the same bytes, and not only the same settings."""
    if draft.original is None:
        return
    text = Draft(draft.root, draft.path, draft.original).source.text
    if not _OUR_TEXT.search(text):
        notes.write(_original_note(draft), text)


def _delete(root: Path, path: str) -> None:
    """With the folders that this leaves empty. A link stays."""
    if (root / path).is_symlink():
        return
    (root / path).unlink()
    for folder in Path(path).parents[:-1]:
        with suppress(OSError):
            (root / folder).rmdir()
