"""Adds a dated entry to the memory."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from rally_lint.errors import RallyError
from rally_lint.lint.options import CheckOptions
from rally_lint.memory import adding, entries
from rally_lint.memory.files import MemoryFiles
from rally_lint.ops.check_text import check_text, refuse_tokens_in
from rally_lint.ops.memory.entries import about_unguarded_logs, open_to_write
from rally_lint.ops.plan import Plan
from rally_lint.project import clock
from rally_lint.project.project import Project

_FENCED = "Some of its text is in a code fence, because it would have been read as headings or fields."


@dataclass(frozen=True, kw_only=True)
class Decision:
    title: str
    decision: str
    rationale: str
    pattern: str | None = None
    # The headings, or parts of them, of the entries that this one outdates.
    supersedes: Sequence[str] = ()
    # The system rules that may change with it. `.` stands for those of the memory's own project.
    amends: str | None = None


@dataclass(frozen=True, kw_only=True)
class Added(Plan):
    path: str
    heading: str
    # False if the memory had the entry already, so that there is nothing to write.
    is_new: bool = True


def add_memory(project: Project, decision: Decision, folder: Path, file: Path | None = None) -> Added:
    """To the memory `file`, or else the one that belongs to `folder`. `ops.memory.writing.write` applies the plan."""
    refuse_tokens_in(project, astuple(decision))
    memory, today = open_to_write(project, folder, file), clock.utc_today()
    entry = checked_entry(memory, decision.title, _fields(memory, decision))
    draft = adding.draft_for(memory, entry)
    # Each change to the system rules needs an amendment of its own.
    copy = None if decision.amends else adding.heading_of_copy(memory, draft, entry)
    if copy:
        return Added(drafts=[], path=draft.path, heading=copy, is_new=False)
    heading = adding.insert(memory, draft, entry, today)
    notes = [_FENCED] if entry.is_fenced else []
    if file is None and not any(map(project.tree.exists, memory.paths)):
        notes += [f"That is a new memory, beside {logs}." for logs in about_unguarded_logs(project)]
    return Added(drafts=[draft], notes=notes, path=draft.path, heading=heading)


def checked_entry(memory: MemoryFiles, title: str, fields: adding.Fields) -> adding.NewEntry:
    """Refuses an entry in which `check` would find an error."""
    entry = adding.compose(memory, clock.utc_today(), title, fields)
    report = check_text(memory.project, memory.path, entry.as_memory, CheckOptions(kind="memory"))
    for found in report.diagnostics:
        if found.severity == "error":
            raise RallyError(f"The entry was not added. {found.message}.")
    return entry


def _fields(memory: MemoryFiles, decision: Decision) -> adding.Fields:
    fields = {"Decision": [decision.decision], "Rationale": [decision.rationale]}
    if decision.pattern:
        fields["Pattern"] = [decision.pattern]
    if decision.supersedes:
        texts = memory.protected_texts()
        fields["Supersedes"] = [entries.find(texts, heading).block.title for heading in decision.supersedes]
    if decision.amends:
        fields["Amends"] = [adding.amended_path(memory, decision.amends)]
    return fields
