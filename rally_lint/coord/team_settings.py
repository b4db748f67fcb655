"""Reads `[coord]` from the configuration, without the rest of it. Validating that is the project's job."""

from pathlib import Path
from typing import Any, NamedTuple

from rally_lint.coord.checkouts import Checkouts
from rally_lint.disk import files
from rally_lint.errors import UnreadableError
from rally_lint.own_files import CONFIG_FILE, PYPROJECT
from rally_lint.text import toml
from rally_lint.text.encoding import decode


class TeamSettings(NamedTuple):
    is_shared: bool = False
    name: str | None = None
    # Why the two above may be wrong.
    problem: str | None = None


def team_settings(checkouts: Checkouts) -> TeamSettings:
    """The main checkout's count too, since a worktree's branch may be older than the team's server."""
    found = [_settings_of(checkout) for checkout in dict.fromkeys((checkouts.main, checkouts.root))]
    return TeamSettings(
        is_shared=any(one.is_shared for one in found),
        name=next((one.name for one in found if one.name), None),
        problem=next((one.problem for one in found if one.problem), None),
    )


def _settings_of(checkout: Path) -> TeamSettings:
    file = CONFIG_FILE if (checkout / CONFIG_FILE).exists() else PYPROJECT
    try:
        text = decode(files.read_bytes(checkout, file))
        if "coord" not in text or (file == PYPROJECT and "rally-lint" not in text):
            return TeamSettings()
        table = toml.loads(text)
    except FileNotFoundError:
        return TeamSettings()
    except (UnreadableError, toml.TomlError):
        return TeamSettings(problem=f"{checkout / file} cannot be read, and it may choose the channel. Mend it.")
    if file == PYPROJECT:
        table = _inner(_inner(table, "tool"), "rally-lint")
    coord = _inner(table, "coord")
    name = coord.get("name")
    if name is not None and not isinstance(name, str):
        return TeamSettings(True, problem=f"In {checkout / file}, `coord.name` must be a string.")
    # A mistyped `true` must not start a channel of this clone's own.
    return TeamSettings(coord.get("shared", False) is not False, name)


def _inner(table: dict[str, Any], key: str) -> dict[str, Any]:
    value = table.get(key)
    return value if isinstance(value, dict) else {}
