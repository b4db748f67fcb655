"""Looks for coord files where a pattern points, without listing the whole checkout."""

import hashlib
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from rally_lint.conventions import loader
from rally_lint.disk import files
from rally_lint.errors import UnreadableError
from rally_lint.text import paths


def usual_folders() -> list[str]:
    """From the root of a checkout, or of a package in it."""
    return [posixpath.dirname(pattern) for pattern in loader.usual_paths("coord")]


def run_folders_among(listed: Iterable[str]) -> set[str]:
    """The usual folders, at any depth and in any letter case, that these paths lie in or lead to."""
    found = set()
    folders = {folder: folder.partition("/") for folder in usual_folders()}
    for path in listed:
        for folder, (top, _, rest) in folders.items():
            if top not in path.lower() or paths.is_template_or_package(path):
                continue
            start = _start_of(folder, path)
            if start is not None:
                found.add(path[: start + len(folder)])
            elif posixpath.basename(path.rstrip("/")).lower() == top:
                found.add(posixpath.join(path, rest))
    return found


def package_of(path: str) -> str:
    """The folder, with its slash, that has the usual folder that a run is in. Empty for the root."""
    for folder in usual_folders():
        start = _start_of(folder, path)
        if start:
            return path[:start]
    return ""


def _start_of(folder: str, path: str) -> int | None:
    """Where a path goes through a folder, in any letter case."""
    # Lower-casing other letters may change their number.
    at = f"/{path}/".encode("ascii", "replace").lower().find(f"/{folder}/".encode())
    return at if at >= 0 else None


def runs_in(checkout: Path, folder: str) -> Iterator[str]:
    """The documents in a usual folder, which are runs whatever the configuration says. Raises `OSError`."""
    place = checkout / folder
    if not place.is_dir():
        for one in (place, place.parent):
            if os.path.lexists(one) and not one.is_dir():
                raise OSError(0, "it is no folder, or a broken link", str(one))
    for path in _paths_under(checkout, folder, depth=1):
        is_other = paths.is_readme(path) or paths.is_left_by_a_tool(path) or paths.is_template_or_package(path)
        if paths.is_markdown(path) and not is_other:
            yield path


def may_be_anywhere(pattern: str) -> bool:
    return not _fixed_parts(pattern) and _depth(pattern) is None


def paths_near(checkout: Path, pattern: str) -> Iterator[str]:
    """All that could match, and perhaps more. Raises `OSError`."""
    fixed = _fixed_parts(pattern)
    if ".." in fixed:
        return
    start = "/".join(fixed)
    if fixed == _parts(pattern) and os.path.lexists(checkout / start):
        yield start
    yield from _paths_under(checkout, start, _depth(pattern))


def digest_of(checkout: Path, path: str) -> str:
    """Empty if the file is absent."""
    try:
        return hashlib.sha256(files.read_bytes(checkout, path)).hexdigest()
    except FileNotFoundError:
        return ""
    except UnreadableError as error:
        return error.reason


def _parts(pattern: str) -> list[str]:
    return [part for part in pattern.replace("\\", "/").split("/") if part not in ("", ".")]


def _fixed_parts(pattern: str) -> list[str]:
    return list(takewhile(lambda part: not re.search(r"[*?\[{]", part), _parts(pattern)))


def _depth(pattern: str) -> int | None:
    """How many levels below its fixed start a pattern reaches. None if there is no bound."""
    parts = _parts(pattern)
    names_a_folder = not parts or pattern.endswith("/") or not re.search(r"[.*?]", parts[-1])
    if "**" in pattern or names_a_folder:
        return None
    return len(parts) - len(_fixed_parts(pattern))


def _paths_under(checkout: Path, folder: str, depth: int | None) -> Iterator[str]:
    if depth == 0:
        return
    try:
        entries = list(os.scandir(checkout / folder))
    except FileNotFoundError:
        if os.path.islink(checkout / folder) and not paths.is_markdown(folder):
            raise OSError(0, "it is a broken symbolic link", str(checkout / folder)) from None
        return
    except NotADirectoryError:
        return
    for entry in entries:
        path = posixpath.join(folder, entry.name)
        yield path
        # A folder with a `.git` is another checkout.
        if entry.is_dir(follow_symlinks=False) and not os.path.lexists(os.path.join(entry, ".git")):
            yield from _paths_under(checkout, path, None if depth is None else depth - 1)
