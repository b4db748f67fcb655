"""Comments that hide nothing."""

from collections.abc import Iterator

from rally_lint.model.suppressions import VERBS
from rally_lint.rules.base import Check, Finding, Stage, rule
from rally_lint.text.wording import nearest, quote, suggestion


@rule("warning", Stage.SUPPRESSIONS)
def unused_suppression(check: Check) -> Iterator[Finding]:
    """A `rally-lint: ignore` comment hides nothing, or is mistyped.

    Left in, it would hide the next real fault on that line. `ignore RULE` covers the next line that is not blank, and
    `ignore-file RULE` the file.

    Bad:

    ```yaml title=".ai/messages/ping.yaml"
    to: tester
    message: How far along are the tide tests?
    # rally-lint: ignore summary-too-short
    summary: Asking how the tide tests are going
    ```

    Good:

    ```yaml title=".ai/messages/ping.yaml"
    to: tester
    message: How far along are the tide tests?
    # rally-lint: ignore summary-too-short
    summary: Progress check
    ```
    """
    suppressions = check.suppressions
    for directive in suppressions.directives:
        if directive.verb not in VERBS:
            yield Finding(directive.span, f"{quote(directive.verb)} is no directive", suggestion(directive.verb, VERBS))
        elif unknown := next((name for name in directive.rules if name not in suppressions.known), None):
            close = nearest(unknown, suppressions.known, 0.6)
            remedy = (
                f"Did you mean `{close}`?" if close else "`rally-lint rules` lists them. A reason goes after ` -- `."
            )
            yield Finding(directive.span, f"There is no rule named {quote(unknown)}", remedy)
        else:
            for name in suppressions.unused(directive):
                message = f"The comment hides no `{name}` finding" if name else "The comment hides no finding"
                yield Finding(directive.span, message, "Remove it, or put it just above the line that is reported.")
