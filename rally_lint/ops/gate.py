"""`check`, and then the requirements for merging."""

from dataclasses import replace

from rally_lint import engine, layout
from rally_lint.channel import log
from rally_lint.conventions.protection import Guard
from rally_lint.coord.location import LOCAL_CHANNEL, ChannelLocation, locate
from rally_lint.errors import RallyError
from rally_lint.lint.run import LintRun
from rally_lint.parse.document import ParsedFile
from rally_lint.project.history import History
from rally_lint.results import Report
from rally_lint.review.reviewing import Reviewing
from rally_lint.rules.channel import OpenEscalation
from rally_lint.text.wording import printable


def run_gate(session: LintRun) -> Report:
    history = session.history
    if history is None:
        raise RallyError(f"The gate needs a base, and could not check {session.not_checked[0]}. Pass `--base`.")
    if history.base.is_fallback:
        raise RallyError(
            "The gate cannot tell what this branch changed, since there is no default branch. Pass `--base`."
        )
    is_off = history.base_settings.levels.get("missing-file") == session.settings.levels.get("missing-file") == "off"
    session.settings = replace(
        session.settings, levels={**session.settings.levels, "missing-file": "off" if is_off else "error"}
    )
    session.never_baselined = {"missing-file"}
    session.purpose = "gate"
    report = session.check()
    reviews = Reviewing(history, session.siblings.all_threads()).files()
    settings, base_levels = session.settings, history.base_settings.levels
    found = [one for review in reviews for one in engine.lint_review(review, settings, base_levels)]
    for parsed in _runs(session, history):
        if parsed.unreadable or parsed.unclosed:
            raise RallyError(
                f"The verdicts in {printable(parsed.source.path)} cannot be read. Mend it; `check --kind "
                "coord` says how."
            )
        found += engine.lint_open_verdicts(parsed, settings, base_levels)
    place = locate(session.project.root)
    summary = log.summarise(place.store)
    gaps = [f"escalations ({why})" for why in _channel_gaps(place, summary)]
    escalations = [
        OpenEscalation(one["revision"], one["tool"], str(one["payload"].get("reason", "")))
        for one in summary.open_escalations
    ]
    found += engine.lint_escalations(escalations, f"{LOCAL_CHANNEL}/{log.LOG}", settings, base_levels)
    diagnostics = tuple(sorted((*report.diagnostics, *found), key=lambda one: one.order))
    return replace(report, diagnostics=diagnostics, reviews=tuple(reviews), not_checked=(*report.not_checked, *gaps))


def _channel_gaps(place: ChannelLocation, summary: log.Summary) -> list[str]:
    absent = [] if place.channel.is_dir() else ["there is no channel"]
    return [
        *absent,
        *summary.problems,
        *(f"a second channel is at {printable(str(one))}" for one in place.rivals),
        *place.notes,
    ]


def _runs(session: LintRun, history: History) -> list[ParsedFile]:
    """The live coord files, and those archived since the base."""
    project = session.project
    live = [path for path, guard in history.guards.items() if guard is Guard.VERDICTS]
    archived = [path for path in sorted(history.changed) if layout.is_archived_run(path)]
    parsed = (project.parse(path, project.settings.catalog["coord"]) for path in (*live, *archived))
    return [file for file in parsed if file]
