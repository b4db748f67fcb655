"""Resolves a path that a document claims to the files that it means."""

import posixpath
import re
from collections.abc import Collection

from rally_lint.conventions.layout import Layout
from rally_lint.text import globs


def readings(claim: str, document: str, layout: Layout) -> list[str]:
    """The paths that a claim may mean, nearest first.

    It starts at the document's package, or beside a document that is in none; or else at the root.
    """
    claim, beside = globs.composed(claim), posixpath.dirname(document)
    package = layout.classify(document).project
    starts = [beside if package is None else package, ""]
    if claim.startswith("../"):
        starts = [beside]
    paths = (posixpath.normpath(posixpath.join(start, claim.lstrip("/"))) for start in starts)
    return [path for path in dict.fromkeys(paths) if path != "." and not path.startswith("..")]


def covered(claim: str, document: str, paths: Collection[str], layout: Layout) -> set[str]:
    """Those of the paths that a claim names: one file, all in a folder, or all that a glob matches."""
    for reading in readings(claim, document, layout):
        if reading in paths:
            return {reading}
        glob = globs.compiled(reading) if re.search(r"[*?{]", reading) else None
        if found := {path for path in paths if _names(reading, glob, globs.composed(path))}:
            return found
    return set()


def _names(reading: str, glob: globs.Glob | None, path: str) -> bool:
    return path == reading or path.startswith(f"{reading}/") or (glob is not None and glob.matches(path))
