"""The formats that a report can be given in."""

import os
from importlib import import_module

from rally_lint.report import audit, github, json_report, text
from rally_lint.results import AuditReport, Report

FORMATS = ("text", "concise", "json", "github", "sarif", "gitlab", "junit")
# What `text` is for an audit, unless all is asked for.
OVERVIEW = "overview"


def rendered(report: Report, form: str, *, strict: bool, colour: bool) -> str:
    if form == OVERVIEW:
        assert isinstance(report, AuditReport)
        return _for_a_log(audit.render_overview(report, colour=colour))
    if form in ("text", "concise"):
        render = text.render_text if form == "text" else text.render_concise
        return _for_a_log(render(report, colour=colour))
    if form == "github":
        return github.render_github(report)
    if form == "json":
        return json_report.render_json(report)
    # These describe the rules, and loading those takes longer than a whole run that the cache answers.
    services = import_module("rally_lint.report.services")
    if form == "junit":
        return str(services.render_junit(report, strict=strict))
    return str(services.render_sarif(report) if form == "sarif" else services.render_gitlab(report))


def _for_a_log(shown: str) -> str:
    return github.without_commands(shown) if os.environ.get("GITHUB_ACTIONS") else shown
