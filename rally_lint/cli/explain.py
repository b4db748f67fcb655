"""`rally-lint rules` and `rally-lint explain`."""

from pathlib import Path

import click

from rally_lint import engine, reference
from rally_lint.cli import output
from rally_lint.errors import RallyError
from rally_lint.project.project import Project
from rally_lint.rules.registry import BY_NAME, RULES
from rally_lint.text.wording import nearest, shorten


@click.command()
def rules() -> None:
    """List the rules, with their levels in this project."""
    settings = Project.around(Path.cwd()).settings
    width = max(map(len, BY_NAME))
    output.write(
        "".join(f"{rule.name:{width}}  {engine.level_of(rule, settings):7}  {rule.summary}\n" for rule in RULES)
    )


@click.command()
@click.argument("name", metavar="RULE|KIND")
def explain(name: str) -> None:
    """Explain a rule, or a kind of document with its template."""
    if name in BY_NAME:
        output.write(reference.rule_text(BY_NAME[name]))
        return
    kinds = Project.around(Path.cwd()).settings.catalog.kinds
    if name not in kinds:
        close = nearest(name, [*BY_NAME, *kinds], 0.6)
        remedy = (
            f"Did you mean `{close}`?" if close else f"`rally-lint rules` lists the rules. Kinds: {', '.join(kinds)}."
        )
        raise RallyError(f"`{shorten(name, 60)}` is no rule or kind. {remedy}")
    output.say(*reference.kind_text(kinds[name]).splitlines())
