"""Lists the files that could hold documents."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rally_lint import layout
from rally_lint.disk.files import resolve_inside
from rally_lint.disk.git import Git
from rally_lint.errors import UnreadableError

_NEVER_ENTERED = (".git", "node_modules", "__pycache__", ".hg", ".svn", ".tox", layout.STATE_FOLDER)


@dataclass
class Listing:
    paths: set[str] = field(default_factory=set)
    # Tracked, but left out of a sparse checkout.
    sparse: set[str] = field(default_factory=set)
    # In the protocol's folders, but ignored by git.
    ignored: set[str] = field(default_factory=set)
    # Folders that could not be entered.
    closed: dict[str, UnreadableError] = field(default_factory=dict)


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
        if os.path.lexists(root / top):
            listing.paths.update(walk(root, top, listing))
    unseen = listing.paths - visible.keys()
    listing.ignored = {path for path in unseen if path in ignored or path.startswith(ignored_folders)}
    return listing


def _protocol_top(path: str) -> str:
    lowered = path.lower()
    if ".ai" not in lowered and ".build-loop" not in lowered:
        return ""
    parts = path.split("/")
    depth = next((at for at, part in enumerate(parts) if part.lower() in layout.PROTOCOL_FOLDERS), None)
    return "" if depth is None or layout.is_skipped(path) else "/".join(parts[: depth + 1])


def walk(root: Path, folder: str, listing: Listing) -> Iterator[str]:
    """Links to folders are followed only where they stand for one of the protocol's own."""
    waiting = [folder]
    while waiting:
        folder = waiting.pop()
        try:
            entries = list(os.scandir(resolve_inside(root, folder)))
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
                waiting.append(path)
            elif not entry.is_dir(follow_symlinks=False):
                yield path


def _is_entered(root: Path, entry: os.DirEntry[str], path: str) -> bool:
    if not entry.is_symlink():
        return entry.is_dir() and entry.name not in _NEVER_ENTERED
    above = os.path.join(os.path.realpath(root / path.rpartition("/")[0]), "")
    return layout.is_protocol_folder(path) and not above.startswith(os.path.join(os.path.realpath(entry.path), ""))
