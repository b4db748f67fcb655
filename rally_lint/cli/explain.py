"""`rally-lint rules` and `rally-lint explain`."""

from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.ops.project import open_project
from rally_lint.ops.rules import explanation, rule_levels


@click.command()
def rules() -> None:
    """List the rules, with their levels in this project."""
    found = rule_levels(open_project(Path.cwd()))
    width = max(len(rule.name) for rule in found)
    output.say(*(f"{rule.name:{width}}  {rule.level:7}  {rule.summary}" for rule in found))


@click.command()
@click.argument("name", metavar="RULE|KIND")
def explain(name: str) -> None:
    """Explain a rule, or a kind of document with its template."""
    output.say(*explanation(open_project(Path.cwd()), name).splitlines())
