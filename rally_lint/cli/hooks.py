"""`rally-lint hook`, `install`, `uninstall` and `doctor`."""

from difflib import unified_diff
from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.hooks import entry
from rally_lint.hosts.catalog import hosts_with_hooks
from rally_lint.ops import install as installing
from rally_lint.ops.doctor import diagnose
from rally_lint.ops.install import InstallPlan
from rally_lint.ops.plan import Draft
from rally_lint.ops.project import Project, open_project
from rally_lint.text.encoding import decode

_HOST = click.Choice(list(hosts_with_hooks()))
_hosts = click.argument("hosts", nargs=-1, type=_HOST)
_dry_run = click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")


class _NeverRefusing(click.Command):
    """A host takes the exit status of a usage error for a denial, so wrong arguments are only recorded."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        given = " ".join(args)
        try:
            return super().parse_args(ctx, args)
        except click.UsageError:
            ctx.params = {"host": None, "usage_error": f"unknown arguments {given}"}
            return []


@click.command(cls=_NeverRefusing)
@click.option("--host", type=_HOST, help="The host, for events that do not show it.")
def hook(host: str | None, usage_error: str | None = None) -> int:
    """Answer one agent event from standard input. `install` sets this up."""
    return entry.main(host, usage_error)


@click.command()
@_hosts
@click.option("--program", metavar="COMMAND", help="How hosts start rally-lint, if it is not on their PATH.")
@_dry_run
def install(hosts: tuple[str, ...], program: str | None, dry_run: bool) -> None:
    """Add hooks, the MCP server, a slash command, a guide and the merge driver.

    With no host named: each that has a folder or its own files in the project, or else all the usual ones.
    """
    project = open_project(Path.cwd())
    _carry_out(project, installing.install(project, hosts, program), dry_run)


@click.command()
@_hosts
@_dry_run
def uninstall(hosts: tuple[str, ...], dry_run: bool) -> None:
    """Remove what `install` added, for the named hosts or all."""
    project = open_project(Path.cwd())
    _carry_out(project, installing.uninstall(project, hosts), dry_run)


def _carry_out(project: Project, plan: InstallPlan, dry_run: bool) -> None:
    lines: list[str] = []
    for draft in plan.changes:
        if dry_run:
            lines += _diff(draft)
        elif draft.data:
            lines.append(f"Wrote {draft.path}.")
        else:
            lines.append(f"Removed {draft.path}.")
    if plan.driver is not None:
        verb = "would be" if dry_run else "is"
        outcome = "set" if plan.driver else "removed"
        lines.append(f"The merge driver {verb} {outcome}.")
    if not lines:
        lines.append("There is nothing to change.")
    lines += plan.notes
    if not dry_run:
        lines += installing.apply_install(project, plan)
    output.say(*lines)


def _diff(draft: Draft) -> list[str]:
    before = decode(draft.original or b"").splitlines()
    after = decode(draft.data).splitlines()
    return list(unified_diff(before, after, draft.path, draft.path, lineterm=""))


@click.command()
def doctor() -> int:
    """Check the configuration, base, channel and hooks. Exits with 1 on a problem."""
    diagnosis = diagnose(open_project(Path.cwd()), Path.cwd())
    for name, result in diagnosis.results:
        output.say(f"{result.state:8}{name}: {result.text}")
        if result.remedy:
            output.say(f"{'':8}help: {result.remedy}")
    return 1 if diagnosis.has_problem else 0
