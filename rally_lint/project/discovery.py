"""Lists the files that could hold documents."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from rally_lint import layout
from rally_lint.disk.files import resolve_inside
from rally_lint.disk.git import Git
from rally_lint.errors import UnreadableError
from rally_lint.text.patterns import lazy

_PROTOCOL_FOLDER = lazy(r"(?:^|/)\.(?:ai|build-loop)(?![^/])", re.IGNORECASE | re.ASCII)
_NEVER_ENTERED = (
    ".git",
    "node_modules",
    "__pycache__",
    ".hg",
    ".svn",
    ".tox",
    layout.STATE_FOLDER,
    layout.CACHE_FOLDER,
)


class Listing:
    def __init__(self, paths: set[str] | None = None) -> None:
        self.paths = paths or set()
        # Tracked, but left out of a sparse checkout.
        self.sparse: set[str] = set()
        # In the protocol's folders, but ignored by git.
        self.ignored: set[str] = set()
        # Folders that could not be entered.
        self.closed: dict[str, UnreadableError] = {}
        # The folders that were looked for, or into.
        self.consulted: set[str] = set()


def list_files(root: Path, git: Git | None) -> Listing:
    """All that git does not ignore, and the protocol's own folders even if it does."""
    listing = Listing()
    if git is None:
        listing.paths.update(walk(root, "", listing))
        return listing
    visible = git.visible_files()
    listing.sparse = {path for path, is_sparse in visible.items() if is_sparse and not os.path.lexists(root / path)}
    listing.paths = visible.keys() - listing.sparse
    ignored = set(git.ignored())
    ignored_folders = tuple(path for path in ignored if path.endswith("/"))
    # Walking the protocol's folders also finds the links and closed folders that git passes over in silence.
    tops = {_protocol_top(path) for path in (*listing.paths, *ignored, *layout.PROTOCOL_FOLDERS)}
    for top in filter(None, tops):
        listing.consulted.add(top)
        if os.path.lexists(root / top):
            listing.paths.update(walk(root, top, listing))
    unseen = listing.paths - visible.keys()
    listing.ignored = {path for path in unseen if path in ignored or path.startswith(ignored_folders)}
    return listing


def _protocol_top(path: str) -> str:
    lowered = path.lower()
    found = _PROTOCOL_FOLDER.search(path) if ".ai" in lowered or ".build-loop" in lowered else None
    return path[: found.end()] if found and not layout.is_skipped(path) else ""


def walk(root: Path, folder: str, listing: Listing) -> Iterator[str]:
    """Links to folders are followed only where they stand for one of the protocol's own."""
    # Each folder, with its real location where that is known without following a link.
    waiting: list[tuple[str, str | None]] = [(folder, None)]
    while waiting:
        folder, real = waiting.pop()
        listing.consulted.add(folder)
        try:
            entries = list(os.scandir(real or resolve_inside(root, folder)))
        except UnreadableError as error:
            listing.closed[folder] = error
            continue
        except (NotADirectoryError, FileNotFoundError):
            if os.path.islink(root / folder) and not os.path.exists(root / folder):
                listing.closed[folder] = UnreadableError("it is a broken symbolic link", "Mend or remove the link.")
            continue
        except OSError as error:
            reason = f"the folder cannot be read ({error.strerror})"
            listing.closed[folder] = UnreadableError(reason, "Mend the link, or give this user permission to read it.")
            continue
        if (
            folder
            and any(entry.name in (".git", "pyvenv.cfg") for entry in entries)
            and not layout.is_protocol_folder(folder)
        ):
            continue
        for entry in entries:
            path = f"{folder}/{entry.name}" if folder else entry.name
            if _is_entered(root, entry, path):
                waiting.append((path, None if entry.is_symlink() else entry.path))
            elif not entry.is_dir(follow_symlinks=False):
                yield path


def _is_entered(root: Path, entry: os.DirEntry[str], path: str) -> bool:
    if not entry.is_symlink():
        return entry.is_dir() and entry.name not in _NEVER_ENTERED
    above = os.path.join(os.path.realpath(root / path.rpartition("/")[0]), "")
    return layout.is_protocol_folder(path) and not above.startswith(os.path.join(os.path.realpath(entry.path), ""))
