"""`check`, and then the requirements for merging."""

from dataclasses import replace

from rally_lint import engine
from rally_lint.conventions.protection import Guard
from rally_lint.errors import RallyError
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.reporting import report_on
from rally_lint.ops.channel import LOG_PATH, open_channel
from rally_lint.ops.check import start_run
from rally_lint.ops.escalations import open_escalations
from rally_lint.parse.document import ParsedFile
from rally_lint.project.parsing import parse_file
from rally_lint.project.project import Project
from rally_lint.project.protected_files import ProtectedFiles
from rally_lint.results import Report
from rally_lint.review.reviewing import Reviewing
from rally_lint.rules.channel import OpenEscalation
from rally_lint.text.wording import printable

_USUAL = CheckOptions()


def gate(project: Project, options: CheckOptions = _USUAL) -> Report:
    """The report has a review for each changed file."""
    run = start_run(project, options)
    history, protected = run.history, run.protected
    if history is None or protected is None:
        raise RallyError(
            f"The gate needs a base, and could not check history ({project.why_no_history}). Pass `--base`."
        )
    if history.base.is_fallback:
        raise RallyError(
            "The gate cannot tell what this branch changed, since there is no default branch. Pass `--base`."
        )
    base_levels = project.base_settings.levels
    is_off = base_levels.get("missing-file") == run.settings.levels.get("missing-file") == "off"
    settings = replace(run.settings, levels={**run.settings.levels, "missing-file": "off" if is_off else "error"})
    run.settings, run.never_baselined, run.purpose = settings, {"missing-file"}, "gate"
    report = report_on(run)
    reviews = Reviewing(project, history, run.threads.all_threads()).files()
    found = [one for review in reviews for one in engine.lint_review(review, settings, base_levels)]
    for parsed in _runs(protected):
        if parsed.unreadable or parsed.unclosed:
            raise RallyError(
                f"The verdicts in {printable(parsed.source.path)} cannot be read. Mend it; `check --kind "
                "coord` says how."
            )
        found += engine.lint_open_verdicts(parsed, settings, base_levels)
    escalations = open_escalations(open_channel(project.root))
    waiting = [OpenEscalation(event.revision, event.name, event.reason) for event in escalations.open]
    found += engine.lint_escalations(waiting, LOG_PATH, settings, base_levels)
    not_checked = (*report.not_checked, *(f"escalations ({why})" for why in escalations.not_checked))
    diagnostics = tuple(sorted((*report.diagnostics, *found), key=lambda one: one.order))
    return replace(report, diagnostics=diagnostics, reviews=tuple(reviews), not_checked=not_checked)


def _runs(protected: ProtectedFiles) -> list[ParsedFile]:
    """The live coord files, and those archived since the base."""
    project = protected.project
    live = [path for path, guard in protected.guards.items() if guard is Guard.VERDICTS]
    archived = [path for path in project.layout.archives_of("coord") if path in protected.history.changed]
    parsed = (parse_file(project, path, project.settings.catalog["coord"]) for path in (*live, *archived))
    return [file for file in parsed if file]
