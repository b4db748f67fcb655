"""What a caller may choose for one run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rally_lint.errors import RallyError
from rally_lint.kinds.catalog import Kind
from rally_lint.lint import uncached
from rally_lint.results import Part
from rally_lint.settings import PROFILES, Settings
from rally_lint.text.wording import shorten, suggestion


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CheckOptions:
    """How a run differs from the usual one."""

    # Read the named files as this kind.
    kind: str | None = None
    profile: str | None = None
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    # These stand in for the configured team.
    lead: str | None = None
    members: tuple[str, ...] | None = None
    # Also run the rules that are for an audit on the records that the change leaves alone.
    every_record: bool = False
    # Also hold every log and record against the whole history.
    is_audit: bool = False
    no_baseline: bool = False
    write_baseline: bool = False
    # Go on with a broken configuration, base or baseline, and list it as not checked.
    despite_problems: bool = False
    use_cache: bool = False
    # Only a program's own front end may fork it.
    use_workers: bool = False
    # Is told how many files are done, and of how many.
    progress: Callable[[int, int], None] | None = None
    # The same for commits, while the history is read.
    history_progress: Callable[[int, int], None] | None = None

    @property
    def parts_needed(self) -> tuple[Part, ...]:
        return tuple(part for part in Part if not (part is Part.BASELINE and self.no_baseline))

    def applied_to(self, settings: Settings) -> Settings:
        if self.profile is not None and self.profile not in PROFILES:
            raise RallyError(f"Unknown profile `{shorten(self.profile, 60)}`. {suggestion(self.profile, PROFILES)}")
        if self.select:
            settings = replace(settings, select=uncached.rule_names.known_rules(self.select, "`--select`"))
        if self.ignore:
            settings = replace(settings, ignore=uncached.rule_names.known_rules(self.ignore, "`--ignore`"))
        return replace(
            settings,
            profile=self.profile or settings.profile,
            lead=self.lead or settings.lead,
            members=settings.members if self.members is None else self.members,
        )

    def forced_kind(self, settings: Settings) -> Kind | None:
        if self.kind is None:
            return None
        kinds = settings.catalog.kinds
        if self.kind not in kinds:
            raise RallyError(f"Unknown kind `{shorten(self.kind, 60)}`. {suggestion(self.kind, kinds)}")
        return kinds[self.kind]
