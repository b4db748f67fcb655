"""GitHub's workflow commands, and its job summary."""

import re

from rally_lint.report.text import last_line, review_lines
from rally_lint.results import Diagnostic, Report
from rally_lint.text.wording import printable

_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
_MAX_SUMMARY_ROWS = 300


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _annotation(found: Diagnostic) -> str:
    place = f"file={_property(printable(found.path))},line={found.line},endLine={found.end_line}"
    columns = f",col={found.column},endColumn={found.end_column}" if found.line == found.end_line else ""
    text = _data(f"{found.message}\n{found.help}")
    return f"::{_LEVELS[found.severity]} {place}{columns},title={found.rule}::{text}"


def render_github(report: Report) -> str:
    return without_commands(
        "\n".join([*map(_annotation, report.diagnostics), *review_lines(report), last_line(report)]) + "\n"
    )


def without_commands(text: str) -> str:
    """The runner obeys its older form of command anywhere in a line."""
    return text.replace("##[", "## [")


def _cell(text: str) -> str:
    """In a code span nothing is markup, a link or a mention."""
    text = printable(text).replace("|", "¦")
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if text.strip() else ""


def _table(head: list[str], rows: list[list[str]]) -> list[str]:
    if not rows:
        return []
    shown = [[_cell(cell) for cell in row] for row in rows[:_MAX_SUMMARY_ROWS]]
    lines = [f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *shown)]
    if len(rows) > _MAX_SUMMARY_ROWS:
        lines.append(f"\n{len(rows) - _MAX_SUMMARY_ROWS} more are in the log.")
    return [*lines, ""]


def render_summary(report: Report) -> str:
    """A job shows few annotations, and none on a line that was deleted, so this has the full list."""
    worst_first = sorted(report.diagnostics, key=lambda found: list(_LEVELS).index(found.severity))
    findings = [[one.severity, one.rule, f"{one.path}:{one.line}", one.message, one.help] for one in worst_first]
    reviews = report.reviews or ()
    files = [[one.path, one.state, one.thread or "", one.reviewer or ""] for one in reviews]
    lines = ["## rally-lint", "", _cell(last_line(report)), ""]
    lines += _table(["Level", "Rule", "Place", "Finding", "Help"], findings)
    lines += _table(["Changed file", "State", "Thread", "Reviewer"], files)
    return "\n".join(lines) + "\n"
