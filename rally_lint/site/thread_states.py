"""How the state of a thread is worded."""

from collections.abc import Iterable
from dataclasses import dataclass

from rally_lint.model.threads import Turn
from rally_lint.ops import threads
from rally_lint.ops.threads import ClaimState, Verdict

STEPS = ("Scaffold", "Review", "Correct", "Approve", "Merge")
# A tone and its words.
Mark = tuple[str, str]


@dataclass(frozen=True)
class ThreadState:
    turns: tuple[Turn, ...]
    # An index into STEPS, or their number once it is over.
    step: int
    whose_turn: str
    claims: list[tuple[str, Mark]]
    approval: Mark | None

    @property
    def title(self) -> str:
        first = next((turn for turn in self.turns if turn.kind != "task"), self.turns[0])
        return first.heading.partition(":")[2].strip() or first.heading

    @property
    def rounds(self) -> int:
        return sum(turn.kind == "review" for turn in self.turns)

    @property
    def awaits_review(self) -> bool:
        return self.turns[-1].kind == "handoff"


_VERDICTS: dict[Verdict | None, Mark] = {
    Verdict.CURRENT: ("good", "Approval is current"),
    Verdict.STALE: ("bad", "Approval is stale"),
    Verdict.NOT_COUNTED: ("bad", "Approval does not count"),
    Verdict.MERGED: ("good", "Approved and merged"),
    Verdict.NOT_CHECKED: ("idle", "Approved; not checked against git"),
    Verdict.REJECTED: ("bad", "Rejected"),
}
_CLAIMS: dict[ClaimState, Mark] = {
    ClaimState.MATCHES_GIT: ("good", "matches git"),
    ClaimState.MISSING: ("bad", "does not exist"),
    ClaimState.UNCHANGED: ("warn", "not changed"),
    ClaimState.GONE: ("idle", "not in git now"),
    ClaimState.NOT_CHECKED: ("idle", "not checked"),
}


def shown_threads(states: Iterable[threads.ThreadState], under: str) -> list[ThreadState]:
    """Those that are still open come first."""
    shown = [
        ThreadState(
            state.turns,
            state.step,
            ", ".join(state.acts_next) or "nobody named",
            [(path, _CLAIMS[claim]) for path, claim in state.claims],
            _VERDICTS.get(state.verdict),
        )
        for state in states
        if all(turn.path.startswith(under) for turn in state.turns)
    ]
    return sorted(shown, key=lambda state: state.step == len(STEPS))
