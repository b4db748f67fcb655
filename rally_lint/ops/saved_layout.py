"""What the hook needs of a layout to pass over an unrelated file without opening the project.

It is saved with a checksum that also covers all that the layout was made from: the program, the configuration, and the
refs that decide the base. That includes inodes and change times, so a copied, committed or edited one is not used.
"""

import json
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress

from rally_lint import __version__
from rally_lint.ops.hook_notes import Notes, file_stat, name_for
from rally_lint.project.root import find_marked_root, is_checkout

__all__ = ["SavedLayout", "find_marked_root", "forget", "is_checkout", "recall", "remember", "sources_state"]

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# The code and data that make a layout.
_LAYOUT_PACKAGES = ("conventions", "project")
_BASE_VARIABLES = ("GIT_", "GITHUB_", "GITLAB_", "CI")
_BASE_FILES = ("HEAD", "MERGE_HEAD", "packed-refs", "shallow", "reftable/tables.list")
_REF_FOLDERS = ("refs/heads", "refs/remotes", "refs/replace")
# Opening the project is quicker than searching a larger folder.
_MAX_NAMES_SEARCHED = 5000


class SavedLayout:
    def __init__(
        self,
        keywords: Sequence[str],
        memories: Sequence[str],
        configuration_files: Sequence[str],
        protected: Sequence[str] = (),
        folders: Sequence[str] = (),
    ) -> None:
        # In lower case. They include those of conventions that the project does not use yet.
        self.keywords = list(keywords)
        self.memories = list(memories)
        # Those that the configuration was read from, or would be if they existed.
        self.configuration_files = list(configuration_files)
        # The protected files, other than those in the folders.
        self.protected = list(protected)
        # Those to which protected files are added: a memory's entries and archives, and the runs.
        self.folders = list(folders)

    def stats_in_folders(self, root: str) -> str:
        paths = []
        for folder in self.folders:
            with suppress(OSError):
                names = sorted(os.listdir(os.path.join(root, folder)))
                paths += [f"{folder}/{name}" for name in names if name.endswith(".md")]
        return stats_of(root, paths)

    def may_have_role(self, root: str | None, path: str) -> bool:
        """False only if the path surely has no role, kind or protection."""
        if root:
            path = path.removeprefix(root)
        lowered = path.replace("\\", "/").lower()
        return any(keyword in lowered for keyword in self.keywords)

    def may_hold_role(self, root: str | None, folder: str) -> bool:
        """False only if that is so of every file in the folder."""
        searched = 0
        for parent, folders, files in os.walk(folder):
            searched += len(folders) + len(files)
            if searched > _MAX_NAMES_SEARCHED:
                return True
            if any(self.may_have_role(root, os.path.join(parent, name)) for name in (*folders, *files)):
                return True
        return False


def stats_of(root: str, paths: Sequence[str]) -> str:
    """A line for each file, with a tab before its path."""
    return "".join(f"{file_stat(os.path.join(root, path))}\t{path}\n" for path in paths)


def recall(notes: Notes, root: str | None) -> SavedLayout | None:
    """None if none is saved, or it may be out of date. With no root, the layout of a path outside any project."""
    try:
        saved = json.loads(notes.read(_name(root)) or "")
        layout = SavedLayout(**saved["layout"])
        is_current = saved["checksum"] == _checksum(layout, sources_state(root, layout.configuration_files))
    except (ValueError, TypeError, LookupError, RecursionError):
        return None
    return layout if is_current else None


def remember(notes: Notes, root: str | None, layout: SavedLayout, state: object) -> None:
    """`state` is from before the layout was read, so that a change meanwhile is noticed."""
    notes.write(_name(root), json.dumps({"layout": vars(layout), "checksum": _checksum(layout, state)}))


def forget(notes: Notes, root: str | None) -> None:
    notes.forget(_name(root))


def _name(root: str | None) -> str:
    return name_for("layout", root or "") + ".json"


def _checksum(layout: SavedLayout, state: object) -> int:
    return zlib.crc32(ascii((vars(layout), state)).encode())


def sources_state(root: str | None, configuration_files: Sequence[str]) -> object:
    """It changes whenever the layout could."""
    program = [file_stat(__file__), __version__]
    for package in _LAYOUT_PACKAGES:
        entries = os.scandir(os.path.join(_PACKAGE, package))
        program += sorted(file_stat(entry.path) for entry in entries if entry.is_file())
    if root is None:
        return program
    configuration = [file_stat(os.path.join(root, path)) for path in configuration_files]
    variables = sorted((name, os.environ[name]) for name in os.environ if name.startswith(_BASE_VARIABLES))
    return root, program, configuration, variables, [_refs_state(folder) for folder in _git_folders(root)]


def _git_folders(root: str) -> list[str]:
    """The checkout's own, and the one that it shares with other worktrees."""
    own = os.environ.get("GIT_DIR") or os.path.join(root, ".git")
    if os.path.isfile(own):
        own = os.path.join(root, _first_line(own).removeprefix("gitdir: "))
    shared = _first_line(os.path.join(own, "commondir"))
    if shared:
        return [own, os.path.join(own, shared)]
    return [own]


def _first_line(path: str) -> str:
    with suppress(OSError), open(path, "rb") as file:
        return os.fsdecode(file.readline().strip())
    return ""


def _refs_state(git_folder: str) -> list[str]:
    state = [file_stat(os.path.join(git_folder, name)) for name in _BASE_FILES]
    # Git moves a ref by renaming a file, which changes the folder that it is in.
    for top in _REF_FOLDERS:
        state += sorted(file_stat(folder) for folder, _, _ in os.walk(os.path.join(git_folder, top)))
    return state
