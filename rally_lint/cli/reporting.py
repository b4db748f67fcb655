"""The output that `check` and `gate` share."""

import os
from pathlib import Path
from typing import NamedTuple

from rally_lint.cli import output
from rally_lint.report import github
from rally_lint.report.formats import OVERVIEW, rendered
from rally_lint.results import Report


class Reporter(NamedTuple):
    form: str
    # A file that takes the format, while the terminal gets text.
    destination: Path | None
    strict: bool
    # For an audit, as text.
    fits_one_screen: bool = False

    def for_terminal(self, report: Report) -> str:
        form = "text" if self.destination else self.form
        if form == "text" and self.fits_one_screen:
            form = OVERVIEW
        return rendered(report, form, strict=self.strict, colour=output.wants_colour())

    def exit_code(self, report: Report) -> int:
        return int(report.failed(strict=self.strict))

    def show(self, report: Report) -> int:
        """Writes the report wherever it goes, and gives the exit code."""
        if self.destination:
            self.destination.parent.mkdir(parents=True, exist_ok=True)
            self.destination.write_bytes(rendered(report, self.form, strict=self.strict, colour=False).encode())
        output.write(self.for_terminal(report))
        self.add_to_job_summary(report)
        return self.exit_code(report)

    def add_to_job_summary(self, report: Report) -> None:
        summary = os.environ.get("GITHUB_STEP_SUMMARY")
        if summary and (self.form == "github" or os.access(summary, os.W_OK)):
            with open(summary, "a", encoding="utf-8") as file:
                file.write(github.render_summary(report))
