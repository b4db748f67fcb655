"""Reviews that do not count."""

from collections.abc import Iterator

from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text.wording import quote, shorten


@rule("error")
def self_review(check: Check) -> Iterator[Finding]:
    """An agent reviews its own handoff, or a step is marked passed on its owner's word alone.

    The cycle rests on a second pair of eyes. A review answers the latest handoff of its thread, which may be in another
    file.

    Bad:

    ```markdown title=".ai/handoffs/tides.md"
    ## Handoff: Tide tables
    **From:** Codex
    **To:** Claude Code
    **Changes Made:** Heights are now in metres
    **Ready for Final Approval**

    ## Review: Tide tables
    **Reviewer:** Codex
    **Status:** Approved
    ```

    Good:

    ```markdown title=".ai/handoffs/tides.md"
    ## Handoff: Tide tables
    **From:** Codex
    **To:** Claude Code
    **Changes Made:** Heights are now in metres
    **Ready for Final Approval**

    ## Review: Tide tables
    **Reviewer:** Claude Code
    **Status:** Approved
    ```
    """
    for review, handoff in check.reviews:
        if handoff and review.author_span and review.is_by_author_of(handoff):
            place = f"at {shorten(handoff.path, 200)}:{handoff.line}"
            if handoff.path == review.path:
                place = f"on line {handoff.line}"
            message = f"{quote(review.author)} reviews its own handoff, {place}"
            yield Finding(review.author_span, message, "Have another agent review the work and write this review.")
    for run in check.runs:
        for piece in run.pieces:
            if piece.row and piece.is_marked_passed and piece.own_pass and not piece.passed:
                message = (
                    f"Step {quote(piece.id)} is marked passed on its owner's own {piece.own_pass.verdict}, on line "
                    f"{check.line(piece.own_pass.node.label)}"
                )
                remedy = "Have another agent verify it and log a PASS. Until then its status is `verification-pending`."
                yield Finding(piece.row.fields["Status"].span, message, remedy)


@rule("warning")
def review_without_handoff(check: Check) -> Iterator[Finding]:
    """A review in `.ai/handoffs/` has no handoff before it in its thread.

    Nothing says what was reviewed, or who wrote it. A thread is one file, one subfolder, or the files that share a
    `Thread` field.

    Bad:

    ```markdown title=".ai/handoffs/tides-review.md"
    ## Review: Tide tables
    **Reviewer:** Claude Code
    **Status:** Approved
    ```

    Good:

    ```markdown title=".ai/handoffs/tides/2-review.md"
    ## Review: Tide tables
    **Reviewer:** Claude Code
    **Status:** Approved
    ```

    ```markdown title=".ai/handoffs/tides/1-handoff.md"
    ## Handoff: Tide tables
    **From:** Codex
    **To:** Claude Code
    **Changes Made:** Heights are now in metres
    **Ready for Final Approval**
    ```
    """
    if "handoff" in check.file.classification.holds:
        for review, handoff in check.reviews:
            if handoff is None:
                remedy = "Put it after its handoff: in the same file or subfolder, or give both the same `**Thread:**`."
                yield Finding(review.span, "The review answers no handoff", remedy)
