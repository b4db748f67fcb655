"""Reads and checks the configuration."""

import re
from collections.abc import Callable, Collection
from typing import Any

from rally_lint.disk.config_files import CONFIG_FILE, PYPROJECT
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.kinds.catalog import Catalog, builtin_catalog, template_beside
from rally_lint.kinds.shape import Shape
from rally_lint.lint.cache import Cache
from rally_lint.project.team_schema import parse_team_schema
from rally_lint.resources import load_schema
from rally_lint.settings import Settings
from rally_lint.text.encoding import decode
from rally_lint.text.keys import key_of
from rally_lint.text.spelling import label_key
from rally_lint.text.wording import nearest, shorten, suggestion

# Gives a file's bytes by its path from the root, or None. So the base's configuration reads like the present one.
Read = Callable[[str], bytes | None]


def load_settings(read: Read, cache: Cache | None = None) -> Settings:
    name, table = config_table(read)
    if not table:
        return Settings()
    try:
        return _settings(table, read, cache or Cache())
    except RallyError as error:
        raise RallyError(f"{name}: {error}") from None


def config_table(read: Read) -> tuple[str, Any]:
    """The file that holds the configuration, and its table."""
    for name in (CONFIG_FILE, PYPROJECT):
        try:
            data = read(name)
            text = "" if data is None else decode(data).removeprefix("\ufeff")
            if name == CONFIG_FILE and data is not None:
                return name, _toml(name, text)
            # Another tool's mistake in pyproject.toml is not ours to stop on.
            if "rally" in text and re.search(
                r"^\s*\[+\s*tool\b.*rally.lint|^\s*(tool\.)?\"?rally-lint\"?\s*[.=]", text, re.MULTILINE
            ):
                return name, _tool_table(_toml(name, text))
        except UnreadableError as error:
            if name == CONFIG_FILE:
                raise RallyError(f"{name} was not read, because {error.reason}. {error.remedy}") from None
    return CONFIG_FILE, {}


def _toml(name: str, text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RallyError(f"{name} is not valid TOML: {shorten(str(error), 200)}. Mend it there.") from None


def _tool_table(pyproject: dict[str, Any]) -> Any:
    tools = pyproject.get("tool")
    if isinstance(tools, dict) and "rally_lint" in tools:
        raise RallyError(f"{PYPROJECT}: unknown table `tool.rally_lint`. Did you mean `tool.rally-lint`?")
    return tools.get("rally-lint", {}) if isinstance(tools, dict) else {}


def known_rule(name: str, where: str) -> str:
    from rally_lint.rules.registry import BY_NAME

    if name not in BY_NAME:
        close = nearest(name, BY_NAME, 0.6)
        remedy = f"Did you mean `{close}`?" if close else "`rally-lint rules` lists them."
        raise RallyError(f"unknown rule `{shorten(name, 60)}` in {where}. {remedy}")
    return name


def _settings(table: Any, read: Read, cache: Cache) -> Settings:
    cache.check_once(("table", table), lambda: _validate(table))
    summary, team = table.get("summary", {}), table.get("team", {})
    most = summary.get("max-words", Settings.max_words)
    fewest = summary.get("min-words", min(Settings.min_words, most))
    if fewest > most:
        raise RallyError(f"`summary.min-words` ({fewest}) is above `summary.max-words` ({most}). Set both.")
    catalog = _catalog(table.get("kinds", {}), read, cache)
    return Settings(
        profile=table.get("profile", Settings.profile),
        exclude=tuple(table.get("exclude", ())),
        append_only=tuple(table.get("append-only", ())),
        levels=table.get("rules", {}),
        min_words=int(fewest),
        max_words=int(most),
        lead=team.get("lead", Settings.lead),
        members=tuple(team.get("members", ())),
        gate_exempt=tuple(table.get("gate", {}).get("exempt", ())),
        peer_paths=table.get("hooks", {}).get("peer-paths", Settings.peer_paths),
        catalog=catalog,
        origin=key_of(table, [kind.team_schema for kind in catalog]),
    )


def _validate(table: Any) -> None:
    from rally_lint.validation.expectation import expectation
    from rally_lint.validation.validator import errors_of

    for error in errors_of(table, load_schema("config")):
        where = shorten(".".join(key for key in error.absolute_path if isinstance(key, str)), 100)
        if error.validator == "additionalProperties" and isinstance(error.schema, dict):
            known: Collection[str] = error.schema["properties"]
            given: Any = error.instance
            key = next(key for key in given if key not in known)
            remedy = "Here the keys need no `tool.rally-lint` prefix." if key == "tool" else suggestion(key, known)
            raise RallyError(f"unknown key `{where}{'.' * bool(where)}{shorten(key, 60)}`. {remedy}")
        fault, remedy = expectation(error)
        raise RallyError(f"`{where or 'tool.rally-lint'}` {fault}. {remedy}")
    for name in table.get("rules", {}):
        known_rule(name, "`[rules]`")


def _catalog(kinds: dict[str, Any], read: Read, cache: Cache) -> Catalog:
    catalog = builtin_catalog()
    for name, table in kinds.items():
        where = f"`kinds.{shorten(name, 60)}`"
        if name not in catalog.kinds and "schema" not in table:
            close = nearest(name, catalog.kinds)
            raise RallyError(
                f"{where} is a new kind, so it needs a `schema`." + (f" Did you mean `{close}`?" if close else "")
            )
        schema = parse_team_schema(table["schema"], read, cache) if "schema" in table else None
        catalog = catalog.extended(
            name,
            schema,
            table.get("paths", ()),
            table.get("aliases", {}),
            template_beside(table["schema"]) if schema is not None else None,
        )
        kind = catalog[name]
        if kind.builtin_schema is None and not (kind.team_paths or kind.paths or kind.shape.headings):
            raise RallyError(f"{where} would match no file. Give it `paths`, or its schema an `x-rally-heading`.")
        labels = [label for shape in kind.shapes for label in _labels(shape)]
        for label in kind.aliases:
            if label_key(label) not in map(label_key, labels):
                remedy = suggestion(label, dict.fromkeys(labels)) if labels else "This kind has no labels."
                raise RallyError(
                    f"{where} has aliases for `{shorten(label, 60)}`, which is none of its labels. {remedy}"
                )
    return catalog


def _labels(shape: Shape, depth: int = 4) -> list[str]:
    inner = [label for part in shape.parts.values() if part.shape and depth for label in _labels(part.shape, depth - 1)]
    return [*shape.parts, *inner]
