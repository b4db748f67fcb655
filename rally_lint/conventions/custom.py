"""Makes a `Choice` of what a team's configuration says of conventions."""

import re
from collections.abc import Sequence
from typing import Any

from rally_lint.conventions import loader
from rally_lint.conventions.detection import Choice
from rally_lint.conventions.loader import Convention
from rally_lint.conventions.path_patterns import ConventionPattern
from rally_lint.errors import RallyError
from rally_lint.text.wording import shorten, suggestion

# Each wildcard multiplies the ways in which a path can be tried.
_MAX_WILDCARDS = 4


def choice_of(pinned: list[str] | None, tables: dict[str, Any], guarded: Sequence[str] = ()) -> Choice:
    """The tables must have passed their schema. Raises `RallyError` for what a schema cannot see."""
    built_in = [convention["name"] for convention in loader.built_in()]
    for name in tables:
        if name in built_in:
            raise RallyError(f"`custom-conventions.{name}` has the name of a built-in convention. Choose another.")
    known = [*built_in, *tables]
    for key, names in (("conventions", pinned or ()), ("guard-logs", guarded)):
        for name in names:
            if name not in known:
                raise RallyError(f"unknown convention `{shorten(name, 60)}` in `{key}`. {suggestion(name, known)}")
    custom = tuple(_convention(name, table) for name, table in tables.items())
    return Choice(None if pinned is None else tuple(pinned), custom, tuple(guarded))


def _convention(name: str, table: dict[str, Any]) -> Convention:
    convention: Convention = {"name": name, "title": name, **table, "is-custom": True}
    convention["files"] = [_with_patterns(entry) for entry in table.get("files", ())]
    for key in ("skip", "detect"):
        if key in table:
            convention[key] = [_pattern(one) if isinstance(one, str) else _with_patterns(one) for one in table[key]]
    return convention


def _with_patterns(entry: dict[str, Any]) -> dict[str, Any]:
    others = {key: list(map(_pattern, entry[key])) for key in ("beside", "needs") if key in entry}
    return entry | others | {"path": _pattern(entry["path"])}


def _pattern(written: str) -> str:
    """Takes `./notes`, `.\\notes` and `notes` as the configuration's other paths do: each names a folder."""
    text = re.sub(r"^\./", "/", written.replace("\\", "/"))
    if re.search(r"\?|\[(?!0-9\])|(?:^|/)\.\./", text):
        raise RallyError(f"the path `{shorten(written, 60)}` may have only `*`, `**/`, `{{a,b}}` and `[0-9]` in it.")
    if len(re.findall(r"\*+", text)) > _MAX_WILDCARDS:
        raise RallyError(f"the path `{shorten(written, 60)}` has more than {_MAX_WILDCARDS} wildcards. Simplify it.")
    if re.fullmatch(r"[^.*{}]+", text.rpartition("/")[2]):
        text += "/"
    return ConventionPattern(text).text
