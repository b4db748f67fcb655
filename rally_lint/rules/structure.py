"""Documents that do not have their kind's shape."""

from collections.abc import Iterator

from rally_lint.kinds.catalog import Catalog
from rally_lint.model import blanks
from rally_lint.model.memory import is_elision
from rally_lint.parse.values import DATE_FORMATS
from rally_lint.rules import fixes
from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text import dates
from rally_lint.text.source import Span
from rally_lint.text.wording import nearest, quote, shorten


def _violations(check: Check, name: str) -> Iterator[Finding]:
    for document, violation in check.violations:
        if violation.rule == name:
            yield Finding(
                violation.span,
                violation.message,
                violation.help,
                document,
                fix=fixes.for_violation(check.file, document, violation),
            )


@rule("error")
def missing_section(check: Check) -> Iterator[Finding]:
    """A document lacks a section that its kind requires, or the section is empty.

    The next agent has to guess what was left out. A section is a heading below the document's own, or a bold label on
    a line of its own.

    Bad:

    ```markdown title=".ai/reports/tides.md"
    ## Question

    **Task:** Tide tables
    ```

    Good:

    ```markdown title=".ai/reports/tides.md"
    ## Question

    **Task:** Tide tables

    ### Question
    Are the heights in metres or in feet?
    ```
    """
    return _violations(check, "missing-section")


@rule("error")
def missing_field(check: Check) -> Iterator[Finding]:
    """A document lacks a field that its kind requires, or the field is blank.

    Fields say who acts next and in what state the work is. Other rules read them too.

    Bad:

    ```markdown title=".ai/handoffs/tides.md"
    ## Task for Codex

    Load the tide tables at start-up.
    ```

    Good:

    ```markdown title=".ai/handoffs/tides.md"
    ## Task for Codex

    **Type:** Scaffolding

    Load the tide tables at start-up.
    ```
    """
    return _violations(check, "missing-field")


@rule("error")
def invalid_value(check: Check) -> Iterator[Finding]:
    """A value is not one that its field allows.

    Case, emoji, emphasis and a remark after the value are fine. A date such as `03/04/2026` is refused, because it
    means different days in different places.

    Bad:

    ```yaml title=".ai/messages/stop.yaml"
    type: shutdown_response
    request_id: stop-1
    approve: maybe
    ```

    Good:

    ```yaml title=".ai/messages/stop.yaml"
    type: shutdown_response
    request_id: stop-1
    approve: true
    ```
    """
    return _violations(check, "invalid-value")


@rule("error")
def duplicate_field(check: Check) -> Iterator[Finding]:
    """One field is given twice, before the first section, with different values.

    Each reader picks one of them, and not all pick the same. A key that repeats in YAML or JSON counts too.

    Bad:

    ```markdown title=".ai/handoffs/tides.md"
    ## Task for Codex

    **Type:** Scaffolding
    **Type:** Review

    Load the tide tables at start-up.
    ```

    Good:

    ```markdown title=".ai/handoffs/tides.md"
    ## Task for Codex

    **Type:** Scaffolding

    Load the tide tables at start-up.
    ```
    """
    for document in check.file.documents:
        for node in document.root.walk():
            if node.notes is None:
                continue
            for name, repeat, contradicts in node.notes.repeats:
                if not contradicts or name not in node.fields:
                    continue
                first, second = sorted((node.fields[name], repeat), key=lambda one: one.label)
                values = ", here and"
                if first.text and second.text:
                    values = f": {quote(second.text)} here, {quote(first.text)}"
                message = f"`{shorten(name, 60)}` is given twice{values} on line {check.line(first.label)}"
                yield Finding(second.label, message, "Keep the one that holds, and remove the other.", document)


@rule("error")
def unfilled_placeholder(check: Check) -> Iterator[Finding]:
    """A template's blank was left in.

    The document looks complete and says nothing. A blank is `{{NAME}}` outside code, a `TEMPLATE NOTE` comment, or a
    value, list item or section made only of `[hints]`, `<hints>`, `TBD`, `TODO` or `...`. Guides, agents, commands and
    messages shown as instructions may have them.

    In another convention's file, a blank is one that its own templates write, or a line that is only `{{NAME}}`. A
    file with ten or more gets one finding. A spec's open question counts once a task of that spec is ticked.

    Bad:

    ```markdown title=".ai/handoffs/tides.md"
    ## Task for Codex

    **Type:** [type of work]

    Load the tide tables at start-up.
    ```

    Good:

    ```markdown title=".ai/handoffs/tides.md"
    ## Task for Codex

    **Type:** Scaffolding

    Load the tide tables at start-up.
    ```
    """
    spans = {span for document in check.file.documents if not document.is_instruction for span in document.placeholders}
    # Of placeholders that lie inside each other, only the outermost is reported.
    end = -1
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start >= end:
            end, text = span.end, check.file.source.slice(span)
            if check.file.of_kind("memory") and is_elision(text):
                continue
            if text.startswith("<!--"):
                yield Finding(span, "A template's note was left in", "Delete the comment.")
            else:
                yield Finding(span, f"The placeholder {quote(text)} was left in", "Replace it with the real text.")
    if check.file.is_foreign:
        yield from _blanks_of_another_convention(check)


def _blanks_of_another_convention(check: Check) -> Iterator[Finding]:
    source, known = check.file.source, check.traits.get("blanks", ())
    if blanks.may_have_blanks(source.text, known):
        spans = sorted(blanks.blanks_in(source, check.prose, known))
        if len(spans) >= blanks.AS_MANY_AS_A_TEMPLATE:
            message = (
                f"The file is still a template, with {len(spans)} placeholders such as {quote(source.slice(spans[0]))}"
            )
            yield Finding(Span(spans[0].start, spans[-1].end), message, "Fill it in, or delete it.")
        else:
            for span in spans:
                message = f"The placeholder {quote(source.slice(span))} was left in"
                yield Finding(span, message, "Replace it with the real text.")
    opening = check.traits.get("open-question")
    if opening and opening in source.text and check.context.neighbours.has_work_begun:
        for span in blanks.open_questions(check.prose, opening):
            message = f"{quote(source.slice(span))} still marks a question, although work on it has begun"
            yield Finding(span, message, "Replace it with the answer that the work assumed.")


@rule("warning")
def future_date(check: Check) -> Iterator[Finding]:
    """A date is more than a day ahead.

    Agents often have no clock, and make the date up. Dates order threads and memory entries.

    Bad:

    ```markdown title=".ai/AGENT_MEMORY.md"
    ### 2926-05-04: Heights in metres
    ```

    Good:

    ```markdown title=".ai/AGENT_MEMORY.md"
    ### 2026-05-04: Heights in metres
    ```
    """
    today = check.context.today
    for document in check.file.documents:
        for node in document.root.walk():
            if node.part and node.part.format in DATE_FORMATS and dates.is_future(node.text, today):
                remedy = f"Write the day on which it happened. Today is {today}."
                yield Finding(node.span, f"The date {quote(node.text)} is in the future", remedy, document)


@rule("warning")
def unrecognised_document(check: Check) -> Iterator[Finding]:
    """A file in `.ai/handoffs/`, `.ai/reports/` or `.ai/messages/` has no document in it.

    Nothing in the file is checked, and a review in it counts for nothing. A README may stand there. The `relaxed`
    profile turns this rule off.

    Bad:

    ```markdown title=".ai/handoffs/tides.md"
    ## Job for Codex

    **Type:** Scaffolding

    Load the tide tables at start-up.
    ```

    Good:

    ```markdown title=".ai/handoffs/tides.md"
    ## Task for Codex

    **Type:** Scaffolding

    Load the tide tables at start-up.
    ```
    """
    file = check.file
    if not file.is_record or file.documents or file.syntax_errors or file.unreadable:
        return
    if file.page is None:
        remedy = "A message needs `type`, or `to` and `message`. `rally-lint explain message` shows both forms."
        yield Finding(file.source.line_span(0), "The file has no message or other document in it", remedy)
        return
    heading = next((line for line in file.page.lines if line.level), None)
    written = heading.text.partition(":")[0] if heading else ""
    forms = _heading_forms(check.settings.catalog)
    close = nearest(written, filter(None, forms), 0.6) if heading else None
    usual = {"completion-report": "Task Completion Report", "message": "Task Start Instruction"}
    main_kind = next(iter(file.classification.holds), "")
    example = forms[close] if close else usual.get(main_kind, "Handoff: <subject>")
    remedy = f"Give it a heading that names its kind, such as `## {example}`, or move it out of this folder."
    fix = None
    if heading and close and _is_mistyped(written, close):
        fix = fixes.respelling(file.source, Span(heading.start, heading.start + len(written)), close)
    span = file.page.span(heading) if heading else file.source.line_span(0)
    yield Finding(span, "The file has no document in it", remedy, fix=fix)


def _heading_forms(catalog: Catalog) -> dict[str, str]:
    """The headings that start a document, by their fixed words: `Handoff` gives `Handoff: <subject>`."""
    forms = {}
    for kind in catalog:
        if not kind.is_whole_file:
            for form in kind.shape.headings:
                fixed_words = form.text.partition("<")[0].strip(": ")
                forms[fixed_words] = form.text
    return forms


def _is_mistyped(written: str, name: str) -> bool:
    """A plural, such as `Handoffs`, is the title of a list and no typing mistake."""
    is_plural = written.casefold() == f"{name}s".casefold()
    return not is_plural and nearest(written, [name], 0.85) is not None
