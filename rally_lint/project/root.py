"""Finds the root that a path belongs to, so that its result does not depend on the current folder."""

import os
from pathlib import Path

from rally_lint import layout
from rally_lint.disk.config_files import CONFIG_FILE, PYPROJECT
from rally_lint.disk.git import Git


def find_root(path: Path) -> tuple[Path, Git | None]:
    absolute = Path(os.path.abspath(path))
    folders = [folder for folder in (absolute, *absolute.parents) if os.path.isdir(folder)]
    # A link that stands for one of the protocol's folders belongs to the repository that it is in, wherever it leads.
    links = [
        at for at, folder in enumerate(folders) if folder.is_symlink() and layout.is_protocol_folder(folder.as_posix())
    ]
    folders = folders[links[-1] + 1 :] if links else folders
    if git := Git.find(folders[0].resolve()):
        return git.root, git
    return _plain_root(folders).resolve(), None


def _plain_root(folders: list[Path]) -> Path:
    """Outside git: the nearest folder with a configuration, else with a protocol folder, else the current one."""
    for folder in folders:
        if os.path.exists(folder / CONFIG_FILE) or _configures_us(folder / PYPROJECT):
            return folder
    for folder in folders:
        # Tools keep a `.ai` or `.build-loop` of their own in the home folder.
        is_home = os.path.realpath(folder) == os.path.realpath(os.path.expanduser("~")) and folder != folders[0]
        if folder.name.lower() in layout.PROTOCOL_FOLDERS:
            return folder.parent
        if not is_home and any(os.path.isdir(folder / name) for name in layout.PROTOCOL_FOLDERS):
            return folder
    return Path.cwd() if Path.cwd() in folders else folders[0]


def _configures_us(pyproject: Path) -> bool:
    try:
        return pyproject.is_file() and b"tool.rally-lint" in pyproject.read_bytes()
    except OSError:
        return False
