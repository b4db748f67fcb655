"""Lists what the memory has lost in its whole history."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rally_lint.memory.audit import Audit, OldLoss
from rally_lint.ops.memory.entries import open_memory
from rally_lint.project.project import Project
from rally_lint.rules.history import describe
from rally_lint.text.wording import shell_word


@dataclass(frozen=True, kw_only=True)
class PastLoss:
    path: str
    commit: str
    # The parent that still had the text.
    parent: str
    heading: str
    text: str
    message: str
    is_back: bool
    # The command that puts it right.
    remedy: str


@dataclass(frozen=True, kw_only=True)
class MemoryAudit:
    commits: int
    losses: tuple[PastLoss, ...]
    # The commits in which a file is past a limit.
    not_checked: tuple[str, ...]

    @property
    def missing(self) -> int:
        return sum(not loss.is_back for loss in self.losses)


def audit_memory(
    project: Project, folder: Path, file: Path | None, progress: Callable[[int, int], None]
) -> MemoryAudit:
    """`progress` is told how many commits are done, and how many there are."""
    audit = Audit(open_memory(project, folder, file))
    losses = tuple(map(_described, audit.losses(progress)))
    return MemoryAudit(commits=len(audit.commits), losses=losses, not_checked=tuple(audit.unreadable))


def _described(found: OldLoss) -> PastLoss:
    return PastLoss(
        path=found.path,
        commit=found.commit,
        parent=found.parent,
        heading=found.loss.title,
        text=found.loss.text,
        message=describe(found.loss, "entry"),
        is_back=found.is_back,
        remedy=f"rally-lint memory restore --base {found.parent[:12]} --file {shell_word(found.path)}",
    )
