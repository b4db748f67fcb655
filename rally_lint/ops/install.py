"""Works out every change that installing or uninstalling makes, so that a refusal leaves all files as they were."""

import os
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress

from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.hooks import host_settings, teaching
from rally_lint.hooks.notes import Notes, name_for
from rally_lint.own_files import STATE_FOLDER
from rally_lint.project.project import Project
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit

DRIVER = "merge.rally-memory.driver"
_GUIDES = {"claude": "CLAUDE.md", "codex": "AGENTS.md", "cursor": "AGENTS.md"}
_COMMANDS = {
    "claude": ".claude/commands/agent-rally-point.md",
    "codex": ".agents/skills/agent-rally-point/SKILL.md",
    "cursor": ".cursor/commands/agent-rally-point.md",
}
_OUR_TEXT = lazy(r"rally.lint\S* hook|begin rally-lint|Written by rally-lint")
_MARKDOWN_MARKS = ("<!-- begin rally-lint -->", "<!-- end rally-lint -->")
_ATTRIBUTE_MARKS = ("# begin rally-lint", "# end rally-lint")


def installed_hosts(project: Project) -> list[str]:
    return [
        host
        for host, path in host_settings.FILES.items()
        if "rally" in (text := Draft(project.root, path).source.text)
        and host_settings.commands(host_settings.parsed(path, text))
    ]


class Plan:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.notes = Notes(str(project.root))
        self.remarks: list[str] = []
        self._drafts: dict[str, Draft] = {}
        # The merge driver's new command: None to leave it, and empty to remove it.
        self.driver: str | None = None
        self._is_last = False

    @property
    def changes(self) -> list[Draft]:
        return [draft for draft in self._drafts.values() if draft.is_changed]

    def _draft(self, path: str) -> Draft:
        """CLAUDE.md is often a link to AGENTS.md."""
        if (real := os.path.realpath(self.project.root / path)) not in self._drafts:
            self._drafts[real] = Draft(self.project.root, path)
        return self._drafts[real]

    def install(self, hosts: Sequence[str], program: str | None) -> None:
        for host in hosts:
            draft = self._draft(host_settings.FILES[host])
            settings = host_settings.parsed(draft.path, draft.source.text)
            if (merged := host_settings.with_ours(settings, host, program)) != settings:
                _replace(draft, host_settings.written(merged, draft.source.text))
            _set_block(self._draft(_GUIDES[host]), _MARKDOWN_MARKS, teaching.GUIDE)
            command = self._draft(_COMMANDS[host])
            if command.original is None or teaching.COMMAND_MARK in command.source.text:
                _replace(command, teaching.COMMAND)
            else:
                self.remarks.append(f"{command.path} is your own, and stays.")
        if git := self.project.git:
            if "merge=rally-memory" not in (attributes := self._draft(".gitattributes")).source.text:
                _set_block(attributes, _ATTRIBUTE_MARKS, teaching.ATTRIBUTES)
            wanted, present = (
                f"{program or 'rally-lint'} memory merge %O %A %B",
                git.answer("config", "--local", DRIVER),
            )
            self.driver = wanted if present is None or (program and present != wanted) else None
        else:
            self.remarks.append("This is no git repository, so there is no merge driver. Run this again once it is.")

    def uninstall(self, hosts: Sequence[str]) -> None:
        staying = [host for host in installed_hosts(self.project) if host not in hosts]
        for host in hosts:
            self._remove_hooks(host)
            if teaching.COMMAND_MARK in (command := self._draft(_COMMANDS[host])).source.text:
                command.data = b""
            if all(self._draft(_GUIDES[other]) is not self._draft(_GUIDES[host]) for other in staying):
                _set_block(self._draft(_GUIDES[host]), _MARKDOWN_MARKS, None)
        self._is_last = not staying
        if not staying and (git := self.project.git):
            _set_block(attributes := self._draft(".gitattributes"), _ATTRIBUTE_MARKS, None)
            if "merge=rally-memory" not in attributes.source.text and git.answer("config", "--local", DRIVER):
                self.driver = ""

    def _remove_hooks(self, host: str) -> None:
        draft = self._draft(host_settings.FILES[host])
        settings = host_settings.parsed(draft.path, draft.source.text) if "rally" in draft.source.text else {}
        if (rest := host_settings.without_ours(settings)) == settings:
            return
        earlier = self.notes.read(name_for("original", draft.path))
        if earlier is not None and _essence(host_settings.parsed(draft.path, earlier)) == _essence(rest):
            _replace(draft, earlier)
        elif _essence(rest):
            _replace(draft, host_settings.written(rest, draft.source.text))
        else:
            draft.data = b""

    def carry_out(self) -> None:
        root = self.project.root
        for draft in self.changes:
            # Kept so that uninstalling gives back the same bytes, and not only the same settings.
            before, note = Draft(root, draft.path, draft.original or b"").source.text, name_for("original", draft.path)
            if draft.original is not None and not _OUR_TEXT.search(before):
                self.notes.write(note, before)
            draft.save()
            if not draft.data and self.notes.read(note) is None and not (root / draft.path).is_symlink():
                (root / draft.path).unlink()
                for folder in list((root / draft.path).relative_to(root).parents)[:-1]:
                    with suppress(OSError):
                        (root / folder).rmdir()
        if self.driver is not None and self.project.git:
            change = (DRIVER, self.driver) if self.driver else ("--remove-section", DRIVER.rpartition(".")[0])
            if self.project.git.answer("config", "--local", *change) is None:
                raise RallyError("The files are done, but git would not change its configuration. Run this again.")
        if self._is_last and self.notes.folder:
            shutil.rmtree(self.notes.folder, ignore_errors=True)
            self._remove_state()

    def _remove_state(self) -> None:
        """Unless it has text that exists nowhere else."""
        from rally_lint.memory import last_good

        state = self.project.root / STATE_FOLDER
        if last_good.has_more_than_the_files(self.project) or any(state.glob("*.before-restore")):
            self.remarks.append(f"{STATE_FOLDER}/ stays: it has memory text that your files do not.")
        else:
            shutil.rmtree(state, ignore_errors=True)


def _essence(settings: host_settings.Json) -> host_settings.Json:
    return {key: value for key, value in settings.items() if (key, value) not in (("hooks", {}), ("version", 1))}


def _replace(draft: Draft, text: str) -> None:
    if text != draft.source.text:
        draft.apply([Edit(Span(0, len(draft.source.text)), text)])


def _set_block(draft: Draft, marks: tuple[str, str], body: str | None) -> None:
    """A block brings one line break before it, and takes that away with it."""
    text, (begin, end) = draft.source.text, marks
    found = re.search(rf"(?ms)^{re.escape(begin)}$.*?^{re.escape(end)}$\n?", text)
    if text.count(begin) != bool(found) or text.count(end) != bool(found):
        raise RallyError(f"{draft.path} must have `{begin}` and `{end}` once each, or neither. Nothing was changed.")
    block = f"{begin}\n{body}{end}\n"
    if found and body is None:
        is_spare = found.start() and (found.end() == len(text) or text[: found.start()].endswith("\n\n"))
        draft.apply([Edit(Span(found.start() - bool(is_spare), found.end()), "")])
    elif found and found[0].strip() != block.strip():
        draft.apply([Edit(Span(*found.span()), block)])
    elif body and not found:
        draft.apply([Edit(Span(len(text), len(text)), "\n" * bool(text) + block)])
