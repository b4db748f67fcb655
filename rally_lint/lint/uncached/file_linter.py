"""Gathers a parsed file's context, and runs the engine on it."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from rally_lint import engine
from rally_lint.context import Context, FalseClaim, FileHistory, Neighbours
from rally_lint.evidence import Evidence
from rally_lint.lint import uncached
from rally_lint.lint.summary import FileSummary, PackedFalseClaim, PackedNeighbours, is_untouched
from rally_lint.lint.uncached.summaries import thread_of
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.node import Claim
from rally_lint.project.project import Project
from rally_lint.project.protected_files import ProtectedFiles
from rally_lint.results import Diagnostic
from rally_lint.rules.syntax import invalid_syntax, unreadable_file
from rally_lint.settings import Settings
from rally_lint.text.source import Source, Span
from rally_lint.text.wording import printable

if TYPE_CHECKING:
    from rally_lint.history.change import Change


class Surroundings(NamedTuple):
    """What the run has found out about a file from other files and from git."""

    agents: frozenset[str] | None
    thread_files: Mapping[str, FileSummary]
    false_claims: tuple[PackedFalseClaim, ...]
    neighbours: PackedNeighbours
    is_old_record: bool
    evidence: tuple[Evidence, ...]


class FileLinter:
    """One serves a whole run. `valid` has the validation keys of documents that their schemas passed."""

    def __init__(
        self, project: Project, protected: ProtectedFiles | None, settings: Settings, today: date, valid: set[str]
    ) -> None:
        self.project = project
        self.protected = protected
        self.settings = settings
        self.today = today
        self.valid = valid

    @cached_property
    def change(self) -> "Change":
        """The protected files, since the base. There must be a base."""
        assert self.protected is not None
        return uncached.losses.change_since_base(self.protected, self.today)

    def lint(
        self,
        parsed: ParsedFile,
        summary: FileSummary,
        surroundings: Surroundings,
        *,
        history_only: bool = False,
        change: "Change | None" = None,
    ) -> list[Diagnostic]:
        """`change` stands in for the one on disk."""
        history = None
        if self.protected:
            false_claims = tuple(map(_unpacked, surroundings.false_claims))
            history = self._history(self.protected, parsed, summary, change)._replace(false_claims=false_claims)
        context = Context(
            today=self.today,
            agents=surroundings.agents,
            thread=thread_of(surroundings.thread_files) if surroundings.thread_files else None,
            history=history,
            neighbours=Neighbours(*surroundings.neighbours),
            is_old_record=surroundings.is_old_record,
            evidence=surroundings.evidence,
            history_only=history_only,
            valid=self.valid,
        )
        return engine.lint(parsed, self.settings, context)

    def _history(
        self, protected: ProtectedFiles, parsed: ParsedFile, summary: FileSummary, change: "Change | None"
    ) -> FileHistory:
        path, history = parsed.source.path, protected.history
        known = FileHistory(
            base=history.base.commit,
            is_dropped=history.base.is_dropped,
            guard=protected.guard(path),
            base_levels=self.project.base_settings.levels,
        )
        if known.guard is None:
            return known
        if change is None and is_untouched(history, path, summary.ids):
            return known._replace(text=parsed.source.text)
        if protected.is_ignored(path):
            history.not_checked.append(f"the history of {printable(path)} (git ignores it)")
            return known
        return uncached.losses.compared(known, parsed, change or self.change, history)

    def not_checked(self, parsed: ParsedFile) -> str | None:
        """What no rule reports as unreadable must still not pass as checked."""
        path = printable(parsed.source.path)
        if parsed.unreadable and (not parsed.is_protocol or engine.level_of(unreadable_file, self.settings) == "off"):
            return f"{path} ({parsed.unreadable.reason})"
        if parsed.is_broken and engine.level_of(invalid_syntax, self.settings) == "off":
            return f"{path} (it does not parse)"
        return None


def absent_file(path: str) -> ParsedFile:
    """History may still have something to say of it."""
    return ParsedFile(Source(path, ""))


def _unpacked(false_claim: PackedFalseClaim) -> FalseClaim:
    path, start, end = false_claim.claim
    return FalseClaim(Claim(path, Span(start, end), True), false_claim.is_missing, false_claim.nearest)
