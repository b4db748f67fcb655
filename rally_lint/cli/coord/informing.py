"""`coord boundary`, `docs`, `help` and `where`."""

from pathlib import Path

import click

from rally_lint.cli.coord.common import Call, coord_command
from rally_lint.coord.boundary import MANIFEST, check_boundary
from rally_lint.resources import PROTOCOL_PAGES
from rally_lint.text.wording import counted


@coord_command()
@click.option(
    "--repo", type=click.Path(exists=True, file_okay=False, path_type=Path), help="By default, this checkout."
)
@click.option("--manifest", type=click.Path(path_type=Path), help=f"By default, {MANIFEST}.")
@click.option("--check", is_flag=True, help="Exit with 1 if there are findings.")
def boundary(call: Call, repo: Path | None, manifest: Path | None, check: bool) -> int:
    """Validate a boundary manifest, and its code's imports."""
    root = (repo or call.place.root).resolve()
    result = check_boundary(
        root, manifest.resolve() if manifest and manifest.exists() else root / (manifest or MANIFEST)
    )
    lines = [f"{one['path']}: {one['message']}" for one in result["findings"]]
    call.answer(
        result, *lines, f"Checked {counted(len(result['plugins']), 'plugin')}: {counted(len(lines), 'finding')}."
    )
    return int(check and not result["ok"])


@coord_command()
def docs(call: Call) -> None:
    """Print the rules of a run, for an agent to follow."""
    text = (PROTOCOL_PAGES / "coordination.md").read_text("utf-8")
    text = text[text.index("## Verdicts") :]
    call.answer({"constitution": text}, *text.splitlines())


@coord_command("help")
def list_commands(call: Call) -> None:
    """List the commands."""
    context = click.get_current_context().parent
    assert context is not None
    group = context.command
    assert isinstance(group, click.Group)
    commands = (group.get_command(context, name) for name in group.list_commands(context))
    table = {str(command.name): (command.help or "").partition("\n")[0] for command in commands if command}
    call.answer({"commands": table}, *(f"{name:9} {text}" for name, text in table.items()))


@coord_command()
def where(call: Call) -> None:
    """Print the channel's folder, and why it is that one."""
    place = call.place
    rivals = [str(rival) for rival in place.rivals]
    result = {
        "channel_dir": str(place.channel),
        "app_slug": place.slug,
        "resolved_via": place.why,
        "exists": place.channel.is_dir(),
    }
    lines = [f"Another channel exists, and is not read: {rival}" for rival in rivals] + [
        f"Note: {note}." for note in place.notes
    ]
    call.answer(
        result | {"other_channels": rivals, "notes": place.notes}, str(place.channel), f"Why: {place.why}.", *lines
    )
