"""Dates that the repository's history contradicts."""

from collections.abc import Iterator

from rally_lint.evidence import Evidence, Fault, Form
from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text.wording import counted, quote


@rule("warning", needs_history=True)
def invented_date(check: Check) -> Iterator[Finding]:
    """An entry or a record is dated after it was written, or long before the repository began.

    A model does not know the day unless it asks, and a wrong date puts a decision in the wrong order. The rule reads
    ISO dates in headings, in a leading `[stamp]`, and in `Date`, `Created` and `Updated` fields. A date is wrong if it
    is 2 or more days after the commit that wrote its line, or more than 30 days before the first commit, unless that
    commit has it or other dates lead up from it. `check` judges the dates that are new since the base, and `audit` all.

    Bad:

    ```markdown title="DECISIONS.md (at the base)"
    ## 2026-05-04: Heights are in centimetres
    ```

    ```markdown title="DECISIONS.md"
    ## 2026-05-04: Heights are in centimetres

    ## 2023-01-15: Times are in UTC
    ```

    Good:

    ```markdown title="DECISIONS.md (at the base)"
    ## 2026-05-04: Heights are in centimetres
    ```

    ```markdown title="DECISIONS.md"
    ## 2026-05-04: Heights are in centimetres

    ## 2026-05-06: Times are in UTC
    ```
    """
    for evidence in check.evidence_about(Form.DATE):
        remedy = "Write the day on which it was written. `date +%F` prints today's."
        if evidence.commit:
            remedy = f"Write the day on which it was written. `git show -s {evidence.commit[:7]}` prints it."
        yield Finding(evidence.mention.span, _message(evidence), remedy, commit=evidence.commit or None)


def _message(evidence: Evidence) -> str:
    distance = f"{quote(evidence.mention.text)} is {counted(evidence.number, 'day')}"
    if evidence.fault is Fault.TOO_EARLY:
        return f"{distance} before the repository's first commit, of {evidence.other}"
    if evidence.commit:
        return f"{distance} after the line was committed, in {evidence.commit[:7]} on {evidence.other}"
    return f"{distance} from now"
