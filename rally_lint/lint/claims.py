"""Checks the paths that handoffs and reports claim against git."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from rally_lint import layout
from rally_lint.lint.files import Files
from rally_lint.lint.summary import Claimed, FileSummary, summary_of
from rally_lint.project.history import History
from rally_lint.text import globs
from rally_lint.text.keys import key_of
from rally_lint.text.source import Span
from rally_lint.text.wording import nearest

if TYPE_CHECKING:
    from rally_lint.context import FalseClaim

_MAX_SUGGESTIONS = 20


def readings(claim: str, document: str) -> list[str]:
    """A claim may start at its package's folder, at the root, or beside a document that is in no `.ai/`."""
    folder = layout.project_folder(document) if layout.ai_folder(document) else posixpath.dirname(document)
    claim = globs.composed(claim)
    starts = [posixpath.dirname(document)] if claim.startswith("../") else [folder, ""]
    paths = (posixpath.normpath(posixpath.join(start, claim.lstrip("/"))) for start in starts)
    return [path for path in dict.fromkeys(paths) if path != "." and not path.startswith("..")]


def covered(claim: str, document: str, paths: Collection[str]) -> set[str]:
    """What a claim names: one file, all in a folder, or all that a glob matches. The nearest reading wins."""
    for reading in readings(claim, document):
        if reading in paths:
            return {reading}
        glob = globs.compiled(reading) if re.search(r"[*?{]", reading) else None
        found = {
            path
            for path in paths
            if (name := globs.composed(path)) == reading
            or name.startswith(f"{reading}/")
            or (glob and glob.matches(name))
        }
        if found:
            return found
    return set()


class Wrong(NamedTuple):
    """A false claim, as plain data."""

    claim: Claimed
    is_missing: bool
    nearest: str | None

    def as_false_claim(self) -> "FalseClaim":
        from rally_lint.context import FalseClaim
        from rally_lint.parse.node import Claim

        return FalseClaim(Claim(self.claim[0], Span(*self.claim[1:]), True), self.is_missing, self.nearest)


class Claims:
    def __init__(self, history: History, files: Files) -> None:
        self.history = history
        self.files = files
        self.project = history.project
        self._suggestions_left = _MAX_SUGGESTIONS

    def wrong(self, path: str, facts: FileSummary) -> tuple[Wrong, ...]:
        if not facts.claims or self.history.is_as_at_base(path, facts):
            return ()
        claims = self.files.result(path, "new claims", self._base_key, lambda: self._new_claims(path, facts))
        missing = [claim for claim in claims if not self._is_real(claim[0], path)]
        # A build's output is absent from a fresh clone.
        ignored = self.history.git.ignores([reading for claim in missing for reading in readings(claim[0], path)])
        found = [
            Wrong(claim, is_missing=True, nearest=self._nearest(claim[0], path, self.project.listing.paths))
            for claim in missing
            if ignored.isdisjoint(readings(claim[0], path))
        ]
        if self.history.base.spans_branch and path not in self.project.listing.ignored:
            found += self._untouched([claim for claim in claims if claim not in missing], path)
        return tuple(found)

    @cached_property
    def _base_key(self) -> str:
        return key_of(self.history.base.commit, self.history.deleted_paths)

    def _new_claims(self, path: str, facts: FileSummary) -> list[Claimed]:
        before = [summary_of(file) for file in self.history.parsed_at_base([path])] or self._moved_away(facts)
        old = Counter(claim[0] for file in before for claim in file.claims)
        new = []
        for claim in facts.claims:
            old[claim[0]] -= 1
            new += [claim] if old[claim[0]] < 0 and readings(claim[0], path) else []
        return new

    def _moved_away(self, facts: FileSummary) -> list[FileSummary]:
        """The deleted files that this new one seems to be made from."""
        return [file for file in self._deleted if not set(facts.headings).isdisjoint(file.headings)]

    @cached_property
    def _deleted(self) -> list[FileSummary]:
        return [summary_of(file) for file in self.history.deleted_documents]

    @cached_property
    def _known(self) -> set[str]:
        return self.project.listing.paths | self.history.tree.keys() | self.history.commits.paths

    def _is_real(self, claim: str, document: str) -> bool:
        if any(path in self._known or self.project.exists(path) for path in readings(claim, document)):
            return True
        return bool(covered(claim, document, self._known))

    @cached_property
    def _touched(self) -> set[str]:
        return self.history.changed.keys() | self.history.commits.paths

    def _untouched(self, claims: list[Claimed], document: str) -> Iterator[Wrong]:
        for claim in claims:
            path, touched = claim[0], self._touched
            is_touched = not touched.isdisjoint(readings(path, document)) or covered(path, document, touched)
            # Git knows nothing of an ignored file, or of one inside a submodule.
            if not is_touched and covered(path, document, self.history.tree):
                yield Wrong(claim, is_missing=False, nearest=self._nearest(path, document, self.history.changed))

    def _nearest(self, claim: str, document: str, paths: Iterable[str]) -> str | None:
        self._suggestions_left -= 1
        if self._suggestions_left < 0:
            return None
        wanted = readings(claim, document)[0]
        folder, name = posixpath.split(wanted.casefold())
        split = [(path, *posixpath.split(path.casefold())) for path in sorted(paths) if path != document]
        namesakes = [path for path, _, other in split if other == name]
        near = [path for path, other, _ in split if other == folder]
        return (
            nearest(wanted, namesakes, 0)
            or nearest(wanted, near[:2000], 0.6)
            or nearest(wanted, (path for path, *_ in split[:2000]), 0.75)
        )
