"""Checks the paths that handoffs and reports claim against git."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from rally_lint.lint import uncached
from rally_lint.lint.files import Files
from rally_lint.lint.summary import FileSummary, PackedClaim, PackedFalseClaim, is_as_at_base
from rally_lint.project.history import History
from rally_lint.review.claims import covered, readings
from rally_lint.text.keys import key_of
from rally_lint.text.wording import nearest

# Finding a similar path is slow, so a run does it only so many times, and among only so many paths.
_MAX_SUGGESTIONS = 20
_MAX_COMPARED = 2000


class Claims:
    def __init__(self, history: History, files: Files) -> None:
        self.history = history
        self.files = files
        self.project = files.project
        self.layout = files.project.settings.layout
        self._suggestions_left = _MAX_SUGGESTIONS
        # An editor asks about one file at every keystroke.
        self._at_base: dict[str, list[FileSummary]] = {}

    def false_claims(self, path: str, summary: FileSummary) -> tuple[PackedFalseClaim, ...]:
        """Only claims that are new since the base are checked."""
        if not summary.claims or is_as_at_base(self.history, path, summary.ids):
            return ()
        claims = self.files.result(path, "new claims", self._base_key, lambda: self._new_claims(path, summary))
        missing = [claim for claim in claims if not self._is_real(claim[0], path)]
        found = list(self._missing(missing, path))
        if self.history.base.spans_branch and path not in self.project.listing.ignored:
            found += self._unchanged([claim for claim in claims if claim not in missing], path)
        return tuple(found)

    @cached_property
    def _deleted_paths(self) -> list[str]:
        listing = self.project.listing
        gone = self.history.base_tree.entries().keys() - listing.paths - listing.sparse
        return sorted(path for path in gone if self.layout.classify(path).is_readable)

    @cached_property
    def _base_key(self) -> str:
        return key_of(self.history.base.commit, self._deleted_paths)

    def _new_claims(self, path: str, summary: FileSummary) -> list[PackedClaim]:
        if path not in self._at_base:
            self._at_base[path] = uncached.summaries.at_base(self.project, [path])
        before = self._at_base[path] or self._moved_from(summary)
        old = Counter(claim[0] for file in before for claim in file.claims)
        new = []
        for claim in summary.claims:
            if old[claim[0]] > 0:
                old[claim[0]] -= 1
            elif readings(claim[0], path, self.layout):
                new.append(claim)
        return new

    def _moved_from(self, summary: FileSummary) -> list[FileSummary]:
        """The deleted files that a new one seems to be made from."""
        return [file for file in self._deleted if not set(summary.headings).isdisjoint(file.headings)]

    @cached_property
    def _deleted(self) -> list[FileSummary]:
        return uncached.summaries.at_base(self.project, self._deleted_paths)

    @cached_property
    def _known(self) -> set[str]:
        return self.project.listing.paths | self.history.base_tree.entries().keys() | self.history.commits.paths

    def _is_real(self, claim: str, document: str) -> bool:
        paths = readings(claim, document, self.layout)
        if any(path in self._known or self.project.tree.exists(path) for path in paths):
            return True
        return bool(covered(claim, document, self._known, self.layout))

    def _missing(self, claims: list[PackedClaim], document: str) -> Iterator[PackedFalseClaim]:
        # A build's output is absent from a fresh clone.
        meant = {claim: readings(claim[0], document, self.layout) for claim in claims}
        ignored = self.history.git.ignores([path for paths in meant.values() for path in paths])
        for claim, paths in meant.items():
            if ignored.isdisjoint(paths):
                similar = self._nearest(paths[0], document, self.project.listing.paths)
                yield PackedFalseClaim(claim, is_missing=True, nearest=similar)

    @cached_property
    def _touched(self) -> set[str]:
        return self.history.changed.keys() | self.history.commits.paths

    def _unchanged(self, claims: list[PackedClaim], document: str) -> Iterator[PackedFalseClaim]:
        for claim in claims:
            paths = readings(claim[0], document, self.layout)
            if not self._touched.isdisjoint(paths) or covered(claim[0], document, self._touched, self.layout):
                continue
            # Git knows nothing of an ignored file, or of one inside a submodule.
            if covered(claim[0], document, self.history.base_tree.entries(), self.layout):
                similar = self._nearest(paths[0], document, self.history.changed)
                yield PackedFalseClaim(claim, is_missing=False, nearest=similar)

    def _nearest(self, wanted: str, document: str, paths: Iterable[str]) -> str | None:
        """A file of the same name, else a similar one in the same folder, else a very similar one anywhere."""
        self._suggestions_left -= 1
        if self._suggestions_left < 0:
            return None
        folder, name = posixpath.split(wanted.casefold())
        others = [path for path in sorted(paths) if path != document]
        same_name = [path for path in others if posixpath.basename(path.casefold()) == name]
        same_folder = [path for path in others if posixpath.dirname(path.casefold()) == folder]
        return (
            nearest(wanted, same_name, 0)
            or nearest(wanted, same_folder[:_MAX_COMPARED], 0.6)
            or nearest(wanted, others[:_MAX_COMPARED], 0.75)
        )
