"""Reports a configuration that guards less than the base's."""

from collections.abc import Iterator
from datetime import date

from rally_lint import engine
from rally_lint.context import Context, FileHistory
from rally_lint.history.weakening import Weakening, weakenings
from rally_lint.lint.selection import Selection
from rally_lint.own_files import PYPROJECT
from rally_lint.parse.document import ParsedFile
from rally_lint.project.config import config_table
from rally_lint.project.protected_files import ProtectedFiles
from rally_lint.results import Diagnostic
from rally_lint.rules.registry import RULES
from rally_lint.settings import Settings
from rally_lint.text.source import Source


def weakened_guards(protected: ProtectedFiles, chosen: Selection, settings: Settings, today: date) -> list[Diagnostic]:
    project = protected.project
    file, table = config_table(project.tree.read_optional)
    if not (chosen.holds(file) or chosen.holds(PYPROJECT)):
        return []
    before, now = project.base_settings, project.settings
    found = (*weakenings(before, now, protected.guards), *_lowered_rules(before, now))
    history = FileHistory(base=protected.history.base.commit, weakenings=found, base_levels=before.levels)
    source = project.tree.source(file) if table else Source(file, "")
    return engine.lint(ParsedFile(source), settings, Context(today=today, history=history, history_only=True))


def _lowered_rules(before: Settings, now: Settings) -> Iterator[Weakening]:
    for rule in RULES:
        was, level = engine.level_of(rule, before), engine.level_of(rule, now)
        # The gate raises `missing-file` to an error, unless it is off.
        matters = rule.is_guard or (rule.name == "missing-file" and level == "off")
        if matters and engine.is_lower(level, was):
            yield Weakening(f"lowers `{rule.name}` from {was} to {level}", rule.name)
