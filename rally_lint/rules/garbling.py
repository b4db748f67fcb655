"""Text that was damaged on its way into the file."""

from collections.abc import Iterator

from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text import mojibake
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span
from rally_lint.text.wording import quote

# Escape is left out, since colour codes are pasted with a terminal's output.
_CONTROL = lazy("[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f]")
# A program that redraws its line, as a progress bar does, writes escapes or runs of backspaces.
_REDRAWING = lazy("\x1b|\x08{2,}")
# The letters that a shell turns into these characters, after a backslash or PowerShell's backtick.
_ESCAPED_LETTERS = {"\x00": "0", "\x07": "a", "\x08": "b", "\x0b": "v", "\x0c": "f"}
_ABOUT_ENCODINGS = lazy(r"(?i)mojibake|garbled|\bencod(?:ing|ed)\b|utf-?8|1252|latin-?1|文字化け|乱码")
_CALL_TAG = lazy(
    r"(?m)^[ \t]*(</((?:\w+:)?(?:content|invoke|parameter|function_calls|write_to_file|file_text))>)[ \t]*$"
)
_OPENING_TAG = lazy(r"<([\w:]+)")
# A backslash and an n, before a heading, a bold label or a list item.
_ESCAPED_BREAK = lazy(r"\\n(?:#{1,6} |\*\*\w|[-*] )")
# A single quote that is no apostrophe, and is not yet closed.
_OPEN_STRING = lazy(r"[(=\s][fb]?'[^']*$")


@rule("warning")
def garbled_text(check: Check) -> Iterator[Finding]:
    r"""Text was damaged as it was written.

    An agent reads the damage as if it were meant, and copies it. Four kinds are found: UTF-8 that was read as
    Windows-1252 or code page 437; a control character; line breaks that stayed a backslash and an `n`; and a closing
    tag of the call that wrote the file. In code, only control characters count.

    Bad:

    ```markdown title="CLAUDE.md"
    Never deploy on a Friday â€” nobody is on call.
    ```

    Good:

    ```markdown title="CLAUDE.md"
    Never deploy on a Friday — nobody is on call.
    ```
    """
    if check.file.page is None:
        return
    reported_lines = set()
    for find in (_control_characters, _misread_characters, _escaped_line_breaks, _call_tags):
        for finding in find(check):
            line = check.line(finding.span)
            if line not in reported_lines:
                reported_lines.add(line)
                yield finding


def _control_characters(check: Check) -> Iterator[Finding]:
    source = check.file.source
    if not _CONTROL.search(source.text):
        return
    from_a_terminal = {source.line_span(found.start()).start for found in _REDRAWING.finditer(source.text)}
    for found in _CONTROL.finditer(source.text):
        is_page_break = found[0] == "\x0c" and source.line_span(found.start()) == found.span()
        is_quoted = source.text[found.start() - 1 : found.end() + 1] == f"`{found[0]}`"
        if is_page_break or is_quoted or source.line_span(found.start()).start in from_a_terminal:
            continue
        remedy = "Remove it, and put back any text that it replaced."
        if letter := _ESCAPED_LETTERS.get(found[0]):
            remedy = f"A shell probably made it from a backtick or a backslash before `{letter}`. Put those two back."
        yield Finding(Span(*found.span()), f"The text has the control character U+{ord(found[0]):04X}", remedy)


def _misread_characters(check: Check) -> Iterator[Finding]:
    source = check.file.source
    if not mojibake.may_be_garbled(source.text):
        return
    line = Span(0, 0)
    speaks_of_encodings = bool(_ABOUT_ENCODINGS.search(check.prose))
    for run in mojibake.garbled_runs(check.prose):
        if run.start < line.end:
            continue
        line = source.line_span(run.start)
        if _ABOUT_ENCODINGS.search(source.slice(line)) or (speaks_of_encodings and _is_a_specimen(source, line, run)):
            continue
        if _quotes_a_garbled_name(check, line):
            continue
        span = Span(run.start, run.end)
        remedy = "Type the text again, and have the tool that wrote it read and write UTF-8."
        if run.meant.strip() and run.meant.isprintable():
            remedy = f"Write {quote(run.meant)}, and have the tool that wrote it read and write UTF-8."
        yield Finding(span, f"{quote(source.slice(span))} is UTF-8 that was read in another encoding", remedy)


def _quotes_a_garbled_name(check: Check, line: Span) -> bool:
    """A line with the damage both in code and in quotation marks reports data that is like that."""
    text, prose = check.file.source.slice(line), check.prose[line.start : line.end]
    runs = list(mojibake.garbled_runs(prose))
    is_all_quoted = all(prose.count('"', 0, run.start) % 2 == 1 for run in runs)
    return is_all_quoted and len(list(mojibake.garbled_runs(text))) > len(runs)


def _is_a_specimen(source: Source, line: Span, run: mojibake.Garbled) -> bool:
    """Its line has the clean form too, or has it in quotation marks."""
    text = source.slice(line)
    is_quoted = source.text.count('"', line.start, run.start) % 2 == 1
    has_clean_form = bool(run.meant) and run.meant in text.replace(source.text[run.start : run.end], "")
    return has_clean_form or is_quoted


def _escaped_line_breaks(check: Check) -> Iterator[Finding]:
    source, page = check.file.source, check.file.page
    if page is None or not _ESCAPED_BREAK.search(source.text):
        return
    for line in page.lines:
        text = check.prose[line.start : line.end]
        breaks = list(_ESCAPED_BREAK.finditer(text))
        # A backslash does not escape a backtick in code, so a line that tries has more code in it than it seems.
        if len(breaks) < 2 or line.text.startswith("|") or "\\`" in line.text:
            continue
        before = text[: breaks[0].start()]
        is_in_string = before.count('"') % 2 == 1 or _OPEN_STRING.search(before)
        if not is_in_string:
            start = line.start + breaks[0].start()
            remedy = "Replace each with a real line break. `echo` leaves them as they are, and `printf` does not."
            yield Finding(Span(start, line.end), "Line breaks are written as `\\n`, so this is all one line", remedy)


def _call_tags(check: Check) -> Iterator[Finding]:
    text = check.file.source.text
    if "</" not in text or not _CALL_TAG.search(text):
        return
    opened = set(_OPENING_TAG.findall(text))
    for found in _CALL_TAG.finditer(check.prose):
        if found[2] not in opened:
            message = f"`{found[1]}` is left over from the call that wrote this file"
            yield Finding(Span(*found.span(1)), message, "Delete the line.")
