"""Files that cannot be read as they were meant."""

import re
from collections.abc import Iterator

from rally_lint.parse.node import BadSyntaxError
from rally_lint.rules.base import Check, Finding, Stage, rule
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span

_NOTHING = lazy(r"(?:[\s\u200b\ufeff]++|<!--.*?-->|---)*", re.DOTALL)
_ONLY_BLANKS = lazy(r"(?:[-#\s\u200b\ufeff]++|<!--.*?-->|(?:\w{1,30}: )?\"?\{\{[A-Z_]+\}\}\"?)*", re.DOTALL)


@rule("error", Stage.SYNTAX)
def unreadable_file(check: Check) -> Iterator[Finding]:
    """A protocol file is binary, cannot be read, or is past a limit.

    Nothing in such a file has been checked, so it must not pass. A symbolic link that is broken, loops or leads out of
    the repository counts too. The manual lists the limits.

    Bad:

    ```markdown title=".ai/GUIDE_DEPLOY.md"
    - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - Deploy from main.
    ```

    Good:

    ```markdown title=".ai/GUIDE_DEPLOY.md"
    - Deploy from main.
    ```
    """
    error = check.file.unreadable
    if error and check.file.is_protocol:
        yield Finding(Span(0, 0), f"The file was not checked, because {error.reason}", error.remedy, is_fatal=True)


@rule("error", Stage.SYNTAX)
def merge_conflict(check: Check) -> Iterator[Finding]:
    """A merge conflict's markers are still in the file.

    An agent reads both sides as if both held. Markers inside a fence are an example, and are left alone.

    Bad:

    ```markdown title=".ai/GUIDE_DEPLOY.md"
    <<<<<<< HEAD
    Deploy from main.
    =======
    Deploy from a tag.
    >>>>>>> releases
    ```

    Good:

    ```markdown title=".ai/GUIDE_DEPLOY.md"
    Deploy from a tag.
    ```
    """
    is_open = False
    for marker in check.file.conflict_markers:
        sign = check.file.source.text[marker.start]
        # A bare row of `>` or `|` is too easily something else.
        if sign == "<" or (not is_open and sign == ">" and marker.end - marker.start > len(">>>>>>> ")):
            remedy = "Keep what should stay from each side (in a memory, both), and remove the marker lines."
            yield Finding(marker, "A merge conflict is unresolved", remedy, is_fatal=True)
        is_open = sign != ">"


@rule("error", Stage.SYNTAX)
def invalid_syntax(check: Check) -> Iterator[Finding]:
    """YAML, JSON or front matter does not parse.

    A host skips such a file, or refuses such a message, often without a word. In front matter, a value that starts with
    `[` and is no YAML list is taken as text, as hosts take it. In another convention's file, front matter is only a
    warning, and what its own tool accepts, such as `assignee: @name`, is left alone.

    Bad:

    ```yaml title=".ai/messages/stop.yaml"
    type: shutdown_request
    recipient: "tester
    ```

    Good:

    ```yaml title=".ai/messages/stop.yaml"
    type: shutdown_request
    recipient: "tester"
    ```
    """
    for error in check.file.syntax_errors:
        # A message that does not parse is an error in any convention's file.
        yield _syntax_finding(error)._replace(severity="error", is_fatal=check.file.is_broken)
    if check.file.front_matter_error:
        yield _syntax_finding(check.file.front_matter_error)


def _syntax_finding(error: BadSyntaxError) -> Finding:
    return Finding(error.span, f"{error.language} does not parse: {error.problem}", error.remedy)


@rule("error", Stage.SYNTAX)
def unclosed_fence(check: Check) -> Iterator[Finding]:
    """A code fence, or a comment, is never closed.

    All that follows is read as an example, by people and by this linter. The usual cause is a fence inside another of
    the same length, which closes the outer one early. In another convention's file, only one that is still open at the
    end of the file counts.

    Bad:

    ````markdown title=".ai/GUIDE_DEPLOY.md"
    ```sh
    make deploy

    Never deploy on a Friday.
    ````

    Good:

    ````markdown title=".ai/GUIDE_DEPLOY.md"
    ```sh
    make deploy
    ```

    Never deploy on a Friday.
    ````
    """
    for opener in check.file.unclosed:
        if opener.closer == "-->":
            yield Finding(opener.span, "This comment is never closed", "End it with `-->`.", is_fatal=True)
        elif outer := _closed_early(check, opener.span):
            remedy = (
                f"The fence on line {check.line(outer)} holds another, which closes it early. Make the outer "
                "fence longer."
            )
            yield Finding(opener.span, "This code fence is never closed", remedy, is_fatal=True)
        else:
            remedy = f"Add a line of {opener.closer[:12]} where the code ends, indented like this one."
            yield Finding(opener.span, "This code fence is never closed", remedy, is_fatal=True)


def _closed_early(check: Check, before: Span) -> Span | None:
    """The first fence that has another's opener in its text, since each later one may be misread because of it."""
    if check.file.page is None:
        return None
    for fence in check.file.page.fences:
        inner = re.compile(rf"^ *{fence.marker[:12]}+[\w{{]", re.MULTILINE)
        if fence.opener[0] < before.start and inner.search(check.file.source.text, *fence.body):
            return Span(*fence.opener)
    return None


@rule("error", Stage.SYNTAX)
def empty_document(check: Check) -> Iterator[Finding]:
    """A protocol file has nothing in it but white space and comments.

    It looks like guidance and gives none, and is often what a failed write leaves behind. A guide, agent or command
    that is only `{{BLANKS}}` counts too.

    Bad:

    ```markdown title=".ai/SYSTEM.md"
    <!-- rules go here -->
    ```

    Good:

    ```markdown title=".ai/SYSTEM.md"
    Store every time in UTC.
    ```
    """
    file = check.file
    # Kinds that may keep placeholders still need some text of their own.
    nothing = _ONLY_BLANKS if file.kind and not file.kind.shape.annotation("placeholders", True) else _NOTHING
    if not file.is_protocol or file.unreadable:
        return
    # Not `fullmatch`, which would stretch a comment over the text between it and a later one.
    opening = nothing.match(file.source.text)
    if opening is None or opening.end() < len(file.source.text):
        return
    # A memory may have no entries yet, and a file that was emptied is history's to report.
    if not file.of_kind("memory") and not (check.context.history and check.context.history.losses):
        template = f" `rally-lint explain {file.kind.name}` shows a template." if file.kind else ""
        message = "The file has only a template's blanks" if "{{" in file.source.text else "The file is empty"
        yield Finding(Span(0, 0), message, f"Write it or delete it.{template}", is_fatal=True)
