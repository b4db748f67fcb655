"""Tells git to merge memories with `rally-lint memory merge`."""

import json
import re

from rally_lint.conventions.protection import Guard
from rally_lint.disk.editing import Draft
from rally_lint.disk.git import Git
from rally_lint.errors import RallyError
from rally_lint.memory.logs import guarded_logs
from rally_lint.ops.marked_blocks import remove_block, set_block
from rally_lint.project.project import Project

ATTRIBUTES_FILE = ".gitattributes"
_DRIVER = "rally-memory"
_ATTRIBUTE = f"merge={_DRIVER}"
_SECTION = f"merge.{_DRIVER}"
SETTING = f"{_SECTION}.driver"
_MARKS = ("# begin rally-lint", "# end rally-lint")


def is_named_in(attributes: Draft) -> bool:
    return _ATTRIBUTE in attributes.source.text


def add_attributes(project: Project, attributes: Draft) -> None:
    """Lines that the team wrote itself are left to it."""
    if is_named_in(attributes) and _MARKS[0] not in attributes.source.text:
        return
    present = [line for line in _block_lines(attributes.source.text) if line]
    wanted = [f"{pattern} {_ATTRIBUTE}" for pattern in (*_usual_patterns(project), *_configured_patterns(project))]
    set_block(attributes, _MARKS, "".join(f"{line}\n" for line in dict.fromkeys([*present, *wanted])))


def remove_attributes(attributes: Draft) -> None:
    remove_block(attributes, _MARKS)


def _block_lines(text: str) -> list[str]:
    return text.partition(_MARKS[0])[2].partition(_MARKS[1])[0].split("\n")


def _usual_patterns(project: Project) -> list[str]:
    entries = [entry for convention in project.settings.layout.conventions for entry in convention["files"]]
    paths = [
        entry["path"]
        for guard in (Guard.MEMORY, Guard.DATED_ENTRIES, Guard.ARCHIVE)
        for entry in entries
        if entry.get("protection") == guard.value
    ]
    # A name that counts in any folder covers the same name in a particular one.
    needed = [path for path in paths if not any(path.endswith(f"/{other}") for other in paths)]
    return [path if path.startswith("/") else f"**/{path}" for path in needed]


def _configured_patterns(project: Project) -> list[str]:
    """Each file is named, since git's patterns differ from the configuration's."""
    layout = project.layout
    logs = [path for path in guarded_logs(project) if not _has_own_driver(project, path)]
    patterns = []
    for path in (*filter(layout.is_configured, layout.files_of_kind("memory")), *logs):
        pattern = "/" + re.sub(r"[*?[\\]", r"\\\g<0>", path)
        if re.search(r"\s", pattern):
            pattern = json.dumps(pattern, ensure_ascii=False)
        patterns.append(pattern)
    return patterns


def _has_own_driver(project: Project, path: str) -> bool:
    """Some conventions set one for their logs, such as `union`, and it works in clones that lack ours."""
    answer = project.git.answer("check-attr", "merge", "--", path) if project.git else None
    return answer is not None and answer.rpartition(": ")[2] not in ("unspecified", _DRIVER)


def local_command(git: Git) -> str | None:
    return git.answer("config", "--local", SETTING)


def command_to_set(git: Git, program: str | None) -> str | None:
    """None if the present one stays, as it does unless another program is named."""
    wanted = f"{program or 'rally-lint'} memory merge %O %A %B"
    present = local_command(git)
    if present is None or (program and present != wanted):
        return wanted
    return None


def configure(git: Git, command: str) -> None:
    """An empty command removes the driver."""
    change = (SETTING, command) if command else ("--remove-section", _SECTION)
    if git.answer("config", "--local", *change) is None:
        raise RallyError("The files are done, but git would not change its configuration. Run this again.")
