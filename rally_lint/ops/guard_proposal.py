"""Compares the protected files as some writes would leave them with those on disk and at the base."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property

from rally_lint import engine
from rally_lint.context import Context, FileHistory
from rally_lint.conventions.protection import Guard
from rally_lint.errors import UnreadableError
from rally_lint.history.additions import only_adds_lines
from rally_lint.history.change import MEMORIES, Change
from rally_lint.history.guarded_log import as_losses
from rally_lint.history.loss import Loss
from rally_lint.history.trimming import without_shared_entries
from rally_lint.parse.document import ParsedFile
from rally_lint.project.change import change_since_base, possible_archives
from rally_lint.project.clock import utc_today
from rally_lint.project.project import Project
from rally_lint.project.protected_files import ProtectedFiles
from rally_lint.resources import TEMPLATES
from rally_lint.results import Diagnostic
from rally_lint.text.paths import is_markdown
from rally_lint.text.source import Source


class Proposal:
    """The protected files as the writes would leave them."""

    def __init__(self, project: Project, texts: dict[str, str | None]) -> None:
        self._project = project
        self._today = utc_today()
        guards = project.layout.protected({*project.layout.paths, *texts})
        on_disk = {}
        for path in guards:
            with suppress(FileNotFoundError, UnreadableError):
                on_disk[path] = project.tree.source(path)
        after = {path: source for path, source in on_disk.items() if path not in texts}
        # `check` looks for moved entries only in Markdown and in protected files.
        readable = {path: text for path, text in texts.items() if path in guards or _is_read(project, path)}
        after |= {path: Source(path, text) for path, text in readable.items() if text is not None}
        self._since_disk = Change(guards, on_disk, after, project.settings.catalog, self._today)
        self._since_disk.other_texts = cache(lambda: _archives_after(project, texts))

    @cached_property
    def _since_base(self) -> Change | None:
        """An amendment counts for the whole change since the base, however many writes that takes."""
        history = self._project.history
        if history is None:
            return None
        change = change_since_base(ProtectedFiles(self._project, history), self._today)
        return replace(change, after=self._since_disk.after, other_texts=self._since_disk.other_texts)

    def losses(self, path: str, own_entries: Sequence[str]) -> list[Loss]:
        change = self._since_disk
        if change.guards[path] in (*MEMORIES, Guard.APPEND_ONLY) and self._only_adds_lines(path):
            return []
        since_base, committed = self._since_base, []
        if since_base and path in since_base.guards:
            committed = since_base.losses(path)
        if change.guards[path] is Guard.SYSTEM:
            return committed if change.is_changed(path) else []
        if path not in change.before or (not committed and self._is_spare(path)):
            return []
        if change.guards[path] is Guard.LOG:
            return as_losses(change.lost_from_log(path), "")
        losses = change.losses(path)
        if losses and losses[0].how == "deleted":
            # Name each entry, and not just the file.
            losses = list(change.comparison(path).losses())
        if since_base:
            losses = [loss for loss in losses if not since_base.is_redacted(path, loss)]
        # An agent may reword what it has just written, or it could never clear a finding there.
        committed_headings = {loss.title for loss in committed}
        return [
            loss
            for loss in losses
            if loss.whole or loss.title in committed_headings or not _is_own(loss.title, own_entries)
        ]

    def beyond_repair(self, path: str, losses: tuple[Loss, ...]) -> tuple[Loss, ...]:
        """Putting back the committed text of a damaged file mends it, so then only an entry that goes is a loss."""
        history, change = self._project.history, self._since_disk
        if not losses or history is None or path not in change.after:
            return losses
        result = change.after[path].text
        if result != history.texts_at("HEAD", [path]).get(path, "").replace("\r\n", "\n"):
            return losses
        if change.guards[path] is Guard.SYSTEM:
            return ()
        if only_adds_lines(result, change.before[path].text):
            return losses
        return tuple(loss for loss in losses if loss.whole and loss.is_entry)

    def findings(self, path: str, losses: tuple[Loss, ...]) -> list[Diagnostic]:
        """The engine words them and gives them their level, as it does for `check`."""
        if not losses:
            return []
        project, guard = self._project, self._since_disk.guards[path]
        history = FileHistory(
            base=project.history.base.commit if project.history else "HEAD",
            guard=guard,
            base_levels=project.base_settings.levels,
            losses=losses,
        )
        source = self._since_disk.after.get(path, Source(path, ""))
        context = Context(today=self._today, history=history, history_only=True)
        return [one for one in engine.lint(ParsedFile(source), project.settings, context) if one.rule == guard.rule]

    def added_headings(self, path: str) -> list[str]:
        change = self._since_disk
        if path not in change.after or not change.is_changed(path) or change.guards[path] is Guard.LOG:
            return []
        before, after = change.before.get(path, Source(path, "")), change.after[path]
        if change.guards[path] is Guard.MEMORY and self._only_adds_lines(path):
            # Nothing has been parsed, and the entries that both versions have need not be.
            short_before = Source(path, without_shared_entries(before.text, [after.text]))
            short_after = Source(path, without_shared_entries(after.text, [before.text]))
            added = self._new_titles(short_before, short_after)
            if not any(title in before.text for title in added):
                return added
        return self._new_titles(before, after)

    def _new_titles(self, before: Source, after: Source) -> list[str]:
        old = {block.title for block in self._since_disk.protected_text(before).blocks}
        return [block.title for block in self._since_disk.protected_text(after).blocks if block.title not in old]

    def _only_adds_lines(self, path: str) -> bool:
        before, after = self._since_disk.before.get(path), self._since_disk.after.get(path)
        return before is not None and after is not None and only_adds_lines(before.text, after.text)

    def _is_spare(self, path: str) -> bool:
        """A starter that nobody has written in, or a copy of a file that stays."""
        change = self._since_disk
        starters = [file.read_text("utf-8") for file in (TEMPLATES / "starter").iterdir()]
        staying = [source.text for other, source in change.after.items() if other in change.before and other != path]
        return change.before[path].text in (*starters, *staying)


def _is_read(project: Project, path: str) -> bool:
    return is_markdown(path) or project.layout.classify(path).archive_of is not None


def _archives_after(project: Project, written: dict[str, str | None]) -> dict[str, str]:
    texts = possible_archives(project) | written
    return {path: text for path, text in texts.items() if text and is_markdown(path)}


def _is_own(heading: str, own_entries: Sequence[str]) -> bool:
    if heading in own_entries:
        return True
    title = heading.partition(": ")[2]
    return bool(title) and any("memory add" in entry and title in entry for entry in own_entries)
