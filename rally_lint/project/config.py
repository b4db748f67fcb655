"""Reads the configuration."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from rally_lint.conventions import loader
from rally_lint.conventions.custom import choice_of
from rally_lint.conventions.layout import Layout
from rally_lint.conventions.path_table import ConfiguredPaths
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.kinds.catalog import Catalog, Kind, builtin_catalog, template_beside
from rally_lint.kinds.shape import Shape
from rally_lint.own_files import CONFIG_FILE, PYPROJECT
from rally_lint.project.team_schema import parse_team_schema
from rally_lint.project.validity import require_valid
from rally_lint.settings import Settings
from rally_lint.text import toml
from rally_lint.text.encoding import decode
from rally_lint.text.keys import key_of
from rally_lint.text.patterns import lazy
from rally_lint.text.spelling import label_key
from rally_lint.text.wording import nearest, shorten, suggestion

# Gives a file's bytes by its path from the root, or None. So the base's configuration reads like the present one.
Read = Callable[[str], bytes | None]
_OUR_TABLE = lazy(r"^\s*\[+\s*tool\b.*rally.lint|^\s*(tool\.)?\"?rally-lint\"?\s*[.=]", re.MULTILINE)


class ConfigTable(NamedTuple):
    # The file that holds the configuration, or that would.
    file: str
    table: Any


def load_settings(read: Read) -> Settings:
    file, table = config_table(read)
    if not table:
        return Settings()
    try:
        return _settings(table, read)
    except RallyError as error:
        raise RallyError(f"{file}: {error}") from None


def config_table(read: Read) -> ConfigTable:
    try:
        data = read(CONFIG_FILE)
        if data is not None:
            return ConfigTable(CONFIG_FILE, _toml(CONFIG_FILE, decode(data)))
    except UnreadableError as error:
        raise RallyError(f"{CONFIG_FILE} was not read, because {error.reason}. {error.remedy}") from None
    # Another tool's mistake in pyproject.toml is not ours to stop on.
    try:
        text = decode(read(PYPROJECT) or b"")
    except UnreadableError:
        text = ""
    if "rally" in text and _OUR_TABLE.search(text):
        return ConfigTable(PYPROJECT, _tool_table(_toml(PYPROJECT, text)))
    return ConfigTable(CONFIG_FILE, {})


def _toml(file: str, text: str) -> dict[str, Any]:
    try:
        return toml.loads(text)
    except toml.TomlError as error:
        raise RallyError(f"{file} is not valid TOML: {shorten(str(error), 200)}. Mend it there.") from None


def _tool_table(pyproject: dict[str, Any]) -> Any:
    tools = pyproject.get("tool")
    if not isinstance(tools, dict):
        return {}
    if "rally_lint" in tools:
        raise RallyError(f"{PYPROJECT}: unknown table `tool.rally_lint`. Did you mean `tool.rally-lint`?")
    return tools.get("rally-lint", {})


def _settings(table: Any, read: Read) -> Settings:
    require_valid("configuration", table)
    summary, team, gate = table.get("summary", {}), table.get("team", {}), table.get("gate", {})
    most = summary.get("max-words", Settings.max_words)
    fewest = summary.get("min-words", min(Settings.min_words, most))
    if fewest > most:
        raise RallyError(f"`summary.min-words` ({fewest}) is above `summary.max-words` ({most}). Set both.")
    kinds = _kinds(table.get("kinds", {}), read)
    exclude, append_only = tuple(table.get("exclude", ())), tuple(table.get("append-only", ()))
    return Settings(
        profile=table.get("profile", Settings.profile),
        exclude=exclude,
        append_only=append_only,
        levels=table.get("rules", {}),
        min_words=int(fewest),
        max_words=int(most),
        lead=team.get("lead", Settings.lead),
        members=tuple(team.get("members", ())),
        gate_exempt=tuple(gate.get("exempt", ())),
        gate_bound=gate.get("bound", False),
        gate_trusted_authors=tuple(gate.get("trusted-authors", ())),
        gate_host_approvals=gate.get("host-approvals", False),
        gate_reverts=gate.get("reverts", False),
        peer_paths=table.get("hooks", {}).get("peer-paths", Settings.peer_paths),
        conventions=choice_of(
            table.get("conventions"), table.get("custom-conventions", {}), table.get("guard-logs", ())
        ),
        catalog=Catalog(kinds, _layout(kinds, append_only, exclude, table.get("memory-folder", ""))),
        origin=key_of(table, [kind.team_schema for kind in kinds]),
    )


def _layout(kinds: list[Kind], append_only: tuple[str, ...], exclude: tuple[str, ...], memory_folder: str) -> Layout:
    # A team's own kinds claim a path before the built-in ones.
    own_first = sorted(kinds, key=lambda kind: kind.builtin_schema is not None)
    configured = ConfiguredPaths(
        kinds=tuple((kind.name, kind.team_paths) for kind in own_first),
        kinds_by_schema=tuple((kind.name, kind.schema_paths) for kind in kinds),
        append_only=append_only,
        exclude=exclude,
        memory_folder=_plain_folder(memory_folder),
    )
    return Layout.of(loader.always_on(), configured)


def _plain_folder(given: str) -> str:
    names = [name for name in given.replace("\\", "/").split("/") if name not in ("", ".")]
    is_plain = names and ".." not in names and not set(given) & set("*?[]{}:") and not given.startswith("/")
    if given and not is_plain:
        raise RallyError(f"`memory-folder` must name one folder inside the project, unlike `{shorten(given, 80)}`.")
    return "/".join(names)


def _kinds(tables: dict[str, Any], read: Read) -> list[Kind]:
    kinds = dict(builtin_catalog().kinds)
    for name, table in tables.items():
        where = f"`kinds.{shorten(name, 60)}`"
        has_schema = "schema" in table
        if name not in kinds and not has_schema:
            close = nearest(name, kinds)
            guess = f" Did you mean `{close}`?" if close else ""
            raise RallyError(f"{where} is a new kind, so it needs a `schema`.{guess}")
        kinds[name] = Kind(
            name,
            builtin_schema=kinds[name].builtin_schema if name in kinds else None,
            team_schema=parse_team_schema(table["schema"], read) if has_schema else None,
            team_paths=tuple(table.get("paths", ())),
            aliases=table.get("aliases", {}),
            team_template=template_beside(table["schema"]) if has_schema else None,
        )
        _check_kind(kinds[name], where)
    return list(kinds.values())


def _check_kind(kind: Kind, where: str) -> None:
    if kind.builtin_schema is None and not (kind.team_paths or kind.paths or kind.shape.headings):
        raise RallyError(f"{where} would match no file. Give it `paths`, or its schema an `x-rally-heading`.")
    if not kind.aliases:
        return
    labels = [label for shape in kind.shapes for label in _labels(shape)]
    for label in kind.aliases:
        if label_key(label) not in map(label_key, labels):
            remedy = suggestion(label, dict.fromkeys(labels)) if labels else "This kind has no labels."
            raise RallyError(f"{where} has aliases for `{shorten(label, 60)}`, which is none of its labels. {remedy}")


def _labels(shape: Shape, depth: int = 4) -> list[str]:
    """A schema may refer to itself, so only so many levels are read."""
    labels = list(shape.parts)
    for part in shape.parts.values():
        if part.shape and depth:
            labels += _labels(part.shape, depth - 1)
    return labels
