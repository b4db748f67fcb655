"""Writes configuration."""

from collections.abc import Mapping, Sequence
from typing import Any

import tomlkit

from rally_lint.own_files import PYPROJECT


def setting(name: str, value: object) -> str:
    """One line, to show or to put in a comment."""
    return tomlkit.dumps({name: value}).strip()


def new_config(
    profile: str | None,
    paths_by_kind: Mapping[str, Sequence[str]],
    comments: Sequence[str] = (),
    guarded: Sequence[str] = (),
) -> str:
    """`guarded` names the conventions whose logs are to be guarded."""
    document = tomlkit.document()
    if profile:
        document["profile"] = profile
    if guarded:
        document.add(tomlkit.comment("The logs of these conventions may gain entries, and may not lose them."))
        document["guard-logs"] = list(guarded)
    for comment in comments:
        document.add(tomlkit.comment(comment))
    if paths_by_kind:
        document["kinds"] = {kind: {"paths": list(paths)} for kind, paths in paths_by_kind.items()}
    return tomlkit.dumps(document)


def for_new_project() -> str:
    """It has no hand-written approvals yet, so the gate can ask for bound ones from the start."""
    return tomlkit.dumps({"gate": {"bound": True}})


def with_guarded_logs(text: str, file: str, names: Sequence[str]) -> str:
    """A configuration's text with more conventions in `guard-logs`. Its comments and spacing stay."""
    document = tomlkit.parse(text)
    settings: Any = document
    if file == PYPROJECT:
        settings = settings["tool"]["rally-lint"]
    if "guard-logs" in settings:
        settings["guard-logs"].extend(names)
    else:
        settings["guard-logs"] = list(names)
    return tomlkit.dumps(document)


def with_kind(text: str, file: str, name: str, table: Mapping[str, object]) -> str:
    """A configuration's text with one more kind. Its comments and spacing stay."""
    document = tomlkit.parse(text)
    keys = ["tool", "rally-lint", "kinds"] if file == PYPROJECT else ["kinds"]
    value: dict[str, Any] = {name: dict(table)}
    holder: Any = document
    while keys and keys[0] in holder:
        holder = holder[keys.pop(0)]
    for key in reversed(keys):
        value = {key: value}
    holder.update(value)
    return tomlkit.dumps(document)
