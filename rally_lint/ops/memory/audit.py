"""Lists what the protected files have lost in their whole history, and settles such a loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rally_lint.conventions.protection import Guard
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.memory import adding
from rally_lint.memory.audit import AUDITED, Audit, OldLoss
from rally_lint.memory.files import MemoryFiles
from rally_lint.memory.settling import Outcome, Present
from rally_lint.ops.memory.restore import Restored, RestoredFile, with_record
from rally_lint.project.project import Project
from rally_lint.results import Part
from rally_lint.rules.history import describe
from rally_lint.text.wording import printable, quote, shell_word

Progress = Callable[[int, int], None]


@dataclass(frozen=True, kw_only=True)
class PastLoss:
    # As the file is called now.
    path: str
    commit: str
    # The parent that still had the text.
    parent: str
    heading: str
    text: str
    message: str
    is_back: bool
    # An entry of the memory says that the loss is meant.
    is_recorded: bool
    # What to do, with the command in backticks.
    remedy: str

    @property
    def is_missing(self) -> bool:
        return not (self.is_back or self.is_recorded)


@dataclass(frozen=True, kw_only=True)
class MemoryAudit:
    commits: int
    losses: tuple[PastLoss, ...]
    # The commits in which a file is past a limit.
    not_checked: tuple[str, ...]
    # The protected files that have no history, or that another audit reads.
    other_files: tuple[str, ...]

    @property
    def missing(self) -> int:
        return sum(loss.is_missing for loss in self.losses)


def audit_memory(project: Project, file: Path | None, progress: Progress) -> MemoryAudit:
    """Of every protected file, or only of `file`. `progress` is told how many commits are done, of how many."""
    audit = Audit(project.require(Part.REPOSITORY, Part.CONFIGURATION))
    found = _losses_of(audit, file, progress)
    losses: tuple[PastLoss, ...] = ()
    if found:
        present = Present(audit)
        losses = tuple(_described(audit, one, present.outcome(one)) for one in found)
    protected = project.settings.layout.protected(project.listing.paths)
    others = [path for path, guard in protected.items() if guard not in AUDITED or path in project.listing.ignored]
    return MemoryAudit(
        commits=len(audit.commits), losses=losses, not_checked=tuple(audit.unreadable), other_files=tuple(others)
    )


def _losses_of(audit: Audit, file: Path | None, progress: Progress) -> list[OldLoss]:
    if file is None:
        return audit.losses(progress)
    project = audit.project
    # The audit's advice gives the path from the root, wherever its reader is.
    readings = [project.relative(file), file.as_posix()]
    layout = project.settings.layout
    if not any(layout.classify(path).protection or layout.classify(path).archive_of for path in readings):
        raise RallyError(f"{printable(readings[0])} is not protected. List it under `append-only` to audit it.")
    wanted = set(readings)
    if layout.classify(readings[0]).kind == "memory":
        wanted.update(MemoryFiles(project, readings[0]).paths)
    return [one for one in audit.losses(progress) if audit.present_path(one.path) in wanted]


def _described(audit: Audit, found: OldLoss, outcome: Outcome) -> PastLoss:
    path, commit, guard = audit.present_path(found.path), found.commit[:12], audit.guards[found.path]
    message = describe(found.loss, "verdict" if guard is Guard.VERDICTS else "entry")
    remedy = f"Run `rally-lint memory restore --lost-in {commit} --file {shell_word(path)}`."
    if guard is Guard.SYSTEM:
        message = f"The system rules were changed with no record, at {quote(found.loss.text, 100)}"
        remedy = (
            f"If the change is wanted, run `rally-lint memory add 'System rules confirmed' --decision 'Keep them as "
            f"they are' --rationale 'Commit {commit} changed them' --amends {shell_word(path)}`."
        )
    return PastLoss(
        path=path,
        commit=found.commit,
        parent=found.parent,
        heading=found.loss.title,
        text=found.loss.text,
        message=message,
        is_back=outcome is Outcome.BACK,
        is_recorded=outcome is Outcome.RECORDED,
        remedy=remedy,
    )


def restore_lost_in(project: Project, revision: str, file: Path | None = None) -> Restored:
    """Adds what one commit removed. What it reworded stays as it is now, and a new entry records the old words."""
    audit = Audit(project.require(Part.REPOSITORY, Part.CONFIGURATION))
    commit = audit.git.commit(revision)
    if commit is None:
        raise RallyError(f"{quote(revision)} names no commit in this clone.")
    found = [one for one in _losses_of(audit, file, lambda done, total: None) if one.commit == commit]
    present = Present(audit)
    missing = [
        one for one in found if audit.guards[one.path] is not Guard.SYSTEM and present.outcome(one) is Outcome.MISSING
    ]

    drafts: dict[str, Draft] = {}
    for old_path, parent in dict.fromkeys((one.path, one.parent) for one in missing):
        path = audit.present_path(old_path)
        if path not in drafts:
            drafts[path] = Draft(project.root, path)
        present.add_back(drafts[path], [one for one in missing if (one.path, one.parent) == (old_path, parent)])
    reworded = [one for one in missing if present.outcome(one) is Outcome.MISSING and one.loss.title]

    files = [
        RestoredFile(
            path, tuple(one.loss.title or one.loss.text for one in missing if audit.present_path(one.path) == path)
        )
        for path, draft in drafts.items()
        if draft.is_changed
    ]
    plan = Restored(drafts=[draft for draft in drafts.values() if draft.is_changed], files=files, against=commit[:12])
    for path in dict.fromkeys(audit.present_path(one.path) for one in reworded):
        own = [one for one in reworded if audit.present_path(one.path) == path]
        plan = with_record(project, plan, path, "Earlier wording", _record_of(own, present))
    return plan


def _record_of(losses: Sequence[OldLoss], present: Present) -> adding.Fields:
    quoted = [row.line.text for one in losses for row in present.missing_rows(one)]
    if not quoted:
        # A verdict that was only moved or overruled has lost no line.
        quoted = [one.loss.text for one in losses]
    said = "\n".join(quoted)
    fence = "`" * (3 + said.count("```") * 3)
    return {
        "Decision": ["The present wording stands"],
        "Rationale": [
            f"Commit {losses[0].commit[:12]} changed it with no record. It said:\n\n{fence}text\n{said}\n{fence}"
        ],
        "Redacts": list(dict.fromkeys(one.loss.title for one in losses)),
    }
