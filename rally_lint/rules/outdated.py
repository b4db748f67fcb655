"""Instructions and state that the repository has moved on from."""

from collections.abc import Iterator

from rally_lint.evidence import Evidence, Fault, Form
from rally_lint.results import Fix
from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text.splice import Edit
from rally_lint.text.wording import counted, quote, shorten


@rule("warning", needs_history=True)
def dead_path(check: Check) -> Iterator[Finding]:
    """Instructions or current state name a file or folder that is not there.

    An agent that is sent to a missing file searches for it, guesses, or writes it again. A path is reported only on
    evidence: git saw it deleted or renamed, a file with nearly that path exists, it stands in a tree diagram that is
    otherwise true, or it is a link's target. A path that git ignores is not reported, and nor is one that its sentence
    or heading speaks of as past, planned, optional or elsewhere. If git saw it renamed, `--fix` writes the new path.

    Bad:

    ```python title="src/tides.py (at the base)"
    UNIT = "cm"
    ```

    ```python title="src/tides.py (deleted)"
    ```

    ```markdown title="AGENTS.md"
    Read `src/tides.py` before you change a timetable.
    ```

    Good:

    ```python title="src/tides.py (at the base)"
    UNIT = "cm"
    ```

    ```markdown title="AGENTS.md"
    Read `src/tides.py` before you change a timetable.
    ```
    """
    for evidence in check.evidence_about(Form.PATH, Form.HEDGED_PATH, Form.LINK, Form.DIAGRAM):
        mention, fix = evidence.mention, None
        if evidence.replacement:
            title = f"Write {quote(evidence.replacement, 200)}"
            fix = Fix(title, (Edit(mention.span, evidence.replacement),), is_safe=True)
        message, remedy = _about_path(evidence)
        yield Finding(mention.span, message, remedy, fix=fix, commit=evidence.commit or None, causes=evidence.causes)


def _about_path(evidence: Evidence) -> tuple[str, str]:
    """A baseline's fingerprint has what a message quotes, so only the document's own words are quoted."""
    path, other = quote(evidence.mention.text, 200), shorten(evidence.other, 200)
    when = f"in {evidence.commit[:7]}" if evidence.commit else "in this change"
    if evidence.fault is Fault.RENAMED:
        times = f" {evidence.number} times, last" if evidence.number > 1 else ""
        return f"{path} was renamed{times} to {other} {when}", "Write the new path."
    if evidence.fault is Fault.SPLIT:
        return f"{path} gave way to the folder {other} {when}", "Name the folder, or the file in it that is meant."
    if evidence.fault is Fault.REWRITTEN:
        return f"{path} is gone, and some of it went to {other} {when}", "Name what is meant now."
    if evidence.fault is Fault.DELETED:
        moved = f"moved to {other}, which was " if evidence.other else ""
        return f"{path} was {moved}deleted {when}", "Name what took its place, or take the mention out."
    if evidence.fault is Fault.NEAR_MISS:
        return f"{path} does not exist, but {other} does", "Correct the path."
    if evidence.mention.form == Form.DIAGRAM:
        return f"{path} is in the diagram, but no commit has had a file of that name", "Redraw the diagram."
    return f"The link to {path} leads to no file", "Correct the link, or take it out."


@rule("warning", needs_history=True)
def dead_command(check: Check) -> Iterator[Finding]:
    """Instructions or current state give a command that nothing defines.

    The agent runs it, it fails, and the check that it stood for is skipped. The rule knows the scripts of every
    `package.json`, as npm, pnpm, yarn and bun run them, and the targets of every makefile. It stays silent where a name
    could come from elsewhere, such as a makefile's `include`, and where the text gives the command as an example.

    Bad:

    ```json title="package.json"
    {"scripts": {"test": "vitest"}}
    ```

    ```markdown title="AGENTS.md"
    Run `npm run lint` before each commit.
    ```

    Good:

    ```json title="package.json"
    {"scripts": {"test": "vitest", "lint": "eslint ."}}
    ```

    ```markdown title="AGENTS.md"
    Run `npm run lint` before each commit.
    ```
    """
    for evidence in check.evidence_about(Form.SCRIPT, Form.TARGET):
        mention = evidence.mention
        lack = "no package.json has that script" if mention.form == Form.SCRIPT else "no makefile has that target"
        message = f"{quote(mention.detail, 100)} cannot run: {lack}"
        if evidence.causes:
            message += f", since this change took it out of {shorten(evidence.causes[0], 200)}"
        remedy = "Define it, or give the command that does the job."
        if evidence.other:
            remedy = f"Did you mean {quote(evidence.other)}? {remedy}"
        yield Finding(mention.span, message, remedy, causes=evidence.causes)


@rule("warning", needs_history=True)
def stale_state(check: Check) -> Iterator[Finding]:
    """A file that says what is happening now has not changed while the work went on.

    Each new session starts from it, and takes up work that is long finished. A file is stale after 20 commits that
    change code, if the last of them came 14 days or more after its own last change, or if it still has the text that
    its tool started it with. A file that says that its work is complete stays true. Only `audit` runs this rule.

    Bad:

    ```markdown title="HANDOFF.md (20 commits ago)"
    **Status:** In progress

    The tide tables load at start-up. Rounding the heights to whole centimetres is still to do.
    ```

    Good:

    ```markdown title="HANDOFF.md (20 commits ago)"
    **Status:** Complete

    The tide tables load at start-up, and the heights are rounded to whole centimetres as planned.
    ```
    """
    for evidence in check.context.evidence:
        if evidence.fault is not Fault.STALE:
            continue
        commits = counted(evidence.number, "commit")
        last_change = f"{evidence.commit[:7]} on {evidence.other}"
        message = f"The file says what is happening now, but {commits} have changed the code since {last_change}"
        if evidence.mention.form == Form.STARTER:
            message = f"The file still has its starter text, though {commits} have changed the code since {last_change}"
        remedy = "Bring it up to date, mark its work as complete, or delete it."
        yield Finding(evidence.mention.span, message, remedy, commit=evidence.commit)
