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
from rally_lint.text.file_names import extension_of, tail_of

# General advice, or a guide that was copied in, names many paths that were never here.
_FEWEST_STRANGERS = 4
_MOST_STRANGERS = 1 / 2
_MOST_STRANGERS_FOR_A_GUESS = 1 / 4


class DeadPaths:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.gone = GonePaths(repository)
        self.links = DeadLinks(repository, self.gone)
        self.diagrams = DeadDiagrams(repository, self.gone)

    def against(self, document: str, mentions: Sequence[Mention]) -> Iterator[Evidence]:
        missing = {one for one in mentions if one.form == Form.PATH and self._is_missing(document, one)}
        self.repository.learn_ignores(sorted({place for one in missing for place in places_of(one.text, document)}))
        share_of_strangers = cache(lambda: self._share_of_strangers(document, mentions, missing))
        for mention in mentions:
            if mention in missing:
                for found in self._against_path(document, mention):
                    most = _MOST_STRANGERS_FOR_A_GUESS if found.fault is Fault.NEAR_MISS else _MOST_STRANGERS
                    if found.causes or share_of_strangers() <= most:
                        yield found
            elif mention.form == Form.HEDGED_PATH:
                yield from self._against_hedged_path(document, mention)
            elif mention.form == Form.LINK:
                yield from self.links.against(document, mention)
        in_diagrams = [one for one in mentions if one.form in (Form.DIAGRAM, Form.EXCUSED_DIAGRAM)]
        for _, files in groupby(in_diagrams, key=lambda one: one.group):
            yield from self.diagrams.against(document, list(files))

    def _is_missing(self, document: str, mention: Mention) -> bool:
        return not (self.repository.has(mention.text, document) or self.repository.now.can_import(mention.text))

    def _share_of_strangers(self, document: str, mentions: Sequence[Mention], missing: set[Mention]) -> float:
        """Of the document's paths, those that were never here and are like none that is. A few count as none."""
        repository = self.repository
        named = {one.text for one in mentions if one.form == Form.PATH}
        unknown = {one.text for one in missing if not repository.ever.ending(tail_of(one.text))}
        unknown = {path for path in unknown if not plainly_meant(tail_of(path), repository.now)}
        unknown = {path for path in unknown if not repository.ignores_any(places_of(path, document))}
        return len(unknown) / len(named) if len(unknown) >= _FEWEST_STRANGERS else 0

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
        if extension_of(mention.text) in OFTEN_OUTPUT or not self._is_missing(document, mention):
            return
        places = places_of(mention.text, document)
        evidence = self.gone.against(document, mention, places, tail_of(mention.text))
        if evidence and not repository.ignores_any(repository.likely_places(mention.text, document)):
            yield evidence
