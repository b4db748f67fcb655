"""The JSON output. Its keys are a public contract, so they are written out here and not derived."""

import json

from rally_lint.results import AuditReport, Diagnostic, FileReview, Report

VERSION = 1


def finding_data(found: Diagnostic) -> dict[str, object]:
    return {
        "rule": found.rule,
        "severity": found.severity,
        "path": found.path,
        "line": found.line,
        "column": found.column,
        "end_line": found.end_line,
        "end_column": found.end_column,
        "message": found.message,
        "help": found.help,
        "fixable": found.fixable,
    }


def _changed_file_data(file: FileReview) -> dict[str, object]:
    return {
        "path": file.path,
        "change": file.change,
        "state": file.state,
        "thread": file.thread,
        "reviewer": file.reviewer,
        "passed_by": file.passed_by,
        "since_approval": file.since_approval,
    }


def render_json(report: Report) -> str:
    data: dict[str, object] = {
        "version": VERSION,
        "base": report.base,
        "conventions": report.conventions,
        "not_checked": report.not_checked,
        "summary": {
            "files": report.files,
            "documents": report.documents,
            "errors": report.errors,
            "warnings": report.warnings,
        },
        "baselined": report.baselined,
        "findings": [finding_data(found) for found in report.diagnostics],
    }
    if isinstance(report, AuditReport):
        data["commits"] = report.commits
        data["findings"] = [finding_data(found) | {"commit": found.commit} for found in report.diagnostics]
    if report.reviews is not None:
        data["changed_files"] = [_changed_file_data(one) for one in report.reviews]
    return json.dumps(data, indent=2) + "\n"
