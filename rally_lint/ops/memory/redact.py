"""Removes text from the memory on purpose, and records that."""

from dataclasses import dataclass
from pathlib import Path

from rally_lint.memory import adding, entries, redacting
from rally_lint.ops.memory.add import checked_entry
from rally_lint.ops.memory.entries import open_to_write
from rally_lint.ops.plan import Plan
from rally_lint.project import clock
from rally_lint.project.project import Project
from rally_lint.text.wording import safe_data


@dataclass(frozen=True)
class Redaction:
    # That of an entry or topic, or a part of it.
    heading: str
    reason: str
    # Only this text goes, and the rest of the entry stays.
    secret: str | None = None


@dataclass(frozen=True, kw_only=True)
class Redacted(Plan):
    # The heading of the entry that records it.
    record: str


def redact(project: Project, redaction: Redaction, folder: Path, file: Path | None = None) -> Redacted:
    memory = open_to_write(project, folder, file)
    drafts = {draft.path: draft for draft in memory.drafts()}
    target = entries.find([memory.editable_text(draft) for draft in drafts.values()], redaction.heading)
    holder = drafts[target.protected_text.source.path]
    holder.apply([redacting.removal_of(target, redaction.secret)])
    fields = redacting.record_of(target, redaction.reason, redaction.secret)
    record = checked_entry(memory, "Redaction", safe_data(fields))
    heading = adding.insert(memory, drafts[memory.path], record, clock.utc_today())
    # The record is written first, so that no removal is ever without one.
    return Redacted(
        drafts=[draft for draft in drafts.values() if draft.is_changed],
        notes=["Git's history may still have the text. If it was a secret, revoke it."],
        record=heading,
    )
