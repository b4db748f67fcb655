"""One run of the linter over a project: its settings, and what it has found out so far."""

from contextlib import nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

from rally_lint.evidence import Evidence, Form
from rally_lint.lint import uncached
from rally_lint.lint.agent_files import AgentFiles
from rally_lint.lint.cache import Cache, is_cache_tracked
from rally_lint.lint.claims import Claims
from rally_lint.lint.files import Files
from rally_lint.lint.mentioning import Mentioning
from rally_lint.lint.neighbours import NeighbourFiles
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.summary import FileSummary, PackedFalseClaim
from rally_lint.lint.thread_files import ThreadFiles
from rally_lint.project import clock
from rally_lint.project.project import Project
from rally_lint.project.protected_files import ProtectedFiles
from rally_lint.results import Diagnostic
from rally_lint.text.keys import key_of
from rally_lint.text.source import Source

if TYPE_CHECKING:
    from rally_lint.history.change import Change
    from rally_lint.parse.document import ParsedFile


class LintRun:
    """Raises `RallyError` if a part of the project is broken, unless the options say to go on."""

    def __init__(self, project: Project, options: CheckOptions) -> None:
        self.project = project
        self.options = options
        if not options.despite_problems:
            project.require(*options.parts_needed)
        self.history = project.history
        with self.history.base_tree.loading() if self.history else nullcontext():
            # What the cache knows of a file holds for the kind that its path gives it.
            self.cache = Cache(project.root if options.use_cache and not options.kind else None)
            self.settings = options.applied_to(project.settings)
        self.kind = options.forced_kind(project.settings)
        self.today = clock.utc_today()
        self.files = Files(project, self.cache)
        self.threads = ThreadFiles(self.files)
        self.agents = AgentFiles(self.files)
        self.neighbours = NeighbourFiles(project)
        self.protected = ProtectedFiles(project, self.history) if self.history else None
        self.claims = Claims(self.history, self.files) if self.history else None
        self.mentioning = Mentioning(self.history, self.files, options) if self.history else None
        # The rules that no baseline hides in this run, beyond the guards.
        self.never_baselined: set[str] = set()
        # Runs with different purposes keep their results side by side in the cache.
        self.purpose = "check"
        self._with_other_base: dict[str, Change] = {}

    @property
    def key(self) -> str:
        """Stands for what every finding depends on, beyond the configuration."""
        settings = self.settings
        rules = (settings.profile, settings.levels, sorted(settings.select), sorted(settings.ignore))
        base_levels = self.project.base_settings.levels if self.history else None
        return key_of(self.today, rules, base_levels, settings.lead, settings.members)

    @property
    def not_checked(self) -> list[str]:
        """What is broken or missing in the project. It is complete only once the files have been checked."""
        found = [problem.not_checked for problem in self.project.problems_in(*self.options.parts_needed)]
        if self.history is None:
            found.append(f"history ({self.project.why_no_history})")
        for name in self.project.configuration.conventions.guarded_but_left_out:
            found.append(f"the logs of {name} (`guard-logs` names it, but `conventions` leaves it out)")
        return found

    @cached_property
    def linter(self) -> "uncached.file_linter.FileLinter":
        return uncached.file_linter.FileLinter(
            self.project, self.protected, self.settings, self.today, self.cache.valid
        )

    def is_protected(self, path: str) -> bool:
        return self.project.layout.classify(path).protection is not None

    def agents_for(self, path: str, summary: FileSummary) -> frozenset[str] | None:
        return self.agents.names_for(path) if summary.names_agent else None

    def evidence_against(
        self, path: str, summary: FileSummary, parsed: "ParsedFile | None" = None
    ) -> tuple[Evidence, ...]:
        """What the repository shows against the file's paths, commands, dates and claims of finished work."""
        if self.mentioning is None:
            return ()
        evidence = self.mentioning.evidence(path, summary, parsed)
        if self.purpose == "gate":
            # The gate makes `missing-file` an error, which no team has agreed to for another convention's records.
            return tuple(one for one in evidence if one.mention.form != Form.WORK)
        return evidence

    def lint_parsed(
        self,
        parsed: "ParsedFile",
        summary: FileSummary,
        false_claims: tuple[PackedFalseClaim, ...] | None = None,
        *,
        history_only: bool = False,
        is_old_record: bool = False,
        evidence: tuple[Evidence, ...] | None = None,
        change: "Change | None" = None,
    ) -> list[Diagnostic]:
        """`false_claims` and `evidence` are the file's, if they have been looked up already."""
        path = parsed.source.path
        if history_only or self.claims is None:
            false_claims = ()
        elif false_claims is None:
            false_claims = self.claims.false_claims(path, summary)
        if evidence is None:
            evidence = () if history_only else self.evidence_against(path, summary, parsed)
        surroundings = uncached.file_linter.Surroundings(
            self.agents_for(path, summary),
            self.threads.around(path, summary),
            false_claims,
            self.neighbours.of(path),
            is_old_record,
            evidence,
        )
        return self.linter.lint(parsed, summary, surroundings, history_only=history_only, change=change)

    def lint_source(
        self, source: Source, at_base: Source | None = None, *, history_only: bool = False
    ) -> "tuple[ParsedFile, list[Diagnostic]]":
        """Text that stands in for a file from now on. `at_base` stands in for the base's version, for this call."""
        parsed = uncached.summaries.parse(source, self.settings.catalog, self.kind)
        before = self.files.known(source.path)
        summary = self.files.remember(parsed)
        self.threads.note_edit(before, summary)
        self.neighbours.note_edit(source.path)
        change = None
        if self.protected and self.protected.guard(source.path):
            change = self._change_with(source, at_base)
        if not (parsed.is_relevant or self.is_protected(source.path)):
            return parsed, []
        return parsed, self.lint_parsed(parsed, summary, history_only=history_only, change=change)

    def _change_with(self, source: Source, at_base: Source | None) -> "Change":
        if at_base is None:
            self.linter.change = self.linter.change.with_version(source)
            self._with_other_base.clear()
            return self.linter.change
        # Going on from the last keystroke's change saves parsing the base's version again.
        last = self._with_other_base.get(source.path, self.linter.change)
        self._with_other_base[source.path] = last.with_version(source, at_base)
        return self._with_other_base[source.path]

    def affects_others(self, path: str) -> bool:
        """Whether an edit of the file can change the findings in another."""
        summary = self.files.known(path)
        has_id = "id" in self.settings.layout.classify(path).traits
        return bool(summary and summary.links) or has_id or self.is_protected(path)

    def save_cache(self, *, found_documents: bool) -> None:
        # A folder with no saved documents is no project of ours, and is left as it was.
        is_ours = self.cache.was_loaded or (found_documents and not self.project.unsaved)
        may_save = is_ours and not is_cache_tracked(self.project)
        if may_save:
            self.cache.save(self.project.listing.paths)
        if self.mentioning:
            self.mentioning.finish(may_save=may_save)
