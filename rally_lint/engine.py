"""Runs the rules, and decides which of their findings are reported and at what level. It does no I/O.

`lint` checks one parsed file. The other `lint_` functions run the rules of the gate, the baseline and the channel.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rally_lint.context import Context
from rally_lint.conventions.protection import Guard
from rally_lint.errors import UnreadableError
from rally_lint.model import memory
from rally_lint.model.run import Run
from rally_lint.model.suppressions import ALL, Suppressions
from rally_lint.parse.document import ParsedFile
from rally_lint.results import Diagnostic, FileReview, Fix, Severity
from rally_lint.rules import baseline, channel, gate
from rally_lint.rules.base import Check, Finding, Rule, Stage, Subject
from rally_lint.rules.diagnostics import diagnostic_of
from rally_lint.rules.registry import BY_NAME, RULES
from rally_lint.settings import Level, Settings
from rally_lint.text.source import Source

# The level that a configuration gives each rule that it names.
Levels = Mapping[str, Level]

_LOWEST_FIRST: tuple[Level, ...] = ("off", "info", "warning", "error")
_OFF_WHEN_RELAXED = ("unrecognised-document",)
_SCHEMA_RULES = ("missing-section", "missing-field", "invalid-value")
# An error from one of these explains whatever history would report as lost.
_EXPLAINS_LOSSES = ("unreadable-file", "merge-conflict")
# History allows what the fixes of these rules do.
_FIXABLE_WHERE_PROTECTED = ("secret", "hidden-text")


class _Plan(NamedTuple):
    """The rules that are on, and the names for which a suppression comment that hid nothing is surely unused."""

    rules: dict[Stage, list[Rule[Check]]]
    ran: set[str]


_plans: dict[object, _Plan] = {}


def lint(parsed: ParsedFile, settings: Settings, context: Context) -> list[Diagnostic]:
    try:
        found = _lint_file(parsed, settings, context)
    except UnreadableError as error:
        # A rule met a limit. Report that in place of the findings so far.
        unreadable = ParsedFile(parsed.source, parsed.kind, is_record=True, unreadable=error)
        found = _lint_file(unreadable, settings, context)
    return sorted(set(found), key=lambda diagnostic: (*diagnostic.order, diagnostic.message))


def lint_review(review: FileReview, settings: Settings, base_levels: Levels) -> list[Diagnostic]:
    """For the gate: whether one changed file has an approval that still holds."""
    source = Source(review.path, "")
    unreviewed = _apply(gate.unreviewed_change, [review], source, settings, base_levels)
    stale = _apply(gate.stale_approval, [review], source, settings, base_levels)
    return unreviewed + stale


def lint_open_verdicts(coord_file: ParsedFile, settings: Settings, base_levels: Levels) -> list[Diagnostic]:
    """For the gate: the verdicts that still hold a step."""
    runs: list[Run | gate.LostVerdict] = [Run(document) for document in coord_file.of_kind("coord")]
    suppressions = Suppressions(coord_file, BY_NAME, ran=())
    return _apply(gate.open_verdict, runs, coord_file.source, settings, base_levels, suppressions)


def lint_lost_verdict(lost: gate.LostVerdict, path: str, settings: Settings, base_levels: Levels) -> list[Diagnostic]:
    """For the gate. The finding is placed at the start of the coord file."""
    subjects: list[Run | gate.LostVerdict] = [lost]
    return _apply(gate.open_verdict, subjects, Source(path, ""), settings, base_levels)


def lint_escalations(
    escalations: Iterable[channel.OpenEscalation], log_path: str, settings: Settings, base_levels: Levels
) -> list[Diagnostic]:
    """For the gate. The findings are placed at the start of the channel's log."""
    return _apply(channel.open_escalation, escalations, Source(log_path, ""), settings, base_levels)


def lint_stale_entries(entries: Iterable[baseline.StaleEntry], source: Source, settings: Settings) -> list[Diagnostic]:
    """`source` is the baseline's file."""
    return _apply(baseline.stale_baseline, entries, source, settings)


def lint_damaged_record(record: channel.DamagedRecord, settings: Settings) -> list[Diagnostic]:
    return _apply(channel.damaged_record, [record], record.source, settings)


def is_lower(level: Level, than: Level) -> bool:
    return _LOWEST_FIRST.index(level) < _LOWEST_FIRST.index(than)


def level_of(
    rule: Rule[Any], settings: Settings, base_levels: Levels | None = None, default: Severity | None = None
) -> Level:
    """The command line decides first, then the configuration, then `default` or else the rule's own severity."""
    is_selected = rule.name in settings.select
    if rule.name in settings.ignore or (settings.select and not is_selected):
        return "off"
    usual: Level = default or rule.severity
    if settings.profile == "relaxed" and rule.name in _OFF_WHEN_RELAXED and not is_selected:
        usual = "off"
    level = settings.levels.get(rule.name, usual)
    if rule.is_guard and base_levels is not None:
        # A change cannot lower a guard for itself.
        level = max(level, base_levels.get(rule.name, usual), key=_LOWEST_FIRST.index)
    if level == "off" and is_selected:
        return usual
    return level


def _apply(
    rule: Rule[Subject],
    subjects: Iterable[Subject],
    source: Source,
    settings: Settings,
    base_levels: Levels | None = None,
    suppressions: Suppressions | None = None,
) -> list[Diagnostic]:
    """Runs a rule that has an input of its own. No comment can suppress such a rule."""
    level = level_of(rule, settings, base_levels)
    if level == "off":
        return []
    found = []
    for subject in subjects:
        for finding in rule.find(subject):
            if suppressions and suppressions.covers(rule.name, finding.span):
                finding = _noting_no_suppression(finding)
            found.append(diagnostic_of(rule.name, level, finding, source))
    return found


def _lint_file(parsed: ParsedFile, settings: Settings, context: Context) -> list[Diagnostic]:
    plan = _plan(settings, _base_levels(context))
    check = Check(parsed, settings, context, Suppressions(parsed, BY_NAME, plan.ran))
    from_history = _diagnostics(plan.rules[Stage.HISTORY], check)
    if context.history_only:
        return from_history
    found: list[Diagnostic] = []
    for rule in plan.rules[Stage.SYNTAX]:
        reported = _reported(rule, check)
        found += [diagnostic for diagnostic, _ in reported]
        # Another convention's file has no structure to be misread, so the other rules go on.
        if any(finding.is_fatal for _, finding in reported) and not parsed.is_foreign:
            first_diagnostic, _ = reported[0]
            # A mere warning would let a loss pass, so history's findings stay beside it.
            if rule.name in _EXPLAINS_LOSSES and first_diagnostic.severity == "error":
                return found
            return found + from_history
    if parsed.unreadable or parsed.is_broken:
        return from_history
    found += _diagnostics(plan.rules[Stage.CONTENT], check)
    found += _diagnostics(plan.rules[Stage.SUPPRESSIONS], check)
    return found + from_history


def _base_levels(context: Context) -> Levels | None:
    return context.history.base_levels if context.history else None


def _plan(settings: Settings, base_levels: Levels | None) -> _Plan:
    """It is made once for all the files that have the same settings."""
    at_base = None if base_levels is None else tuple(base_levels.items())
    key = (settings.profile, settings.select, settings.ignore, tuple(settings.levels.items()), at_base)
    if key not in _plans:
        _plans[key] = _new_plan(settings, base_levels)
    return _plans[key]


def _new_plan(settings: Settings, base_levels: Levels | None) -> _Plan:
    active = [rule for rule in RULES if level_of(rule, settings, base_levels) != "off"]
    has_history = base_levels is not None
    # The rules on claims are left out: a claim is checked only while it is new, and its comment may outlast that.
    ran = {rule.name for rule in active if not rule.needs_history or (rule.is_guard and has_history)}
    if settings.profile == "relaxed":
        ran.difference_update(_SCHEMA_RULES)
    # In an old record these do not run, so a comment for one may be meant for an audit.
    ran.difference_update(rule.name for rule in active if rule.for_audit)
    if not settings.select and not settings.ignore:
        ran.add(ALL)
    by_stage: dict[Stage, list[Rule[Check]]] = {stage: [] for stage in Stage}
    for rule in active:
        by_stage[rule.stage].append(rule)
    return _Plan(by_stage, ran)


def _diagnostics(rules: list[Rule[Check]], check: Check) -> list[Diagnostic]:
    return [diagnostic for rule in rules for diagnostic, _ in _reported(rule, check)]


def _reported(rule: Rule[Check], check: Check) -> list[tuple[Diagnostic, Finding]]:
    """The rule's findings that no comment or setting hides, each with its diagnostic."""
    if rule.for_audit and check.context.is_old_record:
        return []
    if rule.roles is not None and check.file.classification.role not in rule.roles:
        return []
    reported = []
    for finding in rule.find(check):
        if check.suppressions.covers(rule.name, finding.span):
            if not rule.is_guard:
                continue
            finding = _noting_no_suppression(finding)
        if finding.fix and not _may_offer(rule, check, finding, finding.fix):
            finding = finding._replace(fix=None)
        level = level_of(rule, check.settings, _base_levels(check.context), _usual_severity(rule, check, finding))
        if level == "off":
            continue
        is_in_instruction = finding.document is not None and finding.document.is_instruction
        if is_in_instruction and level != "error":
            continue
        reported.append((diagnostic_of(rule.name, level, finding, check.file.source), finding))
    return reported


def _usual_severity(rule: Rule[Check], check: Check, finding: Finding) -> Severity:
    """A team that follows another convention has not agreed to our rules, so they only warn until it raises them."""
    if finding.severity:
        return finding.severity
    is_about_the_file = finding.document is None and not rule.is_guard
    if rule.severity == "error" and check.file.is_foreign and is_about_the_file:
        return "warning"
    return rule.severity


def _noting_no_suppression(finding: Finding) -> Finding:
    return finding._replace(help=f"{finding.help} No comment can suppress this rule.")


def _may_offer(rule: Rule[Check], check: Check, finding: Finding, fix: Fix) -> bool:
    if _changes_nothing(check, fix):
        return False
    return rule.name in _FIXABLE_WHERE_PROTECTED or not _edits_protected_text(check, finding, fix)


def _changes_nothing(check: Check, fix: Fix) -> bool:
    """This happens when the word is right, and the problem lies in some sign beside it."""
    return all(check.file.source.slice(edit.span) == edit.text for edit in fix.edits)


def _edits_protected_text(check: Check, finding: Finding, fix: Fix) -> bool:
    """Whether the base has the entry that the finding is in or, outside entries, a line that the fix touches."""
    history = check.context.history
    if history is None or history.guard is None or not history.text:
        return False
    entries = [verdict.node for run in check.runs for verdict in run.verdicts]
    if not entries:
        entries = memory.entries_of(check.file)
    places = [entry.label for entry in entries if entry.span.holds(finding.span)]
    # A coord file is protected only in its entries.
    if not places and history.guard is not Guard.VERDICTS:
        places = [edit.span for edit in fix.edits]
    source = check.file.source
    lines = (source.slice(source.line_span(place.start)) for place in places)
    return any(line.strip() in history.text for line in lines)
