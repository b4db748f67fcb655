"""What the `memory` commands share."""

from dataclasses import replace
from pathlib import Path

import click

from rally_lint.conventions.protection import guard_of
from rally_lint.errors import RallyError
from rally_lint.memory.files import MemoryFiles, memory_path
from rally_lint.project.project import Project
from rally_lint.text.wording import printable

file_option = click.option(
    "--file", type=click.Path(dir_okay=False, path_type=Path), help="The memory, if not the nearest one."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def open_memory(file: Path | None) -> MemoryFiles:
    project = Project.around(file or Path.cwd())
    path = project.relative(file) if file else memory_path(project, Path.cwd())
    guard = guard_of(path, replace(project.settings, exclude=()))
    if file and (guard is None or guard.kind != "memory"):
        raise RallyError(
            f"{printable(path)} is no memory. Name an AGENT_MEMORY.md, or list the file under `append-only`."
        )
    return MemoryFiles(project, path)
