"""The evidence against the paths that a document names."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from rally_lint.evidence import Evidence, Fault, Form, Mention
from rally_lint.lint.lookup.dead_diagrams import DeadDiagrams
from rally_lint.lint.lookup.dead_links import DeadLinks
from rally_lint.lint.lookup.gone_paths import GonePaths
from rally_lint.lint.lookup.near_misses import plainly_meant
from rally_lint.lint.lookup.repository import OFTEN_OUTPUT, Repository, places_of
from rally_lint.text.file_names import extension_of, name_of, tail_of

_FEWEST_STRANGERS = 4


class DeadPaths:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.gone = GonePaths(repository)
        self.links = DeadLinks(repository, self.gone)
        self.diagrams = DeadDiagrams(repository, self.gone)

    def against(self, document: str, mentions: Sequence[Mention]) -> Iterator[Evidence]:
        missing = {one for one in mentions if one.form == Form.PATH and self._is_missing(document, one)}
        self.repository.learn_ignores(sorted({place for one in missing for place in places_of(one.text, document)}))
        is_of_another_project = cache(lambda: self._is_of_another_project(document, mentions, missing))
        for mention in mentions:
            if mention in missing:
                found = self._against_path(document, mention)
                yield from (one for one in found if one.causes or not is_of_another_project())
            elif mention.form == Form.HEDGED_PATH:
                yield from self._against_hedged_path(document, mention)
            elif mention.form == Form.LINK:
                yield from self.links.against(document, mention)
        in_diagrams = [one for one in mentions if one.form in (Form.DIAGRAM, Form.EXCUSED_DIAGRAM)]
        for _, files in groupby(in_diagrams, key=lambda one: one.group):
            yield from self.diagrams.against(document, list(files))

    def _is_missing(self, document: str, mention: Mention) -> bool:
        return not (self.repository.has(mention.text, document) or self.repository.now.can_import(mention.text))

    def _is_of_another_project(self, document: str, mentions: Sequence[Mention], missing: set[Mention]) -> bool:
        """General advice, or a guide that was copied in, names mostly files that were never here."""
        repository = self.repository
        named = {one.text for one in mentions if one.form == Form.PATH}
        unknown = {one.text for one in missing if not repository.ever.ending(name_of(tail_of(one.text)))}
        unknown = {path for path in unknown if not repository.ignores_any(places_of(path, document))}
        return len(unknown) >= _FEWEST_STRANGERS and len(unknown) * 2 > len(named)

    def _against_path(self, document: str, mention: Mention) -> Iterator[Evidence]:
        repository, tail = self.repository, tail_of(mention.text)
        places = places_of(mention.text, document)
        evidence = self.gone.against(document, mention, places, tail)
        if evidence is None and not (mention.text.startswith("../") or repository.now.has_from_above(tail)):
            meant = plainly_meant(tail, repository.now)
            if meant and repository.is_there(meant) and repository.past and not repository.ever.ending(tail):
                evidence = Evidence(Fault.NEAR_MISS, mention, other=meant)
        if evidence and not repository.ignores_any(repository.likely_places(mention.text, document)):
            yield evidence

    def _against_hedged_path(self, document: str, mention: Mention) -> Iterator[Evidence]:
        """It counts only if its line is older than the file's removal, and so was about a real file."""
        repository = self.repository
        if extension_of(mention.text) in OFTEN_OUTPUT or repository.has(mention.text, document):
            return
        if repository.now.can_import(mention.text):
            return
        places = places_of(mention.text, document)
        evidence = self.gone.against(document, mention, places, tail_of(mention.text))
        if evidence and not repository.ignores_any(repository.likely_places(mention.text, document)):
            yield evidence
