"""What the operations return."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, NamedTuple

from rally_lint.text.splice import Edit

Severity = Literal["error", "warning", "info"]
ChangeType = Literal["added", "changed", "deleted"]


class Part(Enum):
    """A part of a project that can be broken, with what is not checked until it is fixed."""

    REPOSITORY = "history"
    CONFIGURATION = "the configuration, so the defaults were used"
    BASE = "earlier commits, so HEAD was the base"
    BASELINE = "the baseline, so it hid nothing"


class Problem(NamedTuple):
    part: Part
    # Why it is broken, and what to do.
    message: str

    @property
    def not_checked(self) -> str:
        return f"{self.part.value} ({self.message})"


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The part of a line around a finding; `start` and `end` index the characters to underline."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Fix:
    """The edits that mend a finding."""

    title: str
    edits: tuple[Edit, ...]
    is_safe: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Diagnostic:
    """One finding. Lines and columns count characters from 1, and `end_column` is one past the last."""

    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str
    help: str
    fixable: bool = False
    # Stays the same when lines move. Baselines store it.
    fingerprint: str = field(default="", compare=False, repr=False)
    fix: Fix | None = field(default=None, compare=False, repr=False)
    excerpt: Excerpt | None = field(default=None, compare=False, repr=False)
    # The commit that is the finding's evidence.
    commit: str | None = field(default=None, compare=False, repr=False)
    # The other files whose change since the base has caused it, such as the old and new path of a rename.
    causes: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @property
    def order(self) -> tuple[str, int, int, str]:
        return self.path, self.line, self.column, self.rule


@dataclass(frozen=True, kw_only=True)
class FileReview:
    """Where one changed file stands at the gate."""

    path: str
    change: ChangeType
    state: Literal["approved", "stale", "unreviewed", "exempt"]
    reason: str = ""
    thread: str | None = None
    reviewer: str | None = None
    # The setting that let it pass with no approval in a thread, such as `gate.reverts`.
    passed_by: str | None = None
    # For a stale approval, the lines of a diff of what it does not cover.
    since_approval: tuple[str, ...] = ()
    # What to do, where one more approval in its thread would not help.
    remedy: str = ""


@dataclass(frozen=True, kw_only=True)
class Report:
    """The findings of a run, and how much it looked at."""

    diagnostics: tuple[Diagnostic, ...]
    files: int
    documents: int
    base: str | None = None
    base_name: str | None = None
    not_checked: tuple[str, ...] = ()
    # How many findings the baseline hides.
    baselined: int = 0
    # The names of the conventions, other than the protocol, that the project has files of.
    conventions: tuple[str, ...] = ()
    # From the gate only.
    reviews: tuple[FileReview, ...] | None = None

    @property
    def errors(self) -> int:
        return sum(found.severity == "error" for found in self.diagnostics)

    @property
    def warnings(self) -> int:
        return sum(found.severity == "warning" for found in self.diagnostics)

    def failed(self, *, strict: bool = False) -> bool:
        return bool(self.errors or (strict and self.warnings))


@dataclass(frozen=True, kw_only=True)
class AuditReport(Report):
    """Its findings are in order of harm, the worst first."""

    # How many commits were read.
    commits: int
