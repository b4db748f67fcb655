"""Reports a configuration that guards less than the base's."""

from typing import TYPE_CHECKING

from rally_lint.disk.config_files import CONFIG_FILE, PYPROJECT
from rally_lint.lint.selection import Selection
from rally_lint.project.config import config_table
from rally_lint.results import Diagnostic
from rally_lint.text.source import Source

if TYPE_CHECKING:
    from rally_lint.lint.run import LintRun


def weakened_guards(session: "LintRun", chosen: Selection) -> list[Diagnostic]:
    project, history = session.project, session.history
    if history is None or not (chosen.holds(CONFIG_FILE) or chosen.holds(PYPROJECT)):
        return []
    before, now = history.base_settings, project.settings
    if before.origin == now.origin:
        return []
    from rally_lint import engine
    from rally_lint.context import Context, FileHistory
    from rally_lint.history.weakening import Weakening, weakenings
    from rally_lint.parse.document import ParsedFile
    from rally_lint.rules.registry import RULES

    name, table = config_table(project.read_optional)
    if not (chosen.holds(name) or chosen.holds(PYPROJECT)):
        return []
    found = list(weakenings(before, now, history.guards))
    for rule in (rule for rule in RULES if rule.is_guard or rule.name == "missing-file"):
        was, level = engine.level_of(rule, before), engine.level_of(rule, now)
        if engine.is_lower(level, was) and (rule.is_guard or level == "off"):
            found.append(Weakening(f"lowers `{rule.name}` from {was} to {level}", rule.name))
    past = FileHistory(base=history.base.commit, weakenings=tuple(found), base_levels=before.levels)
    parsed = ParsedFile(project.source(name) if table else Source(name, ""))
    return engine.lint(parsed, session.settings, Context(today=session.today, history=past, history_only=True))
