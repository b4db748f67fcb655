"""Checks the paths that handoffs and reports claim against git."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from rally_lint import globs, layout
from rally_lint.context import FalseClaim
from rally_lint.model.threads import claims_of
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.node import Claim
from rally_lint.wording import nearest
from rally_lint.workspace.history import History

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


def _claims(parsed: ParsedFile) -> list[Claim]:
    return [claim for one in parsed.documents if not one.is_instruction for claim in claims_of(one) if claim.certain]


class Claims:
    def __init__(self, history: History) -> None:
        self.history = history
        self.project = history.project
        self._suggestions_left = _MAX_SUGGESTIONS

    def false_claims(self, parsed: ParsedFile) -> tuple[FalseClaim, ...]:
        path = parsed.source.path
        claims = self._new_claims(parsed) if _claims(parsed) else []
        missing = [claim for claim in claims if not self._is_real(claim, path)]
        # A build's output is absent from a fresh clone.
        ignored = self.history.git.ignores([reading for claim in missing for reading in readings(claim.path, path)])
        found = [
            FalseClaim(claim, is_missing=True, nearest=self._nearest(claim, path, self.project.listing.paths))
            for claim in missing
            if ignored.isdisjoint(readings(claim.path, path))
        ]
        if self.history.base.spans_branch and path not in self.project.listing.ignored:
            found += self._untouched([claim for claim in claims if claim not in missing], path)
        return tuple(found)

    def _new_claims(self, parsed: ParsedFile) -> list[Claim]:
        path = parsed.source.path
        if self.history.is_as_at_base(parsed.source):
            return []
        before = self.history.parsed_at_base([path]) or self._moved_away(parsed)
        old = Counter(claim.path for file in before for claim in _claims(file))
        new = []
        for claim in _claims(parsed):
            old[claim.path] -= 1
            new += [claim] if old[claim.path] < 0 and readings(claim.path, path) else []
        return new

    def _moved_away(self, parsed: ParsedFile) -> list[ParsedFile]:
        """The deleted files that this new one seems to be made from."""
        headings = {document.root.text for document in parsed.documents}
        return [
            file for file in self.history.deleted_documents if any(one.root.text in headings for one in file.documents)
        ]

    @cached_property
    def _known(self) -> set[str]:
        return self.project.listing.paths | self.history.tree.keys() | self.history.commits.paths

    def _is_real(self, claim: Claim, document: str) -> bool:
        if any(path in self._known or self.project.exists(path) for path in readings(claim.path, document)):
            return True
        return bool(covered(claim.path, document, self._known))

    def _untouched(self, claims: list[Claim], document: str) -> Iterator[FalseClaim]:
        touched = self.history.changed.keys() | self.history.commits.paths if claims else set()
        for claim in claims:
            is_touched = not touched.isdisjoint(readings(claim.path, document)) or covered(
                claim.path, document, touched
            )
            # Git knows nothing of an ignored file, or of one inside a submodule.
            if not is_touched and covered(claim.path, document, self.history.tree):
                yield FalseClaim(claim, is_missing=False, nearest=self._nearest(claim, document, self.history.changed))

    def _nearest(self, claim: Claim, document: str, paths: Iterable[str]) -> str | None:
        self._suggestions_left -= 1
        if self._suggestions_left < 0:
            return None
        wanted = readings(claim.path, document)[0]
        folder, name = posixpath.split(wanted.casefold())
        split = [(path, *posixpath.split(path.casefold())) for path in sorted(paths) if path != document]
        namesakes = [path for path, _, other in split if other == name]
        near = [path for path, other, _ in split if other == folder]
        return (
            nearest(wanted, namesakes, 0)
            or nearest(wanted, near[:2000], 0.6)
            or nearest(wanted, (path for path, *_ in split[:2000]), 0.75)
        )
