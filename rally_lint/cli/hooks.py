"""`rally-lint hook`, `install`, `uninstall` and `doctor`."""

import shutil
from difflib import unified_diff
from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.hooks import entry
from rally_lint.hooks.event import HOSTS
from rally_lint.ops.doctor import examine
from rally_lint.ops.install import Plan
from rally_lint.ops.project import open_project
from rally_lint.results import Part
from rally_lint.text.encoding import decode

_hosts = click.argument("hosts", nargs=-1, type=click.Choice(list(HOSTS)))
_dry_run = click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")


@click.command()
@click.option("--host", type=click.Choice(list(HOSTS)), help="The host, for events that do not show it.")
def hook(host: str | None) -> int:
    """Answer one agent event from standard input. `install` sets this up."""
    return entry.main(["--host", host] if host else [])


@click.command()
@_hosts
@click.option("--program", metavar="COMMAND", help="How hosts start rally-lint, if it is not on their PATH.")
@_dry_run
def install(hosts: tuple[str, ...], program: str | None, dry_run: bool) -> None:
    """Add hooks, a slash command, a guide and the merge driver.

    With no host named: each that has a folder in the project, or else all.
    """
    plan = Plan(open_project(Path.cwd()).require(Part.REPOSITORY))
    chosen = list(hosts) or [host for host in HOSTS if (plan.project.root / f".{host}").is_dir()] or list(HOSTS)
    plan.install(chosen, program)
    if "codex" in chosen and plan.changes:
        plan.remarks.append("Codex skips a new hook until you trust it in `/hooks`.")
    if not program and not shutil.which("rally-lint"):
        plan.remarks.append("`rally-lint` is not on PATH, so the hooks cannot run. Put it there, or use `--program`.")
    _finish(plan, dry_run)


@click.command()
@_hosts
@_dry_run
def uninstall(hosts: tuple[str, ...], dry_run: bool) -> None:
    """Remove what `install` added, for the named hosts or all."""
    plan = Plan(open_project(Path.cwd()).require(Part.REPOSITORY))
    plan.uninstall(hosts or list(HOSTS))
    _finish(plan, dry_run)


def _finish(plan: Plan, dry_run: bool) -> None:
    lines: list[str] = []
    for draft in plan.changes:
        sides = (decode(data).splitlines() for data in (draft.original or b"", draft.data))
        done = f"{'Wrote' if draft.data else 'Removed'} {draft.path}."
        lines += unified_diff(next(sides), next(sides), draft.path, draft.path, lineterm="") if dry_run else [done]
    if plan.driver is not None:
        lines.append(f"The merge driver {'would be' if dry_run else 'is'} {'set' if plan.driver else 'removed'}.")
    if not dry_run:
        plan.carry_out()
    output.say(*lines or ["There is nothing to change."], *plan.remarks)


@click.command()
def doctor() -> int:
    """Check the configuration, base, channel and hooks. Exits with 1 on a problem."""
    results = list(examine(open_project(Path.cwd()).require(Part.REPOSITORY)))
    for name, result in results:
        output.say(f"{result.state:8}{name}: {result.text}", *[f"{'':8}help: {result.remedy}"] * bool(result.remedy))
    return int(any(result.state == "problem" for _, result in results))
