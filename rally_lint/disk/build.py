"""Tells one build of rally-lint from another, which a version number does not when it is installed from git."""

import os
import sys
from functools import cache
from importlib.machinery import PathFinder

from rally_lint import resources
from rally_lint.text.keys import key_of

# These decide what a document is read as.
_LIBRARIES = ("markdown_it", "jsonschema", "referencing", "yaml")


@cache
def build_key(left_out: tuple[str, ...] = ()) -> str:
    """It changes when Python, one of our files or one of the libraries does. Raises `OSError`.

    `left_out` names folders that cannot affect the caller. Each file costs a system call.
    """
    files = [spec.origin for spec in map(PathFinder.find_spec, _LIBRARIES) if spec and spec.origin]
    folders = [os.path.dirname(resources.__file__), os.fspath(resources.SCHEMAS), os.fspath(resources.TEMPLATES)]
    skipped = {"__pycache__", "_data", *left_out}
    while folders:
        for entry in os.scandir(folders.pop()):
            if entry.name in skipped:
                continue
            if entry.is_dir():
                folders.append(entry.path)
            else:
                files.append(entry.path)
    files.sort()
    stats = [(status.st_size, status.st_mtime_ns, status.st_ctime_ns) for status in map(os.stat, files)]
    return key_of(sys.version, "\n".join(files), stats)
