"""`coord boundary`."""

from pathlib import Path

import click

from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command
from rally_lint.ops.boundary import MANIFEST, check_boundary
from rally_lint.text.wording import counted


@coord_command("boundary")
@click.option(
    "--repo", type=click.Path(exists=True, file_okay=False, path_type=Path), help="By default, this checkout."
)
@click.option("--manifest", type=click.Path(path_type=Path), help=f"By default, {MANIFEST}.")
@click.option("--check", is_flag=True, help="Exit with 1 if there are findings.")
def command(call: Call, repo: Path | None, manifest: Path | None, check: bool) -> int:
    """Validate a boundary manifest, and its code's imports."""
    boundary = check_boundary(repo or call.root, manifest)
    plugins, problems = sorted(boundary.skill_entrypoints), boundary.problems
    result = {
        "schema_version": "1.0",
        "manifest": str(boundary.manifest),
        "plugins": plugins,
        "skill_entrypoints": boundary.skill_entrypoints,
        "ok": not problems,
        "findings": [{"severity": "error", "path": one.path, "message": one.message} for one in problems],
    }
    lines = [f"{one.path}: {one.message}" for one in problems]
    call.answer(result, *lines, f"Checked {counted(len(plugins), 'plugin')}: {counted(len(problems), 'finding')}.")
    return 1 if check and problems else 0
