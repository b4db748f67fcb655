"""Claims that git does not bear out."""

from collections.abc import Iterator

from rally_lint.context import FalseClaim
from rally_lint.evidence import Evidence, Fault, Form
from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text.wording import quote


def _false_claims(check: Check, *, missing: bool) -> list[FalseClaim]:
    history = check.context.history
    if history is None:
        return []
    return [found for found in history.false_claims if found.is_missing is missing]


def _guess(found: FalseClaim) -> str:
    return f"Did you mean {quote(found.nearest, 200)}? " if found.nearest else ""


def _false_work(evidence: Evidence) -> Finding:
    mention = evidence.mention
    path = quote(mention.text, 200)
    if evidence.fault is Fault.NO_TEST:
        message = f"The test {quote(evidence.other, 200)} is said to have passed, but {path} does not define it"
        return Finding(mention.span, message, "Run the tests again, and report the names that the runner prints.")
    claim = "is said to have passed" if mention.form == Form.TEST else "is claimed as finished work"
    remedy = "Write the file, correct its path, or drop the claim."
    if evidence.other:
        remedy = f"Did you mean {quote(evidence.other, 200)}? {remedy}"
    return Finding(mention.span, f"{path} {claim}, but no commit has ever had that file", remedy)


@rule("warning", needs_history=True)
def missing_file(check: Check) -> Iterator[Finding]:
    """A record claims a file, or a test that passed, which does not exist.

    Agents report files that they meant to write. In a handoff or report, only claims that are new since the base are
    judged, so a later rename leaves old threads alone, and in `gate` this is an error. In another convention's record,
    a claim is a path on a ticked line or in a list of changed files, and it is false if no commit ever had that
    source file. It is reported if the real file can be named, or if nothing shows that the work is elsewhere. `audit`
    judges old records in that way too. A path that git ignores is never reported.

    Bad:

    ```markdown title=".ai/reports/tides.md"
    ## Task Completion Report
    **Task:** Tide tables
    **Status:** Complete
    **Changed Files:** `src/tides.py`
    **Test Results:** 14 passed
    ```

    Good:

    ```markdown title=".ai/reports/tides.md"
    ## Task Completion Report
    **Task:** Tide tables
    **Status:** Complete
    **Changed Files:** `src/tides.py`
    **Test Results:** 14 passed
    ```

    ```python title="src/tides.py"
    UNIT = "cm"
    ```
    """
    for found in _false_claims(check, missing=True):
        remedy = f"{_guess(found)}Write the file, correct its path, or drop the claim."
        yield Finding(found.claim.span, f"{quote(found.claim.path, 200)} is claimed, but does not exist", remedy)
    claimed_lines = {check.line(found.claim.span) for found in _false_claims(check, missing=True)}
    for evidence in check.evidence_about(Form.WORK, Form.TEST):
        if check.line(evidence.mention.span) not in claimed_lines:
            yield _false_work(evidence)


@rule("warning", needs_history=True)
def unchanged_file(check: Check) -> Iterator[Finding]:
    """A new handoff or report claims a file that the change did not touch.

    The edit failed, went to another file, or was never made. The rule needs the whole of a branch's work in view, so it
    runs only against `--base` or a branch's merge base.

    Bad:

    ```python title="src/tides.py (at the base)"
    UNIT = "ft"
    ```

    ```markdown title=".ai/reports/tides.md"
    ## Task Completion Report
    **Task:** Tide tables
    **Status:** Complete
    **Changed Files:** `src/tides.py`
    **Test Results:** 14 passed
    ```

    Good:

    ```python title="src/tides.py (at the base)"
    UNIT = "ft"
    ```

    ```python title="src/tides.py"
    UNIT = "cm"
    ```

    ```markdown title=".ai/reports/tides.md"
    ## Task Completion Report
    **Task:** Tide tables
    **Status:** Complete
    **Changed Files:** `src/tides.py`
    **Test Results:** 14 passed
    ```
    """
    for found in _false_claims(check, missing=False):
        remedy = f"{_guess(found)}Make the change, or drop the claim."
        yield Finding(
            found.claim.span, f"{quote(found.claim.path, 200)} is claimed, but is as it was at the base", remedy
        )
