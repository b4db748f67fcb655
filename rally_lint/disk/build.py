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
def build_key() -> str:
    """It changes when Python, one of our files or one of the libraries does. Raises `OSError`."""
    files = [spec.origin for spec in map(PathFinder.find_spec, _LIBRARIES) if spec and spec.origin]
    folders = [os.path.dirname(resources.__file__), os.fspath(resources.SCHEMAS), os.fspath(resources.TEMPLATES)]
    while folders:
        for entry in os.scandir(folders.pop()):
            if entry.name in ("__pycache__", "_data"):
                continue
            if entry.is_dir():
                folders.append(entry.path)
            else:
                files.append(entry.path)
    stats = [(path, os.stat(path)) for path in sorted(files)]
    return key_of(sys.version, [(path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for path, stat in stats])
