"""Output for people and agents."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from rally_lint.results import AuditReport, Diagnostic, Excerpt, FileReview, Report
from rally_lint.text.wording import counted, printable

_COLOURS = {"error": "1;31", "warning": "1;33", "info": "1;36", "place": "1", "frame": "34", "help": "1;32"}
_MAX_NOT_CHECKED = 5


def painted(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if colour else text


def render_text(report: Report, *, colour: bool = False) -> str:
    blocks = ["\n".join(_block(found, colour)) for found in report.diagnostics]
    table = "\n".join(review_lines(report))
    return "\n\n".join(filter(None, [*blocks, table, last_line(report)])) + "\n"


def render_concise(report: Report, *, colour: bool = False) -> str:
    headlines = [headline(found, colour) for found in report.diagnostics]
    return "\n".join([*headlines, *review_lines(report), last_line(report)]) + "\n"


def headline(found: Diagnostic, colour: bool = False) -> str:
    path = printable(found.path)
    # A CI runner would take a line that starts so for a command.
    if path.lstrip().startswith(("::", "##")):
        path = f"./{path}"
    place = painted(f"{path}:{found.line}:{found.column}:", "place", colour)
    return f"{place} {painted(f'{found.severity}[{found.rule}]', found.severity, colour)} {found.message}"


def _block(found: Diagnostic, colour: bool) -> Iterator[str]:
    yield headline(found, colour)
    if found.excerpt:
        number = f"{found.line:>4}"
        yield f"{painted(f'{number} |', 'frame', colour)} {found.excerpt.text}"
        gutter = painted(f"{' ' * len(number)} |", "frame", colour)
        yield f"{gutter} {painted(_underline(found.excerpt), found.severity, colour)}"
    yield f"{painted('help:', 'help', colour)} {found.help}"


def _underline(excerpt: Excerpt) -> str:
    return " " * _width(excerpt.text[: excerpt.start]) + "^" * max(1, _width(excerpt.text[excerpt.start : excerpt.end]))


def _width(text: str) -> int:
    """Terminal cells: emoji and CJK take two, and accents none."""
    if text.isascii():
        return len(text)
    visible = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in visible)


def review_lines(report: Report) -> list[str]:
    """The gate's table of changed files."""
    if report.reviews is None:
        return []
    if not report.reviews:
        return ["No file has changed since the base."]
    rows = [["State", "Changed file", "Thread", "Reviewer"]]
    rows += [[one.state, *map(printable, (one.path, one.thread or "", one.reviewer or ""))] for one in report.reviews]
    widths = [min(60, max(_width(row[column]) for row in rows)) for column in range(len(rows[0]))]
    padded = ((cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)) for row in rows)
    table = ["  ".join(row).rstrip() for row in padded]
    return [*table, *_settings_applied(report.reviews), *_changes_since_approval(report.reviews)]


def _settings_applied(reviews: Sequence[FileReview]) -> Iterator[str]:
    files = Counter((one.passed_by, one.reason or f"{one.reviewer} approved") for one in reviews if one.passed_by)
    for (setting, why), count in files.items():
        yield f"`{setting}` passed {counted(count, 'file')}: {printable(why)}."


def _changes_since_approval(reviews: Sequence[FileReview]) -> Iterator[str]:
    for review in reviews:
        if review.since_approval:
            yield ""
            yield f"Changed in {printable(review.path)} since its approval:"
            # The bar keeps a line of the file from being taken for a command of a CI runner.
            yield from (f"  | {line}" for line in review.since_approval)


def last_line(report: Report) -> str:
    against = f" against {report.base_name} ({report.base[:7]})" if report.base else ""
    if isinstance(report, AuditReport):
        against = f" and {counted(report.commits, 'commit')}" if report.commits else ""
    counts = [
        counted(number, noun) for number, noun in ((report.errors, "error"), (report.warnings, "warning")) if number
    ]
    if report.files or counts or report.reviews:
        checked = f"{counted(report.documents, 'document')} in {counted(report.files, 'file')}"
        hidden = f" ({report.baselined:,} in the baseline)" if report.baselined else ""
        line = f"Checked {checked}{against}: {', '.join(counts) or 'no problems'}{hidden}."
    elif isinstance(report, AuditReport):
        line = "Nothing was checked: no agent files, such as AGENTS.md, a memory or a handoff, were found."
    else:
        line = "No protocol documents found."
    if fixable := sum(found.fixable for found in report.diagnostics):
        command = "check --fix" if isinstance(report, AuditReport) else "--fix"
        line += f" `{command}` mends {fixable:,}."
    if report.conventions:
        line += f" Conventions: {', '.join(report.conventions)}."
    skipped = list(report.not_checked)
    if len(skipped) > _MAX_NOT_CHECKED:
        skipped[_MAX_NOT_CHECKED:] = [f"{len(skipped) - _MAX_NOT_CHECKED} more, which `--format json` lists"]
    if skipped:
        line += f" Not checked: {'; '.join(skipped)}."
    return line
