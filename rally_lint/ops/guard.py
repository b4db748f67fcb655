"""Checks writes before they happen, against the files on disk and at the base."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

from rally_lint import engine
from rally_lint.context import Context, FileHistory
from rally_lint.conventions.protection import Guard
from rally_lint.disk.git_process import GitError
from rally_lint.errors import UnreadableError
from rally_lint.history.additions import only_adds_lines
from rally_lint.history.change import Change
from rally_lint.history.guarded_log import as_losses
from rally_lint.history.loss import Loss
from rally_lint.ops.damaged_git import without_history
from rally_lint.ops.write_results import results_of
from rally_lint.ops.writes import Write
from rally_lint.parse.document import ParsedFile
from rally_lint.project.change import change_since_base, possible_archives
from rally_lint.project.clock import utc_today
from rally_lint.project.project import Project
from rally_lint.project.protected_files import ProtectedFiles
from rally_lint.resources import TEMPLATES
from rally_lint.results import Diagnostic
from rally_lint.text.paths import is_markdown
from rally_lint.text.source import Source
from rally_lint.text.wording import printable

__all__ = ["Allowed", "Denied", "Guard", "Loss", "guard_write"]


@dataclass(frozen=True, kw_only=True)
class Allowed:
    # Losses that the team has made less than errors.
    findings: tuple[Diagnostic, ...] = ()
    # The headings that the writes add to protected files.
    added_headings: tuple[str, ...] = ()
    not_checked: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Denied:
    """The first file for which `check` would report an error."""

    path: str
    guard: Guard
    findings: tuple[Diagnostic, ...]
    losses: tuple[Loss, ...]
    # If not, the losses are the worst that could happen.
    is_content_known: bool
    # Whether commands take this file for the one of its kind without being told.
    is_default_file: bool
    # Whether it is git that would put the file back, or clean it away.
    is_discard: bool = False
    not_checked: tuple[str, ...] = ()


def guard_write(project: Project, writes: Sequence[Write], own_entries: Sequence[str] = ()) -> Allowed | Denied:
    """`own_entries` has the headings that the writing agent added earlier, and its `memory add` commands."""
    try:
        return _guard_write(project, writes, own_entries)
    except GitError as error:
        return _guard_write(without_history(project, error), writes, own_entries)


def _guard_write(project: Project, writes: Sequence[Write], own_entries: Sequence[str]) -> Allowed | Denied:
    results = results_of(project, writes)
    guards = project.layout.protected(results.texts)
    not_checked = [problem.not_checked for problem in project.problems]
    not_checked += [
        f"{printable(path)} (the result is not known)" for path in project.layout.protected(results.unknown)
    ]
    if not guards:
        return Allowed(not_checked=tuple(not_checked))
    proposal = _Proposal(project, results.texts)
    findings: list[Diagnostic] = []
    for path, guard in guards.items():
        losses = tuple(proposal.losses(path, own_entries))
        if path in results.discarded:
            losses = proposal.beyond_repair(path, losses)
        found = proposal.findings(path, losses)
        if any(one.severity == "error" for one in found):
            return Denied(
                path=path,
                guard=guard,
                findings=tuple(found),
                losses=losses,
                is_content_known=path not in results.assumed,
                is_default_file=_is_default_file(project, path, guard.kind),
                is_discard=path in results.discarded,
                not_checked=tuple(not_checked),
            )
        findings += found
    added = [heading for path in guards for heading in proposal.added_headings(path)]
    return Allowed(findings=tuple(findings), added_headings=tuple(added), not_checked=tuple(not_checked))


def _is_default_file(project: Project, path: str, kind: str) -> bool:
    return project.layout.path_for(kind) == path and project.layout.files_of_kind(kind) == [path]


class _Proposal:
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
        change, since_base = self._since_disk, self._since_base
        committed = []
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
        before = change.protected_text(change.before.get(path, Source(path, "")))
        old = {block.title for block in before.blocks}
        return [block.title for block in change.protected_text(change.after[path]).blocks if block.title not in old]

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
