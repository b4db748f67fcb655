"""Coord files whose parts disagree."""

from collections.abc import Iterator

from rally_lint.model import build_loop
from rally_lint.model.run import CRITERIA, LOG, PACKETS, TABLE
from rally_lint.rules import fixes
from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text.wording import listed, quote, shorten
from rally_lint.validation.violations import Violation

_PARTS = {PACKETS: "ownership packet", TABLE: "row in the step table", CRITERIA: "acceptance criteria"}


@rule("error")
def piece_mismatch(check: Check) -> Iterator[Finding]:
    """A piece of a run lacks its packet, its row or its criteria.

    Then nobody owns it, nobody tracks it, or nobody can verify it. Ids compare without case, and `P1-loader` means
    `P1`.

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
    ## Verifier feedback log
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
    ```
    """
    for run in check.runs:
        sections = run.document.root.fields
        for piece in run.pieces:
            parts = {PACKETS: piece.packet, TABLE: piece.row, CRITERIA: piece.criteria}
            # A whole section that is absent is one problem, which `missing-section` reports.
            lacking = [name for name, node in parts.items() if node is None and name in sections]
            if not lacking:
                continue
            present = [node.span if name == TABLE else node.label for name, node in parts.items() if node]
            span = present[0] if len(lacking) > 1 and present else sections[lacking[0]].label
            name = shorten(piece.id, 40)
            steps = {
                PACKETS: f"a packet headed `### {name} — <title>`",
                TABLE: f"a row `| {name} | ...`",
                CRITERIA: f"its checks under `### {name}`",
            }
            remedy = f"Add {listed((steps[one] for one in lacking), 'and')}, or spell its id alike everywhere."
            yield Finding(span, f"Piece {quote(piece.id)} has no {listed(_PARTS[one] for one in lacking)}", remedy)


def _hides_a_pass(violation: Violation) -> bool:
    wanted = [part.name for part in violation.wanted]
    return LOG in wanted or ("Step" in wanted and violation.holder.string("Verdict") == "PASS")


@rule("error")
def unverified_step(check: Check) -> Iterator[Finding]:
    """A step is marked PASS or done, but the log has not passed it, or has blocked it since.

    Later steps build on what the table says. An open verdict beside a row that does not claim to have passed is a
    valid state.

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
    | P1 | codex | done |
    ## Acceptance criteria per piece
    ### P1
    - A missing table is an error
    ## Verifier feedback log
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
    | P1 | codex | done |
    ## Acceptance criteria per piece
    ### P1
    - A missing table is an error
    ## Verifier feedback log
    ### 2026-05-04 10:00 UTC — claude_code PASS
    **Step:** P1
    **Verdict:** PASS
    **Evidence:** the tests pass
    ```
    """
    for run in check.runs:
        # A log that is missing, or a PASS with no step, is one problem and has its own finding.
        if any(document is run.document and _hides_a_pass(violation) for document, violation in check.violations):
            continue
        for piece in run.pieces:
            if piece.row is None or not piece.is_marked_passed or piece.passed or piece.own_pass:
                continue
            why = "the log has no standing PASS for it"
            if piece.blockers:
                why = f"the {piece.blockers[-1].verdict} on line {check.line(piece.blockers[-1].node.label)} blocks it"
            remedy = (
                "Set its status to `verification-pending` until another agent logs a PASS, or the user an OVERRIDE."
            )
            yield Finding(
                piece.row.fields["Status"].span, f"Step {quote(piece.id)} is marked passed, but {why}", remedy
            )


@rule("warning")
def nonportable_verdict(check: Check) -> Iterator[Finding]:
    """An open blocking verdict is written so that build-loop's own parser reads it as clear.

    In a mixed team, an agent on build-loop would go ahead. That parser needs an em dash and nothing after the verdict
    in the heading, and only `VARIANCE` or `BLOCKED` on the `**Verdict:**` line.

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
    ### 2026-05-04 10:00 UTC - claude_code VARIANCE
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
    ```
    """
    for run in check.runs:
        blocking = run.open_verdicts
        if not blocking:
            continue
        portable_lines = build_loop.blocking_lines(check.file.source.text)
        # A later entry in the exact form is the fix for one that is already committed.
        portable = [one for one in blocking if check.line(one.node.label) in portable_lines]
        last_portable = {tuple(one.steps): one.node.label for one in portable}
        for entry in blocking:
            if entry.node.label <= last_portable.get(tuple(entry.steps), (-1, -1)):
                continue
            span, field = entry.node.label, entry.node.get("Verdict")
            remedy = f"Head it `### YYYY-MM-DD HH:MM UTC — <verifier> {entry.verdict}`, with an em dash and no remark."
            if build_loop.is_portable_heading(check.file.source.slice(check.file.source.line_span(span.start))):
                if field:
                    span = field.span
                remedy = f"Write exactly `**Verdict:** {entry.verdict}`, and head the next entry in the standard form."
            yield Finding(
                span,
                f"build-loop would read this {entry.verdict} as clear",
                f"{remedy} If it is committed, append it again.",
                fix=fixes.portable_verdict(check.file.source, entry),
            )
