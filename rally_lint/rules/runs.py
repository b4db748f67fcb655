"""Coord files whose parts disagree."""

from collections.abc import Iterator

from rally_lint.model import build_loop
from rally_lint.model.run import BLOCKING, CRITERIA, LOG, PACKETS, TABLE, Run, Verdict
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


def _is_reported(check: Check, entry: Verdict) -> bool:
    """Whether a rule of the schema, or the one on blanks, already points into the entry."""
    span = entry.node.span
    spans = [violation.holder.span for _, violation in check.violations]
    spans += [blank for run in check.runs for blank in run.document.placeholders]
    return any(span.start <= other.start < span.end for other in spans)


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
            # So is a PASS that breaks the schema.
            if piece.doubts and piece.doubts[-1].verdict == "PASS" and _is_reported(check, piece.doubts[-1]):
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
    in the heading, and only `VARIANCE` or `BLOCKED` on the `**Verdict:**` line. It also lets any later entry on the
    step lift a block, even the owner's own PASS.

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
        theirs = build_loop.entries(check.file.source.text)
        by_line = {entry.line: entry for entry in theirs}
        portable = {one: by_line.get(check.line(one.node.label)) for one in blocking}
        # A later entry in the exact form is the fix for one that is already committed.
        last_portable = {tuple(one.steps): one for one, read in portable.items() if read and read.blocks}
        for entry in blocking:
            later = last_portable.get(tuple(entry.steps))
            if later is None or later.node.label < entry.node.label:
                yield _misspelt_block(check, entry)
        latest = build_loop.latest(theirs)
        in_doubt = {check.line(entry.node.label) for entry in run.open_doubts}
        for entry in last_portable.values():
            last = latest[by_line[check.line(entry.node.label)].step]
            # An entry in doubt has a finding of its own.
            if not last.blocks and last.line not in in_doubt:
                yield Finding(
                    entry.node.label,
                    f"build-loop would read this {entry.verdict} as clear",
                    f"It takes the entry on line {last.line} to lift it, which the protocol does not. "
                    f"Append the {entry.verdict} again, so that it is the last on its step.",
                )


def _misspelt_block(check: Check, entry: Verdict) -> Finding:
    span, field = entry.node.label, entry.node.get("Verdict")
    remedy = f"Head it `### YYYY-MM-DD HH:MM UTC — <verifier> {entry.verdict}`, with an em dash and no remark."
    if build_loop.is_portable_heading(check.file.source.slice(check.file.source.line_span(span.start))):
        if field:
            span = field.span
        remedy = f"Write exactly `**Verdict:** {entry.verdict}`, and head the next entry in the standard form."
    fix = None
    # Which of two verdicts was meant is not for a fix to say.
    if not entry.doubt:
        fix = fixes.portable_verdict(check.file.source, entry)
    message = f"build-loop would read this {entry.verdict} as clear"
    return Finding(span, message, f"{remedy} If it is committed, append it again.", fix=fix)


@rule("warning")
def doubtful_verdict(check: Check) -> Iterator[Finding]:
    """An entry's heading, verdict, step or time disagree or cannot be read, so it unblocks nothing.

    `coord status` is not clear, and the gate does not pass, until a later entry settles the step.

    Bad:

    ```markdown title=".build-loop/coordination/tides-2026-05-04.md"
    # Coordination — tides
    **Date:** 2026-05-04 | **Session:** codex; claude_code | **Status:** active
    **Scope:** Load the tide tables.
    **Operating Rule:** A blocking verdict holds its step.
    ## MECE Ownership Packets per Piece
    ## Step status
    ## Acceptance criteria per piece
    ## Verifier feedback log
    ### 2026-05-04 10:00 UTC — claude_code PASS
    **Step:** release
    **Verdict:** PASS if the tag is pushed
    **Evidence:** the tests pass
    ```

    Good:

    ```markdown title=".build-loop/coordination/tides-2026-05-04.md"
    # Coordination — tides
    **Date:** 2026-05-04 | **Session:** codex; claude_code | **Status:** active
    **Scope:** Load the tide tables.
    **Operating Rule:** A blocking verdict holds its step.
    ## MECE Ownership Packets per Piece
    ## Step status
    ## Acceptance criteria per piece
    ## Verifier feedback log
    ### 2026-05-04 10:00 UTC — claude_code PASS
    **Step:** release
    **Verdict:** PASS
    **Evidence:** the tests pass, and the tag is pushed
    ```
    """
    for run in check.runs:
        for entry in _entries_in_doubt(check, run):
            effect = "so it blocks" if entry.verdict in BLOCKING else "so it unblocks nothing"
            yield Finding(
                entry.node.label,
                f"This entry {entry.doubt}, {effect}",
                "Log the verdict that was meant with `rally-lint coord verdict`, which appends an entry.",
            )


def _entries_in_doubt(check: Check, run: Run) -> list[Verdict]:
    """Without those that another rule reports."""
    entries = run.open_doubts
    blocks = [entry for entry in run.open_verdicts if entry.doubt]
    if blocks:
        portable_lines = build_loop.blocking_lines(check.file.source.text)
        entries += [entry for entry in blocks if check.line(entry.node.label) in portable_lines]
    return [entry for entry in entries if not _is_reported(check, entry)]
