"""How the state of a thread is worded."""

from rally_lint.ops.threads import ClaimState, Step, Verdict

# A tone and its words.
Mark = tuple[str, str]

STEPS = {
    Step.SCAFFOLD: "Scaffold",
    Step.REVIEW: "Review",
    Step.CORRECT: "Correct",
    Step.APPROVE: "Approve",
    Step.MERGE: "Merge",
}
VERDICTS: dict[Verdict, Mark] = {
    Verdict.CURRENT: ("good", "Approval is current"),
    Verdict.STALE: ("bad", "Approval is stale"),
    Verdict.NOT_COUNTED: ("bad", "Approval does not count"),
    Verdict.MERGED: ("good", "Approved and merged"),
    Verdict.MERGED_STALE: ("bad", "Merged with a stale approval"),
    Verdict.NOT_CHECKED: ("idle", "Approved; not checked against git"),
    Verdict.REJECTED: ("bad", "Rejected"),
}
CLAIMS: dict[ClaimState, Mark] = {
    ClaimState.MATCHES_GIT: ("good", "matches git"),
    ClaimState.MISSING: ("bad", "does not exist"),
    ClaimState.UNCHANGED: ("warn", "not changed"),
    ClaimState.GONE: ("idle", "not in git now"),
    ClaimState.NOT_CHECKED: ("idle", "not checked"),
}
# The tone of each state that the gate gives a file.
FILE_TONES = {"approved": "good", "stale": "bad", "unreviewed": "warn", "exempt": "idle"}
