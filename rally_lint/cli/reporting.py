"""The output that `check` and `gate` share."""

import os
from pathlib import Path

from rally_lint.cli import output
from rally_lint.report import github, text
from rally_lint.results import Report


def rendered(report: Report, form: str, *, strict: bool, colour: bool) -> str:
    if form in ("text", "concise"):
        shown = (text.render_text if form == "text" else text.render_concise)(report, colour=colour)
        return github.without_commands(shown) if os.environ.get("GITHUB_ACTIONS") else shown
    if form == "github":
        return github.render_github(report)
    if form == "json":
        from rally_lint.report.json_report import render_json

        return render_json(report)
    from rally_lint.report import services

    if form == "junit":
        return services.render_junit(report, strict=strict)
    return services.render_sarif(report) if form == "sarif" else services.render_gitlab(report)


def finish(report: Report, form: str, destination: Path | None, *, strict: bool) -> int:
    """Write the report wherever it goes, and give the exit code."""
    if destination:
        destination.parent.mkdir(parents=True, exist_ok=True)
        destination.write_bytes(rendered(report, form, strict=strict, colour=False).encode())
    output.write(rendered(report, "text" if destination else form, strict=strict, colour=output.wants_colour()))
    if (summary := os.environ.get("GITHUB_STEP_SUMMARY")) and (form == "github" or os.access(summary, os.W_OK)):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(github.render_summary(report))
    return int(report.failed(strict=strict))
