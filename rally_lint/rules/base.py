"""What a rule is, what it is given and what it yields."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from rally_lint.context import Context
from rally_lint.conventions.classification import Role
from rally_lint.evidence import Evidence, Form
from rally_lint.model.messages import Message, messages_of
from rally_lint.model.run import Run
from rally_lint.model.suppressions import Suppressions
from rally_lint.model.threads import Turn, reviews_with_handoffs, thread_file
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.prose import prose_of
from rally_lint.results import Fix, Severity
from rally_lint.settings import Settings
from rally_lint.text.source import Span
from rally_lint.validation.violations import Violation, violations_of


class Stage(Enum):
    """When a rule runs. The first four are given a `Check`. The others are each given an input of their own."""

    # Finds why a file does not parse.
    SYNTAX = auto()
    CONTENT = auto()
    # No comment or baseline can hide these, and the base's configuration counts too.
    HISTORY = auto()
    # Runs last, when it is known what each comment hid.
    SUPPRESSIONS = auto()
    # As HISTORY, but run only by the gate.
    GATE = auto()
    BASELINE = auto()
    CHANNEL = auto()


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
    # As in `Diagnostic`.
    commit: str | None = None
    causes: tuple[str, ...] = ()


class Check:
    """One file under check, with the views of it that several rules share."""

    def __init__(self, file: ParsedFile, settings: Settings, context: Context, suppressions: Suppressions) -> None:
        self.file = file
        self.settings = settings
        self.context = context
        self.suppressions = suppressions

    @property
    def traits(self) -> Mapping[str, Any]:
        """What the file's convention says of it."""
        return self.file.classification.traits

    def evidence_about(self, *forms: Form) -> list[Evidence]:
        return [evidence for evidence in self.context.evidence if evidence.mention.form in forms]

    def line(self, span: Span) -> int:
        return self.file.source.position(span.start)[0]

    @cached_property
    def prose(self) -> str:
        """The file's Markdown with code and comments overwritten, and every offset unchanged."""
        return prose_of(self.file.page) if self.file.page else ""

    @cached_property
    def violations(self) -> list[tuple[Document, Violation]]:
        """Where the documents break their schemas. The relaxed profile holds Markdown only to a team's own schema."""
        found = []
        for document in self.file.documents:
            team_schema_only = self.settings.profile == "relaxed" and not document.kind.is_data
            if team_schema_only and not document.kind.team_schema:
                continue
            for violation in violations_of(document, self.file.source, self.context.valid):
                if violation.from_team_schema or not team_schema_only:
                    found.append((document, violation))
        return found

    @cached_property
    def messages(self) -> list[Message]:
        return messages_of(self.file)

    @cached_property
    def runs(self) -> list[Run]:
        return [Run(document) for document in self.file.of_kind("coord")]

    @cached_property
    def reviews(self) -> list[tuple[Turn, Turn | None]]:
        """This file's reviews, each with the handoff that it answers."""
        path = self.file.source.path
        return [(review, handoff) for review, handoff in reviews_with_handoffs(self._thread()) if review.path == path]

    def _thread(self) -> tuple[Turn, ...]:
        if self.context.thread:
            return self.context.thread
        if not self.file.of_kind("review"):
            return ()
        alone = thread_file(self.file)
        return alone.turns if alone else ()


# What a rule is given: a `Check`, for most.
Subject = TypeVar("Subject")
Find = Callable[[Subject], Iterable[Finding]]


class Rule(NamedTuple, Generic[Subject]):
    name: str
    severity: Severity
    stage: Stage
    find: Find[Subject]
    needs_history: bool = False
    # It runs only on files with one of these roles. None stands for every file that is checked.
    roles: tuple[Role, ...] | None = None
    # What it finds in an old record cannot be acted on now, so there only an audit runs it.
    for_audit: bool = False

    @property
    def is_guard(self) -> bool:
        """Whether the change under check must be unable to switch it off."""
        return self.stage in (Stage.HISTORY, Stage.GATE)

    @property
    def doc(self) -> str:
        """Markdown: what it reports, why, and examples that the tests run."""
        return inspect.cleandoc(self.find.__doc__ or self.name)

    @property
    def summary(self) -> str:
        return self.doc.partition("\n")[0]


def rule(
    severity: Severity,
    stage: Stage = Stage.CONTENT,
    *,
    needs_history: bool = False,
    roles: tuple[Role, ...] | None = None,
    for_audit: bool = False,
) -> Callable[[Find[Subject]], Rule[Subject]]:
    """Makes a rule of a function, which gives the rule its name and its documentation."""

    def make_rule(find: Find[Subject]) -> Rule[Subject]:
        name = find.__name__.replace("_", "-")
        return Rule(name, severity, stage, find, needs_history or stage is Stage.HISTORY, roles, for_audit)

    return make_rule
