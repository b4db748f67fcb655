"""Looks up the paths, commands and claimed files that a document names. Most records give only a date."""

from collections.abc import Iterator, Sequence

from rally_lint.evidence import Evidence, Mention
from rally_lint.lint.lookup.dead_commands import DeadCommands
from rally_lint.lint.lookup.dead_paths import DeadPaths
from rally_lint.lint.lookup.deliveries import Deliveries
from rally_lint.lint.lookup.false_work import against_work
from rally_lint.lint.lookup.repository import Repository


class NameLookups:
    def __init__(self, repository: Repository) -> None:
        self._paths = DeadPaths(repository)
        self._commands = DeadCommands(repository)
        self._deliveries = Deliveries(repository)

    def against(self, document: str, mentions: Sequence[Mention]) -> Iterator[Evidence]:
        for evidence in (*self._paths.against(document, mentions), *self._commands.against(document, mentions)):
            if evidence.causes or not evidence.mention.is_in_doubt:
                yield evidence
        yield from against_work(self._deliveries, document, mentions)
