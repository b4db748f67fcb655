"""Where a thread stands in the review cycle."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from rally_lint.model.threads import APPROVED, Turn
from rally_lint.results import FileReview
from rally_lint.text.spelling import agent_names

Thread = tuple[Turn, ...]
_REJECTED = "Rejected"


class Step(IntEnum):
    """The step that comes next."""

    SCAFFOLD = 0
    REVIEW = 1
    CORRECT = 2
    APPROVE = 3
    MERGE = 4
    DONE = 5


class Verdict(Enum):
    """What the thread's last review is worth now."""

    CURRENT = auto()
    STALE = auto()
    # It is an approval, but the gate does not accept it, as when it is the author's own.
    NOT_COUNTED = auto()
    # The base has the approval, so its change has been merged.
    MERGED = auto()
    # It was merged with files that its digest does not match.
    MERGED_STALE = auto()
    NOT_CHECKED = auto()
    REJECTED = auto()


class ClaimState(Enum):
    MATCHES_GIT = auto()
    MISSING = auto()
    UNCHANGED = auto()
    # An older claim of a path that has since gone.
    GONE = auto()
    NOT_CHECKED = auto()


@dataclass(frozen=True)
class ThreadState:
    turns: Thread
    # None unless the thread ends in an approval or a rejection.
    verdict: Verdict | None
    # Each changed file that the thread claims, as the gate sees it. Empty unless git was asked.
    files: tuple[FileReview, ...] = ()
    claims: tuple[tuple[str, ClaimState], ...] = ()

    @property
    def last(self) -> Turn:
        return latest(self.turns)

    @property
    def title(self) -> str:
        first = next((turn for turn in self.turns if turn.kind != "task"), self.turns[0])
        return first.heading.partition(":")[2].strip() or first.heading

    @property
    def rounds(self) -> int:
        return sum(turn.kind == "review" for turn in self.turns)

    @property
    def awaits_review(self) -> bool:
        return self.last.kind == "handoff"

    @property
    def step(self) -> Step:
        if self.last.kind == "task":
            return Step.SCAFFOLD
        if self.awaits_review:
            return Step.APPROVE if self.rounds else Step.REVIEW
        if self.verdict in (Verdict.MERGED, Verdict.MERGED_STALE, Verdict.REJECTED):
            return Step.DONE
        if self.verdict in (Verdict.CURRENT, Verdict.NOT_CHECKED):
            return Step.MERGE
        return Step.CORRECT

    @property
    def acts_next(self) -> tuple[str, ...]:
        """The agents whose turn it is, as the thread names them."""
        if self.last.kind != "review":
            return tuple(agent_names(self.last.recipient))
        author = next((turn.author for turn in reversed(self.turns) if turn.kind == "handoff"), "")
        return tuple(agent_names(author))


def latest(thread: Thread) -> Turn:
    """A task neither asks for a review nor answers one, so it counts only in a thread that has nothing else."""
    return next((turn for turn in reversed(thread) if turn.kind != "task"), thread[-1])


def verdict_as_written(thread: Thread) -> Verdict | None:
    last = latest(thread)
    if last.status == APPROVED:
        return Verdict.NOT_CHECKED
    return Verdict.REJECTED if last.status == _REJECTED else None
