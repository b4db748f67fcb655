"""Moves the memory's old entries to its archives."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from rally_lint.conventions.protection import Guard
from rally_lint.errors import RallyError
from rally_lint.memory.archiving import move_old_entries
from rally_lint.ops.memory.entries import open_to_write
from rally_lint.ops.plan import Plan
from rally_lint.project import clock
from rally_lint.project.project import Project
from rally_lint.text.wording import printable


@dataclass(frozen=True, kw_only=True)
class Archived(Plan):
    # How many entries go to each archive.
    counts: Mapping[str, int]


def archive(project: Project, before: date, folder: Path, file: Path | None = None) -> Archived:
    memory = open_to_write(project, folder, file)
    if memory.layout.classify(memory.path).protection is Guard.LOG:
        raise RallyError(
            f"{printable(memory.path)} belongs to another convention. Move its old entries to another file by hand."
        )
    moved = move_old_entries(memory, before, clock.utc_today())
    return Archived(drafts=moved.drafts, counts=moved.counts)
