"""Changes to what must not change."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rally_lint.conventions.protection import Guard
from rally_lint.evidence import Evidence, Fault
from rally_lint.rules.base import Check, Finding, Stage, rule
from rally_lint.text.wording import counted, quote, shell_word, shorten

if TYPE_CHECKING:
    from rally_lint.history.loss import Loss


def _losses(check: Check, name: str) -> "tuple[Loss, ...]":
    history = check.context.history
    return history.losses if history and history.guard and history.guard.rule == name else ()


def _base(check: Check) -> str:
    return check.context.history.base[:12] if check.context.history else "HEAD"


def _restore_command(check: Check, loss: "Loss") -> str:
    """It names the commits, because the reader's clone may choose others than CI did."""
    path, history = check.file.source.path, check.context.history
    commit = loss.commit
    if commit is None and history and history.is_dropped:
        commit = history.base
    options = [f"--base {_base(check)}"]
    if commit:
        options.append(f"--commit {commit[:12]}")
    if path != check.settings.layout.path_for("memory"):
        options.append(f"--file {shell_word(path)}")
    return f"`rally-lint memory restore {' '.join(options)}`"


def describe(loss: "Loss", entry: str) -> str:
    """`entry` is the word for one of the file's entries."""
    if loss.how == "deleted":
        return _describe_deletion(loss, entry)
    text = quote(loss.text, 100)
    subject = "file"
    if loss.title:
        noun = entry if loss.is_entry else "topic"
        subject = f"{noun} {quote(loss.title, 100)}"
    if loss.how == "reordered":
        return f"The {subject} was moved before an earlier one on its step"
    if loss.how == "absorbed":
        return f"The {subject} lost its heading, so its text now stands under another"
    if loss.how == "hidden":
        return f"Text of the {subject} was put inside a comment or fence: {text}"
    in_commit = f", which commit {loss.commit[:12]} had" if loss.commit else ""
    if loss.whole:
        if in_commit:
            subject += f"{in_commit},"
        if loss.text in ("", loss.title):
            return f"The {subject} was removed"
        return f"The {subject} was removed: {text}"
    more = f", and {counted(loss.lines - 1, 'more line')}" if loss.lines > 1 else ""
    if loss.how == "changed":
        return f"The {subject} was changed; it said {text}{more}"
    return f"The {subject} lost {text}{in_commit}{more}"


def _describe_deletion(loss: "Loss", entry: str) -> str:
    contents = "its text"
    if loss.is_entry:
        plural = "entries" if entry == "entry" else f"{entry}s"
        contents = counted(loss.lines, entry, plural)
    return f"The file was deleted or renamed, with {contents}, starting at {quote(loss.title or loss.text, 100)}"


def _redaction_hint(check: Check, loss: "Loss") -> str:
    if not loss.title or loss.how == "deleted":
        return ""
    if check.context.history and check.context.history.guard is Guard.LOG:
        return f" To do this on purpose, add the line `**Redacts:** {shorten(loss.title, 200)}` to the log."
    return f" To do this on purpose, add a memory entry with `**Redacts:** {shorten(loss.title, 200)}`."


def _lost_long_ago(check: Check, evidence: Evidence) -> Finding:
    """Nobody can change that commit any more, so this only warns."""
    commit, title = evidence.commit[:7], quote(evidence.other, 100)
    if evidence.fault is Fault.LOST_HEADING:
        message = f"Commit {commit} overwrote the heading {title}, so its text now reads as another entry's"
    elif evidence.number > 1:
        message = f"Commit {commit} lost {evidence.number:,} entries that are still missing, starting with {title}"
    else:
        message = f"Commit {commit} lost the entry {title}, which is still missing"
    remedy = f"`git show {commit} -- {shell_word(check.file.source.path)}` shows what went. Put back what still holds."
    return Finding(evidence.mention.span, message, remedy, severity="warning", commit=evidence.commit)


@rule("error", Stage.HISTORY)
def memory_rewritten(check: Check) -> Iterator[Finding]:
    """Text that a memory had at the base is gone or changed.

    An agent that means to append often replaces the file, and the team's decisions go with it. New entries and lines
    may go anywhere, and whole entries may move, also into `.ai/archive/`. Wrapping, bullets and line endings are free.
    No comment can suppress this rule.

    `audit` also goes through the whole history of every convention's logs, and warns of each commit that lost an
    entry which is still missing.

    Bad:

    ```markdown title=".ai/AGENT_MEMORY.md (at the base)"
    ## Things to Avoid
    - Rounding tide heights
    ```

    ```markdown title=".ai/AGENT_MEMORY.md"
    ## Things to Avoid
    - Local time in the database
    ```

    Good:

    ```markdown title=".ai/AGENT_MEMORY.md (at the base)"
    ## Things to Avoid
    - Rounding tide heights
    ```

    ```markdown title=".ai/AGENT_MEMORY.md"
    ## Things to Avoid
    - Rounding tide heights
    - Local time in the database
    ```
    """
    for loss in _losses(check, "memory-rewritten"):
        remedy = f"Run {_restore_command(check, loss)}, which keeps new entries.{_redaction_hint(check, loss)}"
        yield Finding(loss.span, describe(loss, "entry"), remedy)
    for evidence in check.context.evidence:
        if evidence.fault in (Fault.LOST_ENTRY, Fault.LOST_HEADING):
            yield _lost_long_ago(check, evidence)


@rule("error", Stage.HISTORY)
def system_modified(check: Check) -> Iterator[Finding]:
    """`.ai/SYSTEM.md` differs from the base, and no new memory entry amends it.

    An agent that cannot meet a constraint may edit the constraint. To change the file on purpose, add a memory entry
    with `**Amends:** .ai/SYSTEM.md` in the same change. No comment can suppress this rule.

    Bad:

    ```markdown title=".ai/SYSTEM.md (at the base)"
    Store every time in UTC.
    ```

    ```markdown title=".ai/SYSTEM.md"
    Store most times in UTC.
    ```

    Good:

    ```markdown title=".ai/SYSTEM.md (at the base)"
    Store every time in UTC.
    ```

    ```markdown title=".ai/SYSTEM.md"
    Store most times in UTC.
    ```

    ```markdown title=".ai/AGENT_MEMORY.md"
    ### 2026-05-04: Local time for timetables
    **Decision:** Timetables keep the harbour's local time
    **Rationale:** Sailings do not move when the clocks change
    **Amends:** .ai/SYSTEM.md
    ```
    """
    for loss in _losses(check, "system-modified"):
        text = quote(loss.text, 100)
        message = {
            "deleted": "The system rules were deleted or renamed",
            "added": f"The system rules gained {text}",
            "removed": f"The system rules lost {text}",
            "reordered": f"The system rules were rearranged at {text}",
        }.get(loss.how, f"The system rules were changed; they said {text}")
        path = check.file.source.path
        remedy = (
            f"Run `git restore --source {_base(check)} -- {shell_word(f':/{path}')}`. If the user wants this change, "
            f"record it with `rally-lint memory add TITLE --decision ... --rationale ... --amends {shell_word(path)}`."
        )
        yield Finding(loss.span, message, remedy)


@rule("error", Stage.HISTORY)
def verdict_rewritten(check: Check) -> Iterator[Finding]:
    """A verdict that a coord file had is gone, changed, or moved before an earlier one on its step.

    The log decides which steps may go ahead, so an agent that edits it passes its own work. To answer a verdict, add
    another. Moving the file to `archived/` is fine. No comment can suppress this rule.

    Bad:

    ```markdown title=".build-loop/coordination/tides-2026-05-04.md (at the base)"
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
    ### 2026-05-04 11:00 UTC — claude_code PASS
    **Step:** P1
    **Verdict:** PASS
    **Evidence:** the tests pass
    ```

    Good:

    ```markdown title=".build-loop/coordination/tides-2026-05-04.md (at the base)"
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
    for loss in _losses(check, "verdict-rewritten"):
        undo = "Move it back" if loss.how == "reordered" else f"Run {_restore_command(check, loss)}"
        yield Finding(
            loss.span,
            describe(loss, "verdict"),
            f"{undo}, and add a new verdict instead.{_redaction_hint(check, loss)}",
        )


@rule("error", Stage.HISTORY)
def redaction_undone(check: Check) -> Iterator[Finding]:
    """An entry that was redacted is in the memory or an archive again.

    Git merges file by file. If one branch redacts an entry while another moves it to an archive, the merge is clean and
    has the text again. No comment can suppress this rule.

    Bad:

    ```markdown title=".ai/AGENT_MEMORY.md (at the base)"
    ### 2026-05-06: Redaction
    **Decision:** An entry is removed from the memory
    **Rationale:** It names a skipper
    **Redacts:** 2026-05-04: Late sailings
    ```

    ```markdown title=".ai/archive/2026.md"
    ### 2026-05-04: Late sailings
    **Decision:** Warn the skipper of the evening boat
    **Rationale:** It left late twice
    ```

    Good:

    ```markdown title=".ai/AGENT_MEMORY.md (at the base)"
    ### 2026-05-06: Redaction
    **Decision:** An entry is removed from the memory
    **Rationale:** It names a skipper
    **Redacts:** 2026-05-04: Late sailings
    ```

    ```markdown title=".ai/archive/2026.md"
    ### 2026-05-03: Heights
    **Decision:** Keep whole centimetres
    **Rationale:** Floats drift
    ```
    """
    history = check.context.history
    if history is None:
        return
    for found in history.returned:
        arguments = f"{shell_word(found.title)} --reason 'It came back' --file {shell_word(found.path)}"
        remedy = f"Run `rally-lint memory redact {arguments}`. If it is a new decision, give it a heading of its own."
        if found.is_partial:
            remedy = "If the redacted entry is there too, delete this copy. Else redact it again, with `--text`."
        message = f"The entry {quote(found.title, 100)} was redacted, but {quote(found.path)} has its text"
        yield Finding(found.span, message, remedy)
