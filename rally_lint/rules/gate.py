"""What `rally-lint gate` requires beyond `check`."""

from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.model import piece_ids
from rally_lint.model.run import Run
from rally_lint.results import FileReview
from rally_lint.rules.base import Finding, Stage, rule
from rally_lint.text.source import Span
from rally_lint.text.wording import quote, shorten


@rule("error", Stage.GATE)
def unreviewed_change(file: FileReview) -> Iterator[Finding]:
    """No other agent has approved a changed file, or a later review has rejected it.

    This is side-channel divergence. Files that are wholly handoffs, reports or messages need no review. Nor do the
    memories, archives, current task and coord files, or what the base's `gate.exempt` matches.

    Bad:

    ```python title="src/tides.py"
    UNIT = "cm"
    ```

    Good:

    ```python title="src/tides.py"
    UNIT = "cm"
    ```

    ```markdown title=".ai/handoffs/tides.md"
    ## Handoff: Tide tables
    **From:** Codex
    **To:** Claude Code
    **Created:** `src/tides.py`
    **Ready for Final Approval**

    ## Review: Tide tables
    **Reviewer:** Claude Code
    **Status:** Approved
    ```
    """
    if file.state == "unreviewed":
        remedy = "List it under `Changes Made` in a handoff, and have another agent approve that."
        if file.remedy:
            remedy = file.remedy
        elif file.thread:
            remedy = f"Have an agent other than its author add an approval at the end of {shorten(file.thread, 200)}."
        yield Finding(Span(0, 0), f"The file was {file.change}, but {file.reason}", remedy)


@rule("error", Stage.GATE)
def stale_approval(file: FileReview) -> Iterator[Finding]:
    """A file changed after the approval that covers it.

    What would merge is not what was read. An approval binds to the digest in its `Reviewed` field, or without one to
    the commit that added it. Below its table, the gate shows what has changed since.

    Bad:

    ```python title="src/tides.py"
    UNIT = "ft"
    ```

    ```markdown title=".ai/handoffs/tides.md"
    ## Handoff: Tide tables
    **From:** Codex
    **To:** Claude Code
    **Created:** `src/tides.py`
    **Ready for Final Approval**

    ## Review: Tide tables
    **Reviewer:** Claude Code
    **Status:** Approved
    **Reviewed:** sha256:71e8f1cbf1d9a2fb71a26d973bd4e84d
    ```

    Good:

    ```python title="src/tides.py"
    UNIT = "cm"
    ```

    ```markdown title=".ai/handoffs/tides.md"
    ## Handoff: Tide tables
    **From:** Codex
    **To:** Claude Code
    **Created:** `src/tides.py`
    **Ready for Final Approval**

    ## Review: Tide tables
    **Reviewer:** Claude Code
    **Status:** Approved
    **Reviewed:** sha256:71e8f1cbf1d9a2fb71a26d973bd4e84d
    ```
    """
    if file.state == "stale":
        thread = shorten(file.thread or "", 200)
        remedy = f"Add a handoff to {thread} that says what changed, and have it approved again."
        yield Finding(Span(0, 0), f"The approval by {quote(file.reviewer or '')} is stale: {file.reason}", remedy)


class LostVerdict(NamedTuple):
    """A block that the channel has, and that its coord file does not show."""

    verdict: str
    step: str


@rule("error", Stage.GATE)
def open_verdict(run: Run | LostVerdict) -> Iterator[Finding]:
    """A VARIANCE or BLOCKED verdict still holds a step.

    Archiving the coord file in the same change does not lift it. Nor does discarding an entry that the channel has.

    Bad:

    ```markdown title=".build-loop/coordination/tides-2026-05-04.md"
    # Coordination — tides
    **Date:** 2026-05-04 | **Session:** codex; claude_code | **Status:** active
    **Scope:** Load the tide tables.
    **Operating Rule:** A blocking verdict holds its step.
    ## MECE Ownership Packets per Piece
    ### P1 — Loader
    - **Owns** (codex): `src/tides.py`
    - **Does not own**: `web/`
    - **Interface contract**: heights in metres
    - **Integration checkpoint**: the tests pass
    ## Step status
    | # | Owner | Status |
    |---|---|---|
    | P1 | codex | executing |
    ## Acceptance criteria per piece
    ### P1
    - A missing table is an error
    ## Verifier feedback log
    ### 2026-05-04 10:00 UTC — claude_code VARIANCE
    **Step:** P1
    **Verdict:** VARIANCE
    **Evidence:** heights are in feet
    **Requested action:** convert them
    ```

    Good:

    ```markdown title=".build-loop/coordination/tides-2026-05-04.md"
    # Coordination — tides
    **Date:** 2026-05-04 | **Session:** codex; claude_code | **Status:** active
    **Scope:** Load the tide tables.
    **Operating Rule:** A blocking verdict holds its step.
    ## MECE Ownership Packets per Piece
    ### P1 — Loader
    - **Owns** (codex): `src/tides.py`
    - **Does not own**: `web/`
    - **Interface contract**: heights in metres
    - **Integration checkpoint**: the tests pass
    ## Step status
    | # | Owner | Status |
    |---|---|---|
    | P1 | codex | executing |
    ## Acceptance criteria per piece
    ### P1
    - A missing table is an error
    ## Verifier feedback log
    ### 2026-05-04 10:00 UTC — claude_code VARIANCE
    **Step:** P1
    **Verdict:** VARIANCE
    **Evidence:** heights are in feet
    **Requested action:** convert them
    ### 2026-05-04 11:00 UTC — claude_code PASS
    **Step:** P1
    **Verdict:** PASS
    **Evidence:** the tests pass
    ```
    """
    if isinstance(run, LostVerdict):
        message = f"A {run.verdict} verdict in the channel holds step {quote(run.step)}, and this file does not show it"
        yield Finding(Span(0, 0), message, "Get a PASS from another agent, with `rally-lint coord verdict`.")
        return
    for entry in run.open_verdicts:
        held = f"step {quote(', '.join(entry.steps))}" if any(entry.steps) else "the run"
        way_out = "log RESOLVED or get a PASS" if entry.verdict == "VARIANCE" else "get a PASS from another agent"
        remedy = f"Do what it asks, then {way_out}. The user can also log an OVERRIDE."
        yield Finding(entry.node.label, f"A {entry.verdict} verdict holds {held}", remedy)
    for entry in run.open_doubts:
        # While its step is blocked, the block is the one thing to report.
        if not any(run.steps[piece_ids.key_of(name)].blockers for name in entry.steps):
            remedy = "Log the verdict that was meant with `rally-lint coord verdict`."
            yield Finding(entry.node.label, f"A block cannot be ruled out, since this entry {entry.doubt}", remedy)
