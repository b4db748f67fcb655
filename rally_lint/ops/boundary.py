"""Checks build-loop's manifest of which code each plugin owns."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.coord.boundary import Problem, problems_in
from rally_lint.errors import RallyError
from rally_lint.text.wording import printable

MANIFEST = "scripts/rally_point/plugin_boundary.json"


class Boundary(NamedTuple):
    manifest: Path
    # For each plugin.
    skill_entrypoints: Mapping[str, list[str]]
    problems: tuple[Problem, ...]


def check_boundary(repo: Path, manifest: Path | None = None) -> Boundary:
    """A relative `manifest` begins at the current folder if it is there, and else at `repo`."""
    repo = repo.resolve()
    file = manifest.resolve() if manifest and manifest.exists() else repo / (manifest or MANIFEST)
    try:
        document = data.parsed(file.read_bytes())
    except OSError as error:
        raise RallyError(
            f"{printable(str(file))} cannot be read ({error.strerror}). Name it with `--manifest`."
        ) from None
    plugins = data.inner(document or {}, "plugins")
    entrypoints = {name: data.strings(data.inner(plugins, name).get("skill_entrypoints")) for name in plugins}
    problems = (Problem(data.text(path), data.text(message)) for path, message in problems_in(repo, document))
    return Boundary(file, entrypoints, tuple(problems))
