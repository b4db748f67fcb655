"""Runs the rules on one parsed file. It does no I/O."""

import hashlib
from collections.abc import Iterator

from rally_lint.context import Context
from rally_lint.conventions.protection import Guard
from rally_lint.errors import UnreadableError
from rally_lint.model import memory
from rally_lint.model.suppressions import ALL, Suppressions
from rally_lint.parse.document import ParsedFile
from rally_lint.results import Diagnostic, Excerpt, Fix, Severity
from rally_lint.rules import BY_NAME, RULES
from rally_lint.rules.base import Check, Finding, Rule, Stage
from rally_lint.settings import Level, Settings
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source
from rally_lint.text.wording import printable

_LEVELS: tuple[Level, ...] = ("off", "info", "warning", "error")
_OFF_WHEN_RELAXED = ("unrecognised-document",)
_SCHEMA_RULES = ("missing-section", "missing-field", "invalid-value")
_EXCERPT_WIDTH = 120
_NAMED = lazy(r'`[^`]*`|"[^"]*"')
_plans: dict[object, tuple[dict[Stage, list[Rule]], set[str]]] = {}


def lint(parsed: ParsedFile, settings: Settings, context: Context) -> list[Diagnostic]:
    try:
        found = _run(parsed, settings, context)
    except UnreadableError as error:
        found = _run(ParsedFile(parsed.source, parsed.kind, is_record=True, unreadable=error), settings, context)
    return sorted(set(found), key=lambda diagnostic: (*diagnostic.order, diagnostic.message))


def lint_stage(parsed: ParsedFile, settings: Settings, context: Context, stage: Stage) -> list[Diagnostic]:
    """The rules that `lint` leaves to the end of a run."""
    check = Check(parsed, settings, context, Suppressions(parsed, BY_NAME, ()))
    return [found for rule in RULES if rule.stage is stage for found, _ in _findings(rule, check)]


def is_lower(level: Level, than: Level) -> bool:
    return _LEVELS.index(level) < _LEVELS.index(than)


def level_of(rule: Rule, settings: Settings, context: Context | None = None, default: Severity | None = None) -> Level:
    if rule.name in settings.ignore or (settings.select and rule.name not in settings.select):
        return "off"
    usual: Level = default or rule.severity
    if settings.profile == "relaxed" and rule.name in _OFF_WHEN_RELAXED and rule.name not in settings.select:
        usual = "off"
    level = settings.levels.get(rule.name, usual)
    if rule.is_guard and context and context.history:
        level = max(level, context.history.base_levels.get(rule.name, usual), key=_LEVELS.index)
    return usual if level == "off" and rule.name in settings.select else level


def _plan(settings: Settings, context: Context) -> tuple[dict[Stage, list[Rule]], set[str]]:
    """The rules that are on, and the names of those that can use a suppression comment."""
    base_levels = context.history and tuple(context.history.base_levels.items())
    key = (settings.profile, settings.select, settings.ignore, tuple(settings.levels.items()), base_levels)
    if key not in _plans:
        active = [rule for rule in RULES if level_of(rule, settings, context) != "off"]
        # A claim is judged only while it is new, and its comment may outlast that.
        ran = {rule.name for rule in active if not rule.needs_history or (rule.is_guard and context.history)}
        ran -= set(_SCHEMA_RULES if settings.profile == "relaxed" else ())
        ran |= set() if settings.select or settings.ignore else {ALL}
        _plans[key] = {stage: [rule for rule in active if rule.stage is stage] for stage in Stage}, ran
    return _plans[key]


def _run(parsed: ParsedFile, settings: Settings, context: Context) -> list[Diagnostic]:
    stages, ran = _plan(settings, context)
    check = Check(parsed, settings, context, Suppressions(parsed, BY_NAME, ran))
    history = [one for rule in stages[Stage.HISTORY] for one, _ in _findings(rule, check)]
    if context.history_only:
        return history
    found: list[Diagnostic] = []
    for rule in stages[Stage.SYNTAX]:
        reported = list(_findings(rule, check))
        found += [diagnostic for diagnostic, _ in reported]
        if any(finding.is_fatal for _, finding in reported):
            # The finding stands alone, unless it would let a loss pass, or the loss is the larger part of the fault.
            is_enough = reported[0][0].severity == "error" and rule.name in ("unreadable-file", "merge-conflict")
            return found if is_enough else found + history
    if parsed.unreadable or parsed.is_broken:
        return history
    for rule in stages[Stage.CONTENT] + stages[Stage.SUPPRESSIONS]:
        found += [diagnostic for diagnostic, _ in _findings(rule, check)]
    return found + history


def _findings(rule: Rule, check: Check) -> Iterator[tuple[Diagnostic, Finding]]:
    for finding in rule.find(check):
        level = level_of(rule, check.settings, check.context, finding.severity)
        is_covered = check.suppressions.covers(rule.name, finding.span)
        if is_covered and rule.is_guard:
            finding = finding._replace(help=f"{finding.help} No comment can suppress this rule.")
        elif is_covered:
            continue
        if finding.fix and (_changes_nothing(check, finding.fix) or _is_protected(check, finding)):
            finding = finding._replace(fix=None)
        if level != "off" and (level == "error" or not (finding.document and finding.document.is_instruction)):
            yield diagnostic_of(rule.name, level, finding, check.file.source), finding


def _changes_nothing(check: Check, fix: Fix) -> bool:
    """The word is right, and the fault lies in some sign beside it."""
    return all(check.file.source.slice(edit.span) == edit.text for edit in fix.edits)


def _is_protected(check: Check, finding: Finding) -> bool:
    """Whether the base has the entry that the finding is in or, outside entries, a line that its fix touches."""
    history, file = check.context.history, check.file
    if history is None or history.guard is None or not history.text or finding.fix is None:
        return False
    entries = [entry.node for run in check.runs for entry in run.verdicts] or memory.entries_of(file)
    holders = [entry.label for entry in entries if entry.span.holds(finding.span)]
    places = holders or ([] if history.guard is Guard.VERDICTS else [edit.span for edit in finding.fix.edits])
    return any(file.source.slice(file.source.line_span(place.start)).strip() in history.text for place in places)


def diagnostic_of(rule: str, severity: Severity, finding: Finding, source: Source) -> Diagnostic:
    start, end = finding.span
    (line, column), (end_line, end_column) = source.position(start), source.position(end)
    return Diagnostic(
        rule=rule,
        severity=severity,
        path=source.path,
        line=line,
        column=column,
        end_line=end_line,
        end_column=end_column,
        message=printable(finding.message),
        help=printable(finding.help),
        fixable=finding.fix is not None and finding.fix.is_safe,
        fix=finding.fix,
        fingerprint=_fingerprint(finding, source),
        excerpt=_excerpt(source, start, end) if end > start else None,
    )


def _fingerprint(finding: Finding, source: Source) -> str:
    """Of the line, the heading above it and what the message names. Baselines store it, so it must never change."""
    line = source.line_span(finding.span.start)
    above = source.text.rfind("\n#", max(0, line.start - 20_000), line.start + 1) + 1
    lines = (source.text[span.start : min(span.end, span.start + 500)] for span in (source.line_span(above), line))
    heading, text = (" ".join(text.split()) for text in lines)
    named = _NAMED.findall(finding.message)
    return hashlib.sha256(ascii([heading if heading.startswith("#") else "", text, named]).encode()).hexdigest()[:16]


def _excerpt(source: Source, start: int, end: int) -> Excerpt:
    line = source.line_span(start)
    first = line.start if min(end, line.end) - line.start <= _EXCERPT_WIDTH else max(line.start, start - 30)
    last = min(line.end, first + _EXCERPT_WIDTH)
    before, after = "…" * (first > line.start), "…" * (last < line.end)
    shift = len(before) - first
    return Excerpt(before + printable(source.text[first:last]) + after, start + shift, min(end, last) + shift)
