"""Finds the root that a path belongs to, so that its result does not depend on the current folder.

The hook asks this on every call, so it starts no process and imports next to nothing.
"""

import os

from rally_lint.conventions import loader
from rally_lint.own_files import CONFIG_FILE, PYPROJECT


def find_root(path: str | os.PathLike[str]) -> str:
    """The top of the path's checkout. Outside git, the folder that has its configuration or its agents' files.

    A path that belongs to no project has the current folder, if it is inside that, and else its own.
    """
    folders = _folders_of(path)
    root = _marked_root(folders)
    if root is None:
        root = os.getcwd() if os.getcwd() in folders else folders[0]
    return os.path.realpath(root)


def find_marked_root(path: str | os.PathLike[str]) -> str | None:
    """As `find_root`, but None for a path that belongs to no project."""
    root = _marked_root(_folders_of(path))
    return os.path.realpath(root) if root else None


def is_checkout(folder: str | os.PathLike[str]) -> bool:
    """Sandboxes make empty `.git` folders, which git passes over too."""
    marker = os.path.join(folder, ".git")
    if os.path.isdir(marker) and os.access(marker, os.X_OK):
        return os.path.lexists(os.path.join(marker, "HEAD"))
    return os.path.lexists(marker)


def _with_parents(path: str) -> list[str]:
    paths = [path]
    while os.path.dirname(paths[-1]) != paths[-1]:
        paths.append(os.path.dirname(paths[-1]))
    return paths


def _folders_of(path: str | os.PathLike[str]) -> list[str]:
    """The folders that hold a path, nearest first."""
    folders: list[str] = []
    for folder in filter(os.path.isdir, _with_parents(os.path.abspath(path))):
        # A link that stands for a convention's folder belongs to the project that it is in, wherever it leads.
        if os.path.islink(folder) and loader.is_own_folder(folder.replace(os.sep, "/")):
            folders.clear()
        else:
            folders.append(folder)
    return folders


def _marked_root(folders: list[str]) -> str | None:
    if "GIT_DIR" in os.environ:
        # Git sets this for its own hooks, and then takes the folder that it runs them in for the top.
        return os.environ.get("GIT_WORK_TREE") or os.getcwd()
    checkouts = filter(is_checkout, _with_parents(os.path.realpath(folders[0])))
    return next(checkouts, None) or next(filter(_has_configuration, folders), None) or _with_own_folder(folders)


def _has_configuration(folder: str) -> bool:
    if os.path.exists(os.path.join(folder, CONFIG_FILE)):
        return True
    pyproject = os.path.join(folder, PYPROJECT)
    if not (os.path.isfile(pyproject) and os.access(pyproject, os.R_OK)):
        return False
    with open(pyproject, "rb") as file:
        return b"tool.rally-lint" in file.read()


def _with_own_folder(folders: list[str]) -> str | None:
    home, own_folders = os.path.realpath(os.path.expanduser("~")), loader.own_folders()
    for folder in folders:
        if os.path.basename(folder).lower() in own_folders:
            return os.path.dirname(folder)
        # Tools keep folders of these names in the home folder, for their own use.
        is_home = folder != folders[0] and os.path.realpath(folder) == home
        if not is_home and any(os.path.isdir(os.path.join(folder, name)) for name in own_folders):
            return folder
    return None
