"""Holds a run's findings against the baseline."""

from collections.abc import Collection
from dataclasses import dataclass

from rally_lint import engine
from rally_lint.lint.selection import Selection
from rally_lint.project.baseline import Baseline, FindingKey
from rally_lint.results import Diagnostic
from rally_lint.rules.baseline import StaleEntry
from rally_lint.rules.registry import BY_NAME
from rally_lint.settings import Settings


@dataclass(frozen=True)
class Baselining:
    baseline: Baseline
    chosen: Selection
    settings: Settings
    has_history: bool
    # The rules that this run lets no baseline hide, beyond the guards.
    never_baselined: Collection[str] = ()

    def sifted(self, findings: list[Diagnostic]) -> tuple[list[Diagnostic], int]:
        """The findings to show, and how many the baseline hides."""
        always_shown, baselinable = self._split(findings)
        new, unused = self.baseline.sift(baselinable)
        stale = [StaleEntry(self.baseline.span_of(key), key.path, key.rule) for key in unused if self._was_checked(key)]
        about_stale = engine.lint_stale_entries(stale, self.baseline.source, self.settings)
        return always_shown + new + about_stale, len(baselinable) - len(new)

    def accepting(self, findings: list[Diagnostic]) -> tuple[str, list[Diagnostic]]:
        """The text of a baseline that accepts the findings, and those that none can hide."""
        always_shown, baselinable = self._split(findings)
        return self.baseline.rewritten(baselinable, self._was_checked), always_shown

    def _split(self, findings: list[Diagnostic]) -> tuple[list[Diagnostic], list[Diagnostic]]:
        always_shown, baselinable = [], []
        for found in findings:
            if BY_NAME[found.rule].is_guard or found.rule in self.never_baselined:
                always_shown.append(found)
            else:
                baselinable.append(found)
        return always_shown, baselinable

    def _was_checked(self, key: FindingKey) -> bool:
        if not self.chosen.holds(key.path) or key.rule in self.never_baselined:
            return False
        rule = BY_NAME.get(key.rule)
        if rule is None:
            return True
        return engine.level_of(rule, self.settings) != "off" and (self.has_history or not rule.needs_history)
