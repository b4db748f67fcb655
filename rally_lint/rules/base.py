"""What a rule is, what it is given and what it yields."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from rally_lint.context import Context
from rally_lint.model.messages import Message, messages_of
from rally_lint.model.run import Run
from rally_lint.model.suppressions import Suppressions
from rally_lint.model.threads import Turn, answers, thread_file
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.results import Fix, Severity
from rally_lint.settings import Settings
from rally_lint.text.source import Span
from rally_lint.validation.violations import Violation, violations_of


class Stage(Enum):
    # The file does not parse, so its finding stands alone.
    SYNTAX = auto()
    CONTENT = auto()
    # No comment or baseline can hide these, and the base's configuration counts too.
    HISTORY = auto()
    # As HISTORY, but run only by the gate.
    GATE = auto()
    BASELINE = auto()
    CHANNEL = auto()
    # Runs last, when it is known what each comment hid.
    SUPPRESSIONS = auto()


class Finding(NamedTuple):
    span: Span
    message: str
    help: str
    document: Document | None = None
    # Replaces the rule's default, but not a configured level.
    severity: Severity | None = None
    # Whether it leaves the rest of the file unreadable.
    is_fatal: bool = False
    fix: Fix | None = None


@dataclass(eq=False)
class Check:
    """One file under check, with the views of it that several rules share."""

    file: ParsedFile
    settings: Settings
    context: Context
    suppressions: Suppressions

    def line(self, span: Span) -> int:
        return self.file.source.position(span.start)[0]

    @cached_property
    def violations(self) -> list[tuple[Document, Violation]]:
        relaxed = self.settings.profile == "relaxed"
        return [
            (document, violation)
            for document in self.file.documents
            if not relaxed or document.kind.is_data or document.kind.team_schema
            for violation in violations_of(document, self.file.source, self.context.valid)
            if not relaxed or document.kind.is_data or violation.from_team_schema
        ]

    @cached_property
    def messages(self) -> list[Message]:
        return messages_of(self.file)

    @cached_property
    def runs(self) -> list[Run]:
        return [Run(document) for document in self.file.of_kind("coord")]

    @cached_property
    def reviews(self) -> list[tuple[Turn, Turn | None]]:
        """This file's reviews, each with the handoff that it answers."""
        own = thread_file(self.file) if self.file.of_kind("review") else None
        thread = self.context.thread or (own.turns if own else ())
        return [pair for pair in answers(thread) if pair[0].path == self.file.source.path]


Find = Callable[[Check], Iterable[Finding]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    stage: Stage
    find: Find
    needs_history: bool = False

    @property
    def is_guard(self) -> bool:
        return self.stage in (Stage.HISTORY, Stage.GATE)

    @property
    def doc(self) -> str:
        """Markdown: what it reports, why, and examples that the tests run."""
        return inspect.cleandoc(self.find.__doc__ or self.name)

    @property
    def summary(self) -> str:
        return self.doc.partition("\n")[0]


def rule(severity: Severity, stage: Stage = Stage.CONTENT, *, needs_history: bool = False) -> Callable[[Find], Rule]:
    return lambda find: Rule(
        find.__name__.replace("_", "-"), severity, stage, find, needs_history or stage is Stage.HISTORY
    )
