"""Checks writes before they happen, against the files on disk and at the base."""

from collections.abc import Sequence
from dataclasses import dataclass

from rally_lint.conventions.protection import Guard
from rally_lint.disk.git_process import GitError
from rally_lint.errors import UnreadableError
from rally_lint.history.additions import added_entries
from rally_lint.history.loss import Loss
from rally_lint.ops.damaged_git import without_history
from rally_lint.ops.write_results import results_of
from rally_lint.ops.writes import Write
from rally_lint.project.project import Project
from rally_lint.results import Diagnostic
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
    project.start_listing()
    results = results_of(project, writes)
    guards = project.layout.protected(results.texts)
    not_checked = [problem.not_checked for problem in project.problems]
    not_checked += [
        f"{printable(path)} (the result is not known)" for path in project.layout.protected(results.unknown)
    ]
    if not guards:
        return Allowed(not_checked=tuple(not_checked))
    new_entries = _only_new_entries(project, guards, results.texts)
    if new_entries is not None:
        return Allowed(added_headings=tuple(new_entries), not_checked=tuple(not_checked))
    # It loads the parser and the rules.
    from rally_lint.ops.guard_proposal import Proposal

    proposal = Proposal(project, results.texts)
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


def _only_new_entries(project: Project, guards: dict[str, Guard], texts: dict[str, str | None]) -> list[str] | None:
    """The headings of the new entries, if the writes plainly do nothing but add some. None leaves that open."""
    headings = []
    for path, guard in guards.items():
        text = texts[path]
        if guard is not Guard.MEMORY or text is None:
            return None
        try:
            added = added_entries(project.tree.source(path).text, Source(path, text).text)
        except (FileNotFoundError, UnreadableError):
            return None
        if not added:
            return None
        headings += added
    return headings


def _is_default_file(project: Project, path: str, kind: str) -> bool:
    return project.layout.path_for(kind) == path and project.layout.files_of_kind(kind) == [path]
