"""What the `memory` commands share."""

from pathlib import Path

import click

from rally_lint.errors import RallyError
from rally_lint.memory.files import MemoryFiles, memory_path
from rally_lint.ops.project import open_project
from rally_lint.results import Part
from rally_lint.text.wording import printable

file_option = click.option(
    "--file", type=click.Path(dir_okay=False, path_type=Path), help="The memory, if not the nearest one."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def open_memory(file: Path | None) -> MemoryFiles:
    project = open_project(file or Path.cwd()).require(Part.REPOSITORY, Part.CONFIGURATION)
    path = project.relative(file) if file else memory_path(project, Path.cwd())
    guard = project.settings.layout.protection_unless_excluded(path)
    if file and (guard is None or guard.kind != "memory"):
        raise RallyError(
            f"{printable(path)} is no memory. Name an AGENT_MEMORY.md, or list the file under `append-only`."
        )
    return MemoryFiles(project, path)
