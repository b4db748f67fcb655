"""Lists the files of a working folder."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rally_lint.conventions import loader
from rally_lint.conventions.layout import Layout
from rally_lint.disk.files import resolve_inside
from rally_lint.disk.git import Git
from rally_lint.errors import UnreadableError
from rally_lint.own_files import CACHE_FOLDER, STATE_FOLDER
from rally_lint.project.tree import Listing
from rally_lint.text.paths import is_template_or_package

NEVER_ENTERED = (".git", "node_modules", "__pycache__", ".hg", ".svn", ".tox", STATE_FOLDER, CACHE_FOLDER)
# A folder with one of these in it is another checkout, or a Python environment.
SIGNS_OF_ANOTHER_PROJECT = (".git", "pyvenv.cfg")


def list_files(root: Path, git: Git | None, layout: Layout) -> Listing:
    """All that git does not ignore and, even if it does, the conventions' own folders and the configured paths."""
    listing = Listing()
    if git is None:
        listing.paths.update(walk(root, "", listing))
        return listing
    visible = git.visible_files()
    listing.sparse = {path for path, is_sparse in visible.items() if is_sparse and not os.path.lexists(root / path)}
    listing.paths = visible.keys() - listing.sparse
    ignored = set(git.ignored())
    # Walking also finds the links and closed folders that git passes over in silence.
    for folder in _own_folders_in([*listing.paths, *ignored, *loader.own_folders()]):
        listing.consulted.add(folder)
        if os.path.lexists(root / folder):
            listing.paths.update(walk(root, folder, listing))
    listing.paths.update(_configured_among(ignored, root, layout, listing))
    ignored_folders = tuple(path for path in ignored if path.endswith("/"))
    unseen = listing.paths - visible.keys()
    listing.ignored = {path for path in unseen if path in ignored or path.startswith(ignored_folders)}
    return listing


def _own_folders_in(paths: Iterable[str]) -> set[str]:
    names = "|".join(map(re.escape, loader.own_folders()))
    # The first pattern is much the quicker, and rules out most paths.
    has_name = re.compile(names).search
    own_folder = re.compile(rf"(?:^|/)(?:{names})(?![^/])", re.IGNORECASE | re.ASCII)
    folders = set()
    # Most files are in a folder that has been found already.
    last = "\0"
    for path in sorted(paths):
        if path.startswith(last):
            continue
        found = own_folder.search(path) if has_name(path.lower()) else None
        if found and not is_template_or_package(path):
            last = path[: found.end()] + "/"
            folders.add(path[: found.end()])
    return folders


def _configured_among(ignored: set[str], root: Path, layout: Layout, listing: Listing) -> Iterator[str]:
    for path in ignored:
        if not path.endswith("/"):
            inside: Iterable[str] = [path]
        elif path.split("/")[-2] not in NEVER_ENTERED and layout.is_configured_within(path):
            inside = walk(root, path.removesuffix("/"), listing)
        else:
            continue
        yield from filter(layout.is_configured, inside)


def walk(root: Path, folder: str, listing: Listing) -> Iterator[str]:
    """Links to folders are followed only where they stand for one of a convention's own."""
    # Each folder, with its real location where that is known without following a link.
    waiting: list[tuple[str, str | None]] = [(folder, None)]
    while waiting:
        folder, real = waiting.pop()
        for entry in _entries_of(root, folder, real, listing):
            path = f"{folder}/{entry.name}" if folder else entry.name
            if _is_entered(root, entry, path):
                waiting.append((path, None if entry.is_symlink() else entry.path))
            elif not entry.is_dir(follow_symlinks=False):
                yield path


def _entries_of(root: Path, folder: str, real: str | None, listing: Listing) -> list[os.DirEntry[str]]:
    listing.consulted.add(folder)
    entries = []
    try:
        entries = list(os.scandir(real or resolve_inside(root, folder)))
    except UnreadableError as error:
        listing.closed[folder] = error
    except (NotADirectoryError, FileNotFoundError):
        if os.path.islink(root / folder) and not os.path.exists(root / folder):
            listing.closed[folder] = UnreadableError("it is a broken symbolic link", "Mend or remove the link.")
    except OSError as error:
        reason = f"the folder cannot be read ({error.strerror})"
        listing.closed[folder] = UnreadableError(reason, "Mend the link, or give this user permission to read it.")
    is_another_project = any(entry.name in SIGNS_OF_ANOTHER_PROJECT for entry in entries)
    if folder and is_another_project and not loader.is_own_folder(folder):
        return []
    return entries


def _is_entered(root: Path, entry: os.DirEntry[str], path: str) -> bool:
    if not entry.is_symlink():
        return entry.is_dir() and entry.name not in NEVER_ENTERED
    parent = os.path.join(os.path.realpath(root / path.rpartition("/")[0]), "")
    leads_upwards = parent.startswith(os.path.join(os.path.realpath(entry.path), ""))
    return loader.is_own_folder(path) and not leads_upwards
