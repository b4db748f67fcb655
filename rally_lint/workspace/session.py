"""One run of the linter over a project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path

from rally_lint import engine, layout
from rally_lint.context import Context, Past
from rally_lint.diagnostic import Diagnostic, Report
from rally_lint.disk.atomic import write_atomically
from rally_lint.errors import RallyError
from rally_lint.history.change import Change
from rally_lint.history.guards import guard_of
from rally_lint.history.weakening import Weakening, weakenings
from rally_lint.kinds.catalog import Kind
from rally_lint.model.threads import thread_file
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import parse
from rally_lint.rules import BY_NAME, RULES
from rally_lint.rules.base import Stage
from rally_lint.rules.syntax import invalid_syntax, unreadable_file
from rally_lint.settings import PROFILES, Settings
from rally_lint.source import Source
from rally_lint.wording import printable, shorten, suggestion
from rally_lint.workspace.base import Base, choose_base
from rally_lint.workspace.baseline import Baseline, Key
from rally_lint.workspace.channel_files import channel_of, check_channel
from rally_lint.workspace.claims import Claims
from rally_lint.workspace.config import PYPROJECT, config_table, known_rule
from rally_lint.workspace.history import History
from rally_lint.workspace.project import Project
from rally_lint.workspace.selection import Selection, select
from rally_lint.workspace.siblings import Siblings


@dataclass(frozen=True, kw_only=True)
class Options:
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


def utc_today() -> date:
    return datetime.now(UTC).date()


class Session:
    def __init__(self, project: Project, options: Options) -> None:
        self.project = project
        self.settings = options.applied_to(project.settings)
        self.kind = options.forced_kind(project.settings)
        self.today = utc_today()
        self.siblings = Siblings(project)
        self.not_checked: list[str] = []
        self.options = options
        self.never_baselined: set[str] = set()
        self.history: History | None = None
        base = choose_base(project.git, options.base)
        if isinstance(base, Base) and project.git:
            self.history = History(project, project.git, base, self.today)
        else:
            self.not_checked.append(f"history ({base})")
        self.claims = Claims(self.history) if self.history else None

    def check(self, named: Sequence[Path] = ()) -> Report:
        """With no paths, the whole project."""
        chosen = select(self.project, named, self.history.guards if self.history else (), forced=self.kind is not None)
        self.not_checked += chosen.gaps
        diagnostics = self._weakened_guards(chosen)
        files = documents = 0
        for place in (self.project.root / one for one in chosen.named if named):
            if channel := channel_of(place):
                found, in_files, records = check_channel(
                    self.project.root, place, channel, self.settings, Context(today=self.today)
                )
                diagnostics, files, documents = diagnostics + found, files + in_files, documents + records
        for path in sorted(chosen.paths | chosen.guarded):
            parsed = self.project.parse(path, self.kind if path in chosen.paths else None)
            is_linted = path in chosen.paths and parsed is not None
            parsed = parsed or ParsedFile(Source(path, ""))
            self._note_gaps(parsed)
            if parsed.is_relevant or path in chosen.guarded or guard_of(path, self.settings):
                self.siblings.remember(parsed)
                diagnostics += self.lint(parsed, history_only=not is_linted)
                files += parsed.is_relevant and is_linted
                documents += len(parsed.documents) if is_linted else 0
        shown, hidden = self._beyond_baseline(diagnostics, chosen)
        history = self.history
        return Report(
            diagnostics=tuple(sorted(shown, key=lambda found: found.order)),
            files=files,
            documents=documents,
            base=history.base.commit if history else None,
            base_name=history.base.name if history else None,
            not_checked=tuple(dict.fromkeys([*self.not_checked, *(history.not_checked if history else [])])),
            baselined=hidden,
        )

    def lint(self, parsed: ParsedFile, *, history_only: bool = False, change: Change | None = None) -> list[Diagnostic]:
        past = self.history.past(parsed, change) if self.history else None
        if past and self.claims and not history_only:
            past = replace(past, false_claims=self.claims.false_claims(parsed))
        context = Context(
            today=self.today,
            agents=self.siblings.agents(parsed),
            thread=self.siblings.thread(parsed),
            past=past,
            history_only=history_only,
        )
        return engine.lint(parsed, self.settings, context)

    def lint_source(self, source: Source, at_base: Source | None = None) -> tuple[ParsedFile, list[Diagnostic]]:
        """Text that stands in for a file from now on. `at_base` stands in for the base's version, for this call."""
        parsed, history, change = parse(source, self.settings.catalog, self.kind), self.history, None
        self.siblings.remember(parsed)
        if history and source.path in history.guards:
            change = history.change.with_version(source, at_base)
            history.change = history.change if at_base else change
        is_ours = parsed.is_relevant or change is not None or guard_of(source.path, self.settings)
        return parsed, self.lint(parsed, change=change) if is_ours else []

    def affects_others(self, parsed: ParsedFile) -> bool:
        own = thread_file(parsed)
        return bool(own and own.links) or guard_of(parsed.source.path, self.settings) is not None

    def _weakened_guards(self, chosen: Selection) -> list[Diagnostic]:
        history = self.history
        name, table = config_table(self.project.read_optional)
        if history is None or not (chosen.holds(name) or chosen.holds(PYPROJECT)):
            return []
        before, now = history.base_settings, self.project.settings
        found = list(weakenings(before, now, history.guards))
        for rule in (rule for rule in RULES if rule.is_guard or rule.name == "missing-file"):
            was, level = engine.level_of(rule, before), engine.level_of(rule, now)
            if engine.is_lower(level, was) and (rule.is_guard or level == "off"):
                found.append(Weakening(f"lowers `{rule.name}` from {was} to {level}", rule.name))
        past = Past(base=history.base.commit, weakenings=tuple(found), base_levels=before.levels)
        parsed = ParsedFile(self.project.source(name) if table else Source(name, ""))
        return engine.lint(parsed, self.settings, Context(today=self.today, past=past, history_only=True))

    def _beyond_baseline(self, diagnostics: list[Diagnostic], chosen: Selection) -> tuple[list[Diagnostic], int]:
        """The findings to show, and how many the baseline hides."""
        if self.options.no_baseline and not self.options.write_baseline:
            return diagnostics, 0

        def was_checked(key: Key) -> bool:
            rule = BY_NAME.get(key.rule)
            ran = rule is None or (
                engine.level_of(rule, self.settings) != "off" and bool(self.history or not rule.needs_history)
            )
            return ran and chosen.holds(key.path) and key.rule not in self.never_baselined

        firm = [one for one in diagnostics if BY_NAME[one.rule].is_guard or one.rule in self.never_baselined]
        soft = [one for one in diagnostics if not (BY_NAME[one.rule].is_guard or one.rule in self.never_baselined)]
        baseline = Baseline(self.project, layout.BASELINE)
        if self.options.write_baseline:
            write_atomically(self.project.root / layout.BASELINE, baseline.rewritten(soft, was_checked).encode())
            return firm, len(soft)
        new, left = baseline.sift(soft)
        stale = tuple((baseline.span_of(key), key.path, key.rule) for key in left if was_checked(key))
        context = Context(today=self.today, stale_entries=stale)
        notes = engine.lint_stage(ParsedFile(baseline.source), self.settings, context, Stage.BASELINE)
        return firm + new + notes, len(soft) - len(new)

    def _note_gaps(self, parsed: ParsedFile) -> None:
        """What `unreadable-file` does not report must still not pass as checked."""
        path = printable(parsed.source.path)
        if parsed.unreadable and (not parsed.is_protocol or engine.level_of(unreadable_file, self.settings) == "off"):
            self.not_checked.append(f"{path} ({parsed.unreadable.reason})")
        elif parsed.is_broken and engine.level_of(invalid_syntax, self.settings) == "off":
            self.not_checked.append(f"{path} (it does not parse)")
