"""Reads and changes a project's memory and its archives."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from rally_lint import engine
from rally_lint.context import Context
from rally_lint.disk.editing import Draft, editing
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.append_only import Comparison
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import normalised
from rally_lint.memory import entries
from rally_lint.memory.entries import Entry
from rally_lint.parse.file import parse
from rally_lint.project.clock import utc_today
from rally_lint.project.parsing import parse_files
from rally_lint.project.project import Project
from rally_lint.text.source import Source, Span
from rally_lint.text.splice import Edit, paragraph_at
from rally_lint.text.wording import printable, quote

REDACTED = "(redacted)"


def memory_path(project: Project, folder: Path) -> str:
    """The memory nearest above a folder; else the project's only one; else where a new one belongs."""
    layout = project.settings.layout.over(project.listing.paths)
    known = layout.files_of_kind("memory")
    here = project.relative(folder) + "/"
    packages = {path: layout.classify(path).project for path in known}
    above = [path for path in known if here.startswith(packages[path] or "")]
    if above:
        return max(above, key=lambda path: (len(packages[path] or ""), packages[path] is not None))
    named_so = [path for path in layout.checked_files if layout.classify(path).may_be == "memory"]
    others = [parsed.source.path for parsed in parse_files(project, named_so) if parsed.kind]
    if len(others) == 1 and not known:
        return others[0]
    return layout.path_for("memory", "MEMORY") or ""


class MemoryFiles:
    def __init__(self, project: Project, path: str) -> None:
        self.project = project
        self.path = path
        self.today = utc_today()

    @property
    def archive_folder(self) -> str:
        return self.project.configuration.layout.archive_folder("memory", self.path)

    def drafts(self) -> list[Draft]:
        """The memory, then its archives."""
        root = self.project.root
        archives = sorted(f"{self.archive_folder}/{file.name}" for file in (root / self.archive_folder).glob("*.md"))
        return [Draft(root, path) for path in dict.fromkeys([self.path, *archives])]

    def protected_text(self, source: Source) -> ProtectedText:
        try:
            return ProtectedText(source, self.project.settings.catalog, "memory")
        except UnreadableError as error:
            raise RallyError(f"{printable(source.path)} was not read, because {error.reason}. {error.remedy}") from None

    def protected_texts(self) -> list[ProtectedText]:
        return [self.protected_text(draft.source) for draft in self.drafts()]

    def add(self, title: str, fields: Mapping[str, Sequence[str]]) -> str:
        """Gives the new entry's heading."""
        with editing(self.project.root):
            draft = Draft(self.project.root, self.path)
            older = [
                entries.find(self.protected_texts(), heading).block.title for heading in fields.get("Supersedes", ())
            ]
            heading = self._add(draft, title, {**fields, "Supersedes": older})
            draft.save()
        return heading

    def _add(self, draft: Draft, title: str, fields: Mapping[str, Sequence[str]]) -> str:
        heading, body = f"{self.today}: {' '.join(title.split())}", entries.entry_body(fields)
        self._check_entry(f"## Design Decisions\n\n### {heading}\n{body}\n")
        before = self._writable(draft)
        # Records name an entry by its heading, so no two may share one.
        headings = (f"{heading} ({number})" if number > 1 else heading for number in count(1))
        heading = next(one for one in headings if normalised(one) not in before.by_key)
        draft.apply([entries.entry_insertion(before, heading, body)])
        after = self.protected_text(draft.source)
        protected = [
            sum(block.is_entry and not (block.heading and block.heading.mutable) for block in one.blocks)
            for one in (before, after)
        ]
        if protected[1] != protected[0] + 1 or any(Comparison(before, after, self.today).losses()):
            raise RallyError(f"There is no safe place for the entry in {printable(self.path)}. Add it by hand.")
        return heading

    def _writable(self, draft: Draft) -> ProtectedText:
        protected_text = self.protected_text(draft.source)
        if protected_text.parsed.unclosed or protected_text.parsed.source.text != draft.source.text:
            raise RallyError(f"{printable(draft.path)} has a merge conflict or an unclosed fence. Mend that first.")
        return protected_text

    def _check_entry(self, text: str) -> None:
        settings = replace(self.project.settings, profile="protocol", levels={})
        parsed = parse(Source(self.path, text), settings.catalog, settings.catalog["memory"])
        if parsed.page and parsed.page.comments:
            raise RallyError(
                "The entry was not added, because a comment in it would hide its text. Put it in backticks."
            )
        for found in engine.lint(parsed, settings, Context(today=self.today)):
            if found.severity == "error":
                raise RallyError(f"The entry was not added. {found.message}.")

    def archive(self, before: str) -> dict[str, int]:
        """Moves the entries dated before an ISO date to a file for each year. Gives the number for each file."""
        with editing(self.project.root):
            draft = Draft(self.project.root, self.path)
            protected_text = self._writable(draft)
            dated = (
                Entry(protected_text, block)
                for block in protected_text.blocks
                if block.is_entry and block.heading and not block.heading.mutable
            )
            by_file: dict[str, list[Entry]] = {}
            for entry in (entry for entry in dated if entry.date[:4].isdigit() and entry.date < before):
                by_file.setdefault(f"{self.archive_folder}/{entry.date[:4]}.md", []).append(entry)
            git = self.project.git
            if git and (ignored := git.ignores(list(by_file))) and not git.ignores([self.path]):
                raise RallyError(
                    f"Git ignores {printable(min(ignored))}, so the entries would be lost. Mend .gitignore first."
                )
            archives = [self._archived(path, moved) for path, moved in by_file.items()]
            draft.apply(
                entries.removal(protected_text, protected_text.own_span(entry.block))
                for moved in by_file.values()
                for entry in moved
            )
            homes = [self.protected_text(archive.source) for archive in archives]
            if loss := next(
                Comparison(protected_text, self.protected_text(draft.source), self.today, homes).losses(), None
            ):
                raise RallyError(
                    f"Nothing was archived, because {quote(loss.text)} would have been lost. Move it by hand."
                )
            # The archives go first, so that a failure between the writes leaves a copy and no gap.
            for one in (*archives, draft):
                one.save()
        return {path: len(moved) for path, moved in by_file.items()}

    def _archived(self, path: str, moved: list[Entry]) -> Draft:
        archive = Draft(self.project.root, path)
        there = {(block.key, block.content) for block in self._writable(archive).blocks}
        texts = [entry.text for entry in moved if (entry.block.key, entry.block.content) not in there]
        text = archive.source.text
        title = [] if text.strip() else [f"# Memory Archive {moved[0].date[:4]}"]
        archive.apply([paragraph_at(text, len(text), "\n\n".join(title + texts))] if texts else [])
        return archive

    def redact(self, heading: str, reason: str, secret: str | None) -> str:
        """Removes an entry or topic, or only `secret` within it, and records that. Gives the record's heading."""
        with editing(self.project.root):
            drafts = self.drafts()
            protected_texts = [self._writable(draft) for draft in drafts]
            target = entries.find(protected_texts, heading)
            holder = drafts[protected_texts.index(target.protected_text)]
            holder.apply(_redaction(target, secret))
            what = "Part of an entry is" if secret else "An entry is" if target.block.is_entry else "A topic is"
            fields = {
                "Decision": [f"{what} removed from the memory"],
                "Rationale": [reason],
                "Redacts": [target.block.title],
            }
            record = self._add(drafts[0], "Redaction", fields)
            # The record goes first, so that no removal is ever without one.
            for draft in (drafts[0], holder):
                draft.save()
        return record


def _redaction(target: Entry, secret: str | None) -> list[Edit]:
    protected_text, block = target.protected_text, target.block
    span = protected_text.own_span(block)
    if secret is None:
        if any(other.parent is block for other in protected_text.blocks):
            raise RallyError(f"{quote(block.title)} has entries or topics under it. Redact those one by one.")
        return [entries.removal(protected_text, span)]
    if secret in block.title:
        raise RallyError("That text is in the heading, which the record must repeat. Edit the file by hand.")
    pieces = protected_text.source.slice(span).split(secret) if secret else []
    if len(pieces) < 2:
        raise RallyError(f"That text is not in {quote(block.title)}. Copy it exactly.")
    return [Edit(Span(*span), REDACTED.join(pieces))]
