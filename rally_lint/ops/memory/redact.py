"""Removes text from the memory on purpose, and records that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rally_lint.disk.editing import Draft, editing
from rally_lint.history.amendments import Extent
from rally_lint.history.protected_text import ProtectedText
from rally_lint.memory import adding, entries, redacting
from rally_lint.memory.copy_files import CopyFiles
from rally_lint.memory.entries import Entry
from rally_lint.memory.files import MemoryFiles
from rally_lint.memory.scrubbing import scrub
from rally_lint.ops.memory.add import checked_entry
from rally_lint.ops.memory.entries import open_to_write
from rally_lint.ops.memory.writing import write
from rally_lint.ops.plan import Plan
from rally_lint.project import clock
from rally_lint.project.commits import text_of
from rally_lint.project.project import Project
from rally_lint.text.source import Source
from rally_lint.text.wording import printable, quote, safe_data


@dataclass(frozen=True)
class Redaction:
    # That of an entry or topic, or a part of it.
    heading: str
    reason: str
    # Only this text goes, and the rest of the entry stays.
    secret: str | None = None


@dataclass(frozen=True, kw_only=True)
class Redacted(Plan):
    # The whole heading of what is redacted, and that of the entry that records it.
    heading: str
    record: str


def redact_everywhere(project: Project, redaction: Redaction, folder: Path, file: Path | None = None) -> Redacted:
    """Applies the plan of `redact`, and then takes the text out of every copy that rally-lint keeps."""
    done = write(project, lambda current: redact(current, redaction, folder, file))
    with editing(project.root):
        failed = scrub(open_to_write(project, folder, file), done.heading, redaction.secret)
    left = [f"{printable(str(path))} could not be changed, and may have the text. Delete it." for path in failed]
    return replace(done, notes=[*left, *done.notes])


def redact(project: Project, redaction: Redaction, folder: Path, file: Path | None = None) -> Redacted:
    memory, secret = open_to_write(project, folder, file), redaction.secret
    drafts = memory.drafts()
    texts = [memory.editable_text(draft) for draft in drafts]
    found = entries.matching(texts, redaction.heading)
    if found:
        entries.find(texts, redaction.heading)
        targets = redacting.targets_of(found, secret)
        _remove(memory, drafts, targets, secret)
    else:
        # It is lost already. The record says that this is meant, and nothing brings it back.
        lost = entries.find([*texts, *_earlier_versions(memory, redaction.heading)], redaction.heading)
        targets = redacting.targets_of([lost], secret)

    title = targets[0].block.title
    fields = redacting.record_of(title, _extent(targets[0], secret), redaction.reason)
    record = checked_entry(memory, "Redaction", safe_data(fields))
    holder = adding.draft_for(memory, record, drafts)
    heading = adding.insert(memory, holder, record, clock.utc_today())
    # The record is written first, so that no removal is ever without one.
    changed = [holder, *(draft for draft in drafts if draft.is_changed and draft is not holder)]
    notes = _other_places(memory, list(dict.fromkeys([holder, *drafts])), secret)
    notes.append("Git's history may still have the text. If it was a secret, revoke it.")
    return Redacted(drafts=changed, notes=notes, heading=title, record=heading)


def _extent(target: Entry, secret: str | None) -> Extent:
    if secret:
        return Extent.PART
    return Extent.ENTRY if target.block.is_entry else Extent.TOPIC


def _remove(memory: MemoryFiles, drafts: Sequence[Draft], targets: Sequence[Entry], secret: str | None) -> None:
    for draft in drafts:
        own = [target for target in targets if target.protected_text.source.path == draft.path]
        if not own:
            continue
        draft.apply(edit for target in own for edit in redacting.removal_of(target, secret))
        has_only_headings = all(row.line.level for row in memory.protected_text(draft.source).rows)
        if memory.is_entry_file(draft.path) and has_only_headings:
            draft.delete()


def _earlier_versions(memory: MemoryFiles, heading: str) -> list[ProtectedText]:
    """The last good copies, and the files as they were when a commit last added or removed the heading."""
    texts = [text_of(file.read_bytes()) for _, file in CopyFiles(memory.project).on_any_branch()]
    git = memory.project.git
    if git and git.heads():
        places = filter(None, (*memory.paths[:1], memory.archive_folder, memory.entry_folder))
        search = ("log", "--reflog", "HEAD", "-1", "--no-show-signature", "--format=%H", f"-S{heading}", "--", *places)
        commit = git.answer(*search)
        changes = git.changes([commit], []) if commit else iter(())
        blobs = [
            one.object for _, path, *sides in changes if memory.layout.classify(path).protection for one in sides if one
        ]
        texts += map(text_of, git.blobs(blobs).values())
    return [memory.protected_text(Source(memory.path, text)) for text in texts]


def _other_places(memory: MemoryFiles, drafts: Sequence[Draft], secret: str | None) -> list[str]:
    """Each needs a record of its own."""
    if not secret:
        return []
    pattern, notes = redacting.secret_pattern(secret), []
    for draft in drafts:
        if not pattern.search(draft.source.text):
            continue
        text = memory.protected_text(draft.source)
        holding = [block for block in text.blocks if pattern.search(text.source.text, *text.extent(block))]
        notes += [f"{draft.path} also has it, under {quote(block.title)}. Redact that too." for block in holding]
    return notes
