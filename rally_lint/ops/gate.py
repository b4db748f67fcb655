"""`check`, and then the requirements for merging."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace

from rally_lint import engine
from rally_lint.conventions.protection import Guard
from rally_lint.errors import RallyError
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.reporting import report_on
from rally_lint.lint.run import LintRun
from rally_lint.ops.channel import LOG_PATH, open_channel
from rally_lint.ops.check import start_run
from rally_lint.ops.escalations import open_escalations
from rally_lint.ops.run_survey import lost_from
from rally_lint.parse.document import ParsedFile
from rally_lint.project.parsing import parse_file
from rally_lint.project.project import Project
from rally_lint.project.protected_files import ProtectedFiles
from rally_lint.results import Diagnostic, Report
from rally_lint.review.change import Change
from rally_lint.review.coverage import Coverage
from rally_lint.review.host_replies import requests_in
from rally_lint.review.lost_verdicts import lost_blockers
from rally_lint.review.outdated_claims import outdated_claims
from rally_lint.rules.channel import OpenEscalation
from rally_lint.rules.gate import LostVerdict
from rally_lint.settings import Settings
from rally_lint.text.wording import printable

_USUAL = CheckOptions()


def gate(project: Project, options: CheckOptions = _USUAL, *, host_replies: str | None = None) -> Report:
    """The report has a review for each changed file. `host_replies` is the code host's JSON about the request."""
    return gate_in(start_run(project, options), host_replies)


def gate_in(run: LintRun, host_replies: str | None = None) -> Report:
    """For another operation, which has started a run for the gate alone."""
    replies = None if host_replies is None else requests_in(host_replies)
    project, history, protected = run.project, run.history, run.protected
    if history is None or protected is None:
        raise RallyError(
            f"The gate needs a base, and could not check history ({project.why_no_history}). Pass `--base`."
        )
    if history.base.is_fallback:
        raise RallyError(
            "The gate cannot tell what this branch changed, since there is no default branch that shares its history. "
            "Pass `--base`."
        )
    base_levels = project.base_settings.levels
    is_off = base_levels.get("missing-file") == run.settings.levels.get("missing-file") == "off"
    settings = replace(run.settings, levels={**run.settings.levels, "missing-file": "off" if is_off else "error"})
    run.settings, run.never_baselined, run.purpose = settings, {"missing-file"}, "gate"
    report = report_on(run)
    coverage = Coverage(Change(project, history), run.threads.all_threads(), replies)
    found = _without_outdated_claims(report, coverage)
    for review in coverage.files.values():
        found += engine.lint_review(review, settings, base_levels)
    found += _open_verdicts(protected, settings)
    escalations = open_escalations(open_channel(project.root))
    waiting = [OpenEscalation(event.revision, event.name, event.reason) for event in escalations.open]
    found += engine.lint_escalations(waiting, LOG_PATH, settings, base_levels)
    for block in lost_from(project.root, escalations.verdicts):
        lost = LostVerdict(block.entry.logged.verdict, block.entry.logged.step)
        found += engine.lint_lost_verdict(lost, block.path, settings, base_levels)
    not_checked = [*report.not_checked, *coverage.not_checked]
    not_checked += [f"escalations ({why})" for why in escalations.not_checked]
    return replace(
        report,
        diagnostics=tuple(sorted(found, key=lambda one: one.order)),
        reviews=tuple(coverage.files.values()),
        not_checked=tuple(not_checked),
    )


def _without_outdated_claims(report: Report, coverage: Coverage) -> list[Diagnostic]:
    if all(found.rule != "missing-file" for found in report.diagnostics):
        return list(report.diagnostics)
    outdated = outdated_claims(coverage.reviews)
    return [
        found
        for found in report.diagnostics
        if found.rule != "missing-file" or (found.path, found.line, found.column) not in outdated
    ]


def _open_verdicts(protected: ProtectedFiles, settings: Settings) -> Iterator[Diagnostic]:
    """In the live coord files, in those archived since the base, and in what the change took out of either."""
    project, history = protected.project, protected.history
    base_levels = project.base_settings.levels
    live = [path for path, guard in protected.guards.items() if guard is Guard.VERDICTS]
    archived = [path for path in project.layout.archives_of("coord") if path in history.changed]
    files = {path: _coord_file(project, path) for path in (*live, *archived)}
    for parsed in filter(None, files.values()):
        yield from engine.lint_open_verdicts(parsed, settings, base_levels)
    closed = {posixpath.basename(path): files[path] for path in archived}
    for path in live:
        if path not in history.changed and path not in history.own_commits.paths:
            continue
        now = files[path] or closed.get(posixpath.basename(path))
        for restored in lost_blockers(project, history, path, now):
            found = engine.lint_open_verdicts(restored.file, settings, base_levels)
            yield from (_as_removed(one) for one in found if one.line in restored.lines)


def _coord_file(project: Project, path: str) -> ParsedFile | None:
    """The base's configuration reads it, so that no new spelling of a label can lift a verdict."""
    parsed = parse_file(project, path, project.base_settings.catalog["coord"])
    if parsed and (parsed.unreadable or parsed.unclosed):
        raise RallyError(f"The verdicts in {printable(path)} cannot be read. Mend it; `check --kind coord` says how.")
    return parsed


def _as_removed(found: Diagnostic) -> Diagnostic:
    message = f"{found.message}, and removing it from the log does not lift it"
    return replace(found, message=message, line=1, column=1, end_line=1, end_column=1, excerpt=None)
