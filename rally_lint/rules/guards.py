"""Exceptions to history's guards, and attempts to get round them."""

from collections.abc import Iterator

from rally_lint.history.parsing import parse_protected
from rally_lint.model.memory import elisions
from rally_lint.rules.base import Check, Finding, Stage, rule
from rally_lint.text.source import Span
from rally_lint.text.wording import quote


@rule("error")
def elided_content(check: Check) -> Iterator[Finding]:
    """A line in a memory stands in for text that was removed.

    An agent that rewrites a long file writes "earlier entries unchanged" in place of them. This rule needs no git, so
    it also finds a loss that is already in the base, or was never committed.

    Bad:

    ```markdown title=".ai/AGENT_MEMORY.md"
    ## Things to Avoid

    [... earlier entries unchanged ...]

    - Local time in the database
    ```

    Good:

    ```markdown title=".ai/AGENT_MEMORY.md"
    ## Things to Avoid

    - Rounding tide heights
    - Local time in the database
    ```
    """
    file = check.file
    guard = file.classification.protection
    if file.of_kind("memory") or (guard and guard.kind == "memory" and not file.classification.may_be):
        page = file.page
        if page is None:
            _, page = parse_protected(file.source, check.settings.catalog, "memory")
        for line in elisions(page.lines):
            remedy = "Run `rally-lint memory restore`, or `memory audit` for an older loss. Then remove this line."
            yield Finding(page.span(line), f"{quote(line.text, 80)} stands in for removed text", remedy)


@rule("info", Stage.HISTORY)
def amendment(check: Check) -> Iterator[Finding]:
    """A new memory entry permits a change to protected text.

    It is no fault. It is reported so that reviewers see the exception, and can ask whether the user wanted it.

    Bad:

    ```markdown title=".ai/AGENT_MEMORY.md"
    ### 2026-05-04: Local time for timetables
    **Amends:** .ai/SYSTEM.md
    ```

    Good:

    ```markdown title=".ai/AGENT_MEMORY.md"
    ### 2026-05-04: Local time for timetables
    **Supersedes:** 2026-04-21: UTC everywhere
    ```
    """
    history = check.context.history
    if history is None:
        return
    reported = set()
    for one in history.amendments:
        # A field of several lines has several targets. The first is the whole field.
        if one.span in reported:
            continue
        reported.add(one.span)
        message = f"The entry {quote(one.entry, 100)} {one.verb.lower()} {quote(one.target, 100)}"
        yield Finding(one.span, message, "Reviewers: make sure that the user wanted this exception.")


@rule("warning", Stage.HISTORY)
def guard_weakened(check: Check) -> Iterator[Finding]:
    """The configuration guards history, or the gate, less than the base's does.

    The base's settings still hold for this change, but not for the next, so someone should agree to it. Putting old
    memory entries in a mutable region counts too.

    Bad:

    ```toml title="rally-lint.toml"
    [gate]
    exempt = ["src/**"]
    ```

    Good:

    ```toml title="rally-lint.toml (at the base)"
    [gate]
    exempt = ["src/**", "**/*.lock"]
    ```

    ```toml title="rally-lint.toml"
    [gate]
    exempt = ["**/*.lock"]
    ```
    """
    if check.context.history is None:
        return
    source = check.file.source
    for weakening in check.context.history.weakenings:
        # In pyproject.toml, skip the tables of other tools.
        table_start = max(source.text.find("tool.rally-lint"), 0)
        at = source.text.find(weakening.search_text, table_start)
        remedy = "Undo it, unless the user wants it. It takes effect once it is in the base."
        yield Finding(source.line_span(at) if at >= 0 else Span(0, 0), f"This change {weakening.what}", remedy)
