"""Resolves a path that a document claims to the files that it means."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cached_property

from rally_lint.conventions.layout import Layout
from rally_lint.review.patches import key_of
from rally_lint.text import globs


class PathIndex(frozenset[str]):
    """Paths that many claims are held against. A claim then costs as much as it matches, and no pass over all."""

    @cached_property
    def _in_order(self) -> list[tuple[str, str]]:
        return sorted((globs.composed(path), path) for path in self)

    @cached_property
    def by_key(self) -> dict[str, str]:
        """By the key that a patch digest has for each."""
        return {key_of(path): path for path in self}

    def starting_with(self, prefix: str) -> list[str]:
        first = bisect_left(self._in_order, (prefix, ""))
        end = bisect_left(self._in_order, (prefix + "\U0010ffff", ""))
        return [path for _, path in self._in_order[first:end]]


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


def covered(claim: str, document: str, paths: Collection[str], layout: Layout, *, one_file: bool = False) -> set[str]:
    """Those of the paths that a claim names: one file or, unless `one_file`, all in a folder or matched by a glob."""
    for reading in readings(claim, document, layout):
        if reading in paths:
            return {reading}
        found = named_by(reading, paths)
        if one_file:
            found = {path for path in found if globs.composed(path) == reading}
        if found:
            return found
    return set()


def named_by(reading: str, paths: Collection[str]) -> set[str]:
    """For one of a claim's readings."""
    glob = globs.compiled(reading) if re.search(r"[*?{]", reading) else None
    candidates: Iterable[str] = paths
    if isinstance(paths, PathIndex):
        plain_start = re.split(r"[*?{\[\\!]", reading, maxsplit=1)[0]
        candidates = paths.starting_with(plain_start.rstrip("/"))
    return {path for path in candidates if _names(reading, glob, globs.composed(path))}


def _names(reading: str, glob: globs.Glob | None, path: str) -> bool:
    return path == reading or path.startswith(f"{reading}/") or (glob is not None and glob.matches(path))
