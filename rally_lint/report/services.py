"""The reports that CI services read: SARIF, GitLab's code quality and JUnit."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote
from xml.etree import ElementTree

from rally_lint import __version__
from rally_lint.report.text import last_line
from rally_lint.results import Diagnostic, Report
from rally_lint.rules.registry import RULES
from rally_lint.text.wording import printable

_SARIF_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_GITLAB_LEVELS = {"error": "major", "warning": "minor", "info": "info"}


def _identified(report: Report) -> Iterator[tuple[Diagnostic, str]]:
    """An id for each finding that is unique, and survives moved lines."""
    seen: Counter[tuple[str, str, str]] = Counter()
    for found in report.diagnostics:
        key = (found.path, found.rule, found.fingerprint)
        seen[key] += 1
        yield found, hashlib.sha256(json.dumps([*key, seen[key]]).encode()).hexdigest()[:32]


def _sarif_text(text: str) -> dict[str, str]:
    """Brackets would make a link, and braces a placeholder."""
    return {"text": text.translate({ord(sign): f"\\{sign}" for sign in "\\[]"} | {ord("{"): "{{", ord("}"): "}}"})}


def render_sarif(report: Report) -> str:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": _sarif_text(" ".join(rule.doc.partition("\n\nBad:")[0].split())[:900]),
            "help": {"text": f"Run `rally-lint explain {rule.name}` for examples."},
            "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
        }
        for rule in RULES
    ]
    results = [
        {
            "ruleId": found.rule,
            "level": _SARIF_LEVELS[found.severity],
            "message": _sarif_text(f"{found.message}. {found.help}"),
            "locations": [{"physicalLocation": _sarif_place(found)}],
            "partialFingerprints": {"primaryLocationLineHash": identity},
        }
        for found, identity in _identified(report)
    ]
    notes = [{"level": "warning", "message": _sarif_text(f"Not checked: {what}")} for what in report.not_checked]
    run = {
        "tool": {"driver": {"name": "rally-lint", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": results,
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _sarif_place(found: Diagnostic) -> dict[str, object]:
    region = {
        "startLine": found.line,
        "startColumn": found.column,
        "endLine": found.end_line,
        "endColumn": found.end_column,
    }
    return {"artifactLocation": {"uri": quote(os.fsencode(found.path))}, "region": region}


def render_gitlab(report: Report) -> str:
    issues = [
        {
            "description": f"{found.message}. {found.help}",
            "check_name": found.rule,
            "fingerprint": identity,
            "severity": _GITLAB_LEVELS[found.severity],
            "location": {"path": found.path, "lines": {"begin": found.line}},
        }
        for found, identity in _identified(report)
    ]
    return json.dumps(issues, indent=2) + "\n"


def render_junit(report: Report, *, strict: bool = False) -> str:
    """A case for each finding, which fails if the finding fails the run, and one for the run itself."""
    failing = ("error", "warning") if strict else ("error",)
    failures = sum(found.severity in failing for found in report.diagnostics)
    totals = {
        "tests": str(len(report.diagnostics) + len(report.not_checked) + 1),
        "failures": str(failures),
        "errors": "0",
    }
    suites = ElementTree.Element("testsuites", totals, name="rally-lint")
    suite = ElementTree.SubElement(suites, "testsuite", totals, name="rally-lint", skipped=str(len(report.not_checked)))
    run = ElementTree.SubElement(suite, "testcase", classname="rally-lint", name="run")
    ElementTree.SubElement(run, "system-out").text = last_line(report)
    for what in report.not_checked:
        ElementTree.SubElement(ElementTree.SubElement(suite, "testcase", classname="rally-lint", name=what), "skipped")
    for found in report.diagnostics:
        path = printable(found.path)
        case = ElementTree.SubElement(
            suite, "testcase", classname=path, file=path, name=f"{found.rule} at {found.line}:{found.column}"
        )
        detail = f"{path}:{found.line}:{found.column}: {found.message}\nhelp: {found.help}"
        if found.severity in failing:
            ElementTree.SubElement(case, "failure", type=found.rule, message=found.message).text = detail
        else:
            ElementTree.SubElement(case, "system-out").text = detail
    ElementTree.indent(suites)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(suites, "us-ascii").decode()}\n'
