"""Claims that git does not bear out."""

from collections.abc import Iterator

from rally_lint.context import FalseClaim
from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text.wording import quote


def _false_claims(check: Check, *, missing: bool) -> list[FalseClaim]:
    history = check.context.history
    if history is None:
        return []
    return [found for found in history.false_claims if found.is_missing is missing]


def _guess(found: FalseClaim) -> str:
    return f"Did you mean {quote(found.nearest, 200)}? " if found.nearest else ""


@rule("warning", needs_history=True)
def missing_file(check: Check) -> Iterator[Finding]:
    """A new handoff or report claims a path that does not exist and was not deleted.

    Agents report files that they meant to write. Only claims that are new since the base are judged, so a later rename
    leaves old threads alone. A path that git ignores is not judged either. In `gate` this is an error.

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
