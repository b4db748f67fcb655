"""The evidence against the files in a tree diagram."""

import posixpath
from collections.abc import Iterator
from functools import cache

from rally_lint.evidence import Evidence, Fault, Form, Mention
from rally_lint.lint.lookup.gone_paths import GonePaths
from rally_lint.lint.lookup.repository import OFTEN_OUTPUT, Repository
from rally_lint.text.file_names import extension_of, name_of, tail_of
from rally_lint.text.patterns import lazy

# `005-008_tables.sql` stands for several numbered files.
_NUMBER_RANGE = lazy(r"\d+-\d+[_.]")
# A diagram with fewer real files than this, in number or in share, is a plan or is of another project.
_FEWEST_REAL_FILES = 5
_LEAST_REAL_SHARE = 0.6
# A smaller diagram often shows a pattern with made-up names. One with so many real files is a list of what is there.
_REAL_FILES_OF_A_LIST = 15


class DeadDiagrams:
    def __init__(self, repository: Repository, gone: GonePaths) -> None:
        self.repository = repository
        self.gone = gone

    def against(self, document: str, files: list[Mention]) -> Iterator[Evidence]:
        repository = self.repository
        absent = [one for one in files if not any(map(repository.is_there, repository.now.files_ending(one.text)))]
        real = len(files) - len(absent)
        if real < _FEWEST_REAL_FILES or real < _LEAST_REAL_SHARE * len(files):
            return
        # It may need the history, which most diagrams do without.
        plan_of_diagram = cache(lambda: self._version_that_is_a_plan(document, files))
        for mention in absent:
            if mention.form == Form.EXCUSED_DIAGRAM:
                continue
            drawn = tail_of(posixpath.join(mention.detail, mention.text))
            folders = repository.now.folders_ending(name_of(mention.detail))
            places = [drawn, drawn.partition("/")[2], *(f"{folder}/{mention.text}" for folder in folders)]
            evidence = self.gone.against(document, mention, places, mention.text)
            may_be_invented = real >= _REAL_FILES_OF_A_LIST and extension_of(mention.text) not in OFTEN_OUTPUT
            is_unknown = may_be_invented and repository.past and not repository.ever.files_ending(mention.text)
            is_one_file = not _NUMBER_RANGE.match(mention.text)
            if evidence is None and is_unknown and is_one_file and repository.would_be_committed(mention.text):
                plan = plan_of_diagram()
                is_planned = plan and repository.past and self.gone.old.blob_has(repository.past, plan, mention)
                evidence = None if is_planned else Evidence(Fault.NOWHERE, mention)
            if evidence and not repository.ignores_any(places):
                yield evidence

    def _version_that_is_a_plan(self, document: str, files: list[Mention]) -> str | None:
        """The document's first blob, if it is older than most of the diagram's files. Its others may be to come."""
        past = self.repository.past
        first = past.versions(document)[:1] if past else []
        if past is None or not first:
            return None
        real = [paths for one in files if (paths := self.repository.ever.files_ending(one.text))]
        arrivals = [min(past.versions(path)[0].position for path in paths) for paths in real]
        came_later = sum(arrival > first[0].position for arrival in arrivals)
        return first[0].new_blob if came_later * 2 > len(real) else None
