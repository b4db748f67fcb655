"""Gives the evidence against one document. It is looked up in every run, and is part of the key of the findings."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from datetime import date
from functools import cached_property

from rally_lint.disk.git_log import BlobReader
from rally_lint.evidence import OF_THE_PAST, Evidence, Form, Mention
from rally_lint.lint import uncached
from rally_lint.lint.lookup.invented_dates import InventedDates
from rally_lint.lint.lookup.repository import Repository

__all__ = ["Lookups", "Repository"]


class Lookups:
    def __init__(self, repository: Repository, today: date) -> None:
        self.repository = repository
        self._dates = InventedDates(self.repository, today)
        self._processes = ExitStack()

    def against(self, document: str, mentions: Sequence[Mention], *, is_changed: bool) -> Iterator[Evidence]:
        if any(one.form not in OF_THE_PAST for one in mentions):
            yield from self._names.against(document, mentions)
        from_history = []
        if self.repository.is_audit and self._whole_history:
            from_history = list(self._whole_history.against(document, mentions))
            yield from from_history
        if is_changed:
            judged = {evidence.mention for evidence in from_history}
            dates = [one for one in mentions if one.form == Form.DATE and one not in judged]
            is_foreign = self.repository.project.settings.layout.classify(document).is_foreign
            yield from self._dates.against_new(document, dates, is_foreign=is_foreign)

    @cached_property
    def _names(self) -> "uncached.name_lookups.NameLookups":
        return uncached.name_lookups.NameLookups(self.repository)

    @cached_property
    def _whole_history(self) -> "uncached.whole_history.WholeHistory | None":
        past = self.repository.past
        if past is None:
            return None
        blobs = self._processes.enter_context(BlobReader(self.repository.git))
        return uncached.whole_history.WholeHistory(self.repository, past, blobs, self._dates)

    def finish(self) -> None:
        self._processes.close()
