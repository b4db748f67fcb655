"""Moves the memory's old entries to its archives."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from rally_lint.memory.archiving import move_old_entries
from rally_lint.ops.memory.entries import open_memory
from rally_lint.ops.plan import Plan
from rally_lint.project import clock
from rally_lint.project.project import Project


@dataclass(frozen=True, kw_only=True)
class Archived(Plan):
    # How many entries go to each archive.
    counts: Mapping[str, int]


def archive(project: Project, before: date, folder: Path, file: Path | None = None) -> Archived:
    moved = move_old_entries(open_memory(project, folder, file), before, clock.utc_today())
    return Archived(drafts=moved.drafts, counts=moved.counts)
