"""Which rules and kinds a project has."""

from dataclasses import dataclass
from typing import Any

from rally_lint import engine, reference
from rally_lint.errors import RallyError
from rally_lint.project.project import Project
from rally_lint.results import Part
from rally_lint.rules.base import Rule
from rally_lint.rules.registry import BY_NAME, RULES
from rally_lint.settings import Level
from rally_lint.text.wording import nearest, shorten


@dataclass(frozen=True)
class RuleLevel:
    name: str
    level: Level
    summary: str


def all_rules() -> tuple[Rule[Any], ...]:
    return tuple(RULES)


def rule_levels(project: Project) -> tuple[RuleLevel, ...]:
    settings = project.require(Part.CONFIGURATION).configuration
    return tuple(RuleLevel(rule.name, engine.level_of(rule, settings), rule.summary) for rule in RULES)


def explanation(project: Project, name: str) -> str:
    """A rule's page, or a kind's with its template, in Markdown."""
    if name in BY_NAME:
        return reference.rule_text(BY_NAME[name])
    kinds = project.require(Part.CONFIGURATION).configuration.catalog.kinds
    if name in kinds:
        return reference.kind_text(kinds[name])
    if close := nearest(name, [*BY_NAME, *kinds], 0.6):
        remedy = f"Did you mean `{close}`?"
    else:
        remedy = f"`rally-lint rules` lists the rules. Kinds: {', '.join(kinds)}."
    raise RallyError(f"`{shorten(name, 60)}` is no rule or kind. {remedy}")
