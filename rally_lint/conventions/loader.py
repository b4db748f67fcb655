"""Reads the conventions in this folder. The hook loads it on every call, so it imports next to nothing."""

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # schemas/convention.json describes the keys.
    Convention = dict[str, Any]
else:
    Convention = dict

_FOLDER = os.path.dirname(__file__)
_loaded: "list[Convention]" = []


def built_in() -> "list[Convention]":
    """In the order in which they claim a path."""
    if not _loaded:
        names = sorted(name for name in os.listdir(_FOLDER) if name.endswith(".json"))
        _loaded.extend(sorted(map(_read, names), key=lambda convention: convention.get("order", 1)))
    return _loaded


def _read(name: str) -> "Convention":
    with open(os.path.join(_FOLDER, name), "rb") as file:
        convention: Convention = json.load(file)
    return convention


def always_on() -> "list[Convention]":
    """The protocol applies to every project."""
    return [convention for convention in built_in() if convention.get("is-protocol")]


def own_folders() -> list[str]:
    """The folders that hold nothing but agents' files. They are read even if git ignores them."""
    return [folder for convention in always_on() for folder in convention.get("own-folders", ())]


def is_own_folder(path: str) -> bool:
    """Whether a path is one of `own_folders`, or a folder in one that its convention keeps documents in."""
    lowered = f"/{path}".lower()
    inner = (
        entry["path"].rpartition("/")[0]
        for convention in always_on()
        if convention.get("own-folders")
        for entry in convention["files"]
        if "role" in entry
    )
    return any(folder and lowered.endswith(f"/{folder}".lower()) for folder in (*own_folders(), *inner))


def usual_paths(kind: str) -> list[str]:
    """The patterns that give a file this kind when nothing is configured."""
    return [entry["path"] for convention in always_on() for entry in convention["files"] if entry.get("kind") == kind]


def channel_folder() -> str:
    """Where a project's channel is made, from its root."""
    return str(next(convention["channel"] for convention in always_on() if "channel" in convention))
