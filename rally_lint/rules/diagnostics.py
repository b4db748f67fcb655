"""Turns a rule's finding into a diagnostic, with its position, excerpt and fingerprint."""

import hashlib

from rally_lint.results import Diagnostic, Excerpt, Fix, Severity
from rally_lint.rules.base import Finding
from rally_lint.text.patterns import lazy
from rally_lint.text.secrets import masked_as_in
from rally_lint.text.source import Source, Span
from rally_lint.text.wording import printable

_EXCERPT_WIDTH = 120
# How much of a long line is shown before the finding.
_EXCERPT_LEAD = 30
# Baselines store fingerprints, so these three must never change.
_QUOTED = lazy(r'`[^`]*`|"[^"]*"')
_MAX_DISTANCE_TO_HEADING = 20_000
_MAX_LINE_LENGTH = 500


def diagnostic_of(rule: str, severity: Severity, finding: Finding, source: Source) -> Diagnostic:
    start, end = finding.span
    line, column = source.position(start)
    end_line, end_column = source.position(end)
    fix = _without_token(finding.fix, source)
    return Diagnostic(
        rule=rule,
        severity=severity,
        path=source.path,
        line=line,
        column=column,
        end_line=end_line,
        end_column=end_column,
        message=_shown(finding.message, source),
        help=_shown(finding.help, source),
        fixable=fix is not None and fix.is_safe,
        fix=fix,
        commit=finding.commit,
        causes=finding.causes,
        fingerprint=_fingerprint(finding, source),
        excerpt=_excerpt(source, start, end) if end > start else None,
    )


def _shown(text: str, source: Source) -> str:
    if source.has_token:
        text = masked_as_in(text, source.text)
    return printable(text)


def _without_token(fix: Fix | None, source: Source) -> Fix | None:
    """A fix is cached and sent to editors, so one that would write a token again is not offered."""
    if fix is None or not source.has_token:
        return fix
    texts = [fix.title, *(edit.text for edit in fix.edits)]
    if any(masked_as_in(text, source.text) != text for text in texts):
        return None
    return fix


def _fingerprint(finding: Finding, source: Source) -> str:
    """A hash of the line, the heading above it and what the message quotes, so it stays the same when lines move."""
    line = source.line_span(finding.span.start)
    parts = [_heading_above(source, line), _single_spaced(source, line), _QUOTED.findall(finding.message)]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _heading_above(source: Source, line: Span) -> str:
    earliest = max(0, line.start - _MAX_DISTANCE_TO_HEADING)
    # If none is found this is 0, and the file's first line is tried.
    start = source.text.rfind("\n#", earliest, line.start + 1) + 1
    heading = _single_spaced(source, source.line_span(start))
    return heading if heading.startswith("#") else ""


def _single_spaced(source: Source, line: Span) -> str:
    end = min(line.end, line.start + _MAX_LINE_LENGTH)
    return " ".join(source.text[line.start : end].split())


def _excerpt(source: Source, start: int, end: int) -> Excerpt:
    line = source.line_span(start)
    shown_start = line.start
    if min(end, line.end) - line.start > _EXCERPT_WIDTH:
        shown_start = max(line.start, start - _EXCERPT_LEAD)
    shown_end = min(line.end, shown_start + _EXCERPT_WIDTH)
    before = "…" if shown_start > line.start else ""
    after = "…" if shown_end < line.end else ""
    text = before + _shown(source.masked_text[shown_start:shown_end], source) + after
    shift = len(before) - shown_start
    return Excerpt(text, start + shift, min(end, shown_end) + shift)
