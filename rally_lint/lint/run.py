"""One run of the linter over a project.

The parser and the rules are imported where they are first needed, since a run that the cache answers needs neither.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from rally_lint.conventions.protection import guard_of
from rally_lint.errors import RallyError
from rally_lint.kinds.catalog import Kind
from rally_lint.lint.baseline import beyond_baseline
from rally_lint.lint.checking import Checking
from rally_lint.lint.claims import Claims, Wrong
from rally_lint.lint.config_changes import weakened_guards
from rally_lint.lint.selection import select
from rally_lint.lint.siblings import Siblings
from rally_lint.lint.summary import FileSummary
from rally_lint.project import clock
from rally_lint.project.base import Base, choose_base
from rally_lint.project.config import known_rule
from rally_lint.project.history import History
from rally_lint.project.project import Project
from rally_lint.results import Diagnostic, Report
from rally_lint.settings import PROFILES, Settings
from rally_lint.text.keys import key_of
from rally_lint.text.source import Source
from rally_lint.text.wording import shorten, suggestion

if TYPE_CHECKING:
    from rally_lint.history.change import Change
    from rally_lint.parse.document import ParsedFile


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the caller has chosen for one run."""

    kind: str | None = None
    profile: str | None = None
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    base: str | None = None
    no_baseline: bool = False
    write_baseline: bool = False

    def applied_to(self, settings: Settings) -> Settings:
        if self.profile is not None and self.profile not in PROFILES:
            raise RallyError(f"Unknown profile `{shorten(self.profile, 60)}`. {suggestion(self.profile, PROFILES)}")
        return replace(
            settings,
            profile=self.profile or settings.profile,
            select=frozenset(known_rule(name, "`--select`") for name in self.select),
            ignore=frozenset(known_rule(name, "`--ignore`") for name in self.ignore),
        )

    def forced_kind(self, settings: Settings) -> Kind | None:
        kinds = settings.catalog.kinds
        if self.kind is not None and self.kind not in kinds:
            raise RallyError(f"Unknown kind `{shorten(self.kind, 60)}`. {suggestion(self.kind, kinds)}")
        return kinds[self.kind] if self.kind else None


class LintRun:
    def __init__(self, project: Project, options: Options) -> None:
        self.project = project
        self.settings = options.applied_to(project.settings)
        self.kind = options.forced_kind(project.settings)
        self.today = clock.utc_today()
        self.siblings = Siblings(project)
        self.not_checked: list[str] = []
        self.options = options
        self.never_baselined: set[str] = set()
        # Runs with different purposes keep their results side by side in the cache.
        self.purpose = "check"
        # Only a program's own front end may fork it.
        self.workers = 1
        self.progress: Callable[[int, int], None] = lambda _done, _total: None
        self.history: History | None = None
        base = choose_base(project.git, options.base)
        if isinstance(base, Base) and project.git:
            self.history = History(project, project.git, base, self.today)
        else:
            self.not_checked.append(f"history ({base})")
        self.claims = Claims(self.history, self.siblings.files) if self.history else None

    @property
    def key(self) -> str:
        """Stands for what every finding depends on, beyond the configuration."""
        settings, base_levels = self.settings, self.history and self.history.base_settings.levels
        rules = (settings.profile, settings.levels, sorted(settings.select), sorted(settings.ignore))
        return key_of(self.today, rules, base_levels)

    def check(self, named: Sequence[Path] = ()) -> Report:
        """With no paths, the whole project."""
        project, history = self.project, self.history
        chosen = select(project, named, history, forced=self.kind is not None)
        if self.kind:
            self.siblings.files.forced = dict.fromkeys(chosen.paths, self.kind)
        diagnostics = weakened_guards(self, chosen)
        found, files, documents, gaps = Checking(self, chosen).outcome()
        self.not_checked += [*chosen.gaps, *gaps]
        for place, channel in chosen.channels:
            from rally_lint.lint.channel_files import check_channel

            damage, in_files, records = check_channel(project.root, place, channel, self.settings)
            diagnostics, files, documents = diagnostics + damage, files + in_files, documents + records
        shown, hidden = beyond_baseline(self, diagnostics + found, chosen)
        # A folder with no saved documents is no project of ours, and is left as it was.
        if ((files and not project.unsaved) or project.cache.was_loaded) and not project.tracks_cache:
            project.cache.save(project.listing.paths)
        return Report(
            diagnostics=tuple(sorted(shown, key=lambda found: found.order)),
            files=files,
            documents=documents,
            base=history.base.commit if history else None,
            base_name=history.base.name if history else None,
            not_checked=tuple(dict.fromkeys([*self.not_checked, *(history.not_checked if history else [])])),
            baselined=hidden,
        )

    def lint_known(
        self,
        parsed: "ParsedFile",
        facts: FileSummary,
        wrong: tuple[Wrong, ...] | None = None,
        *,
        history_only: bool = False,
        change: "Change | None" = None,
    ) -> list[Diagnostic]:
        """`wrong` holds the file's false claims, if they have been judged already."""
        from rally_lint import engine
        from rally_lint.context import Context

        path = parsed.source.path
        past = self.history.past(parsed, facts, change) if self.history else None
        if past and self.claims and not history_only:
            wrong = self.claims.wrong(path, facts) if wrong is None else wrong
            past = past._replace(false_claims=tuple(one.as_false_claim() for one in wrong))
        context = Context(
            today=self.today,
            agents=self.siblings.agents(path, facts),
            thread=self.siblings.thread(path, facts),
            history=past,
            history_only=history_only,
            valid=self.project.cache.valid,
        )
        return engine.lint(parsed, self.settings, context)

    def lint_source(self, source: Source, at_base: Source | None = None) -> "tuple[ParsedFile, list[Diagnostic]]":
        """Text that stands in for a file from now on. `at_base` stands in for the base's version, for this call."""
        from rally_lint.parse.file import parse

        parsed, history, change = parse(source, self.settings.catalog, self.kind), self.history, None
        facts = self.siblings.remember(parsed)
        if history and history.guard(source.path):
            change = history.change.with_version(source, at_base)
            history.change = history.change if at_base else change
        is_ours = parsed.is_relevant or change is not None or guard_of(source.path, self.settings)
        return parsed, self.lint_known(parsed, facts, change=change) if is_ours else []

    def affects_others(self, parsed: "ParsedFile") -> bool:
        facts = self.siblings.files.known(parsed.source.path)
        return bool(facts and facts.links) or guard_of(parsed.source.path, self.settings) is not None
