"""`check` and `gate`."""

from collections import Counter
from collections.abc import Sequence

from rally_lint.channel.types import Json
from rally_lint.mcp.call import Call
from rally_lint.mcp.tool import Tool, some, text, texts, without_empty
from rally_lint.ops.check import CheckOptions, check
from rally_lint.ops.gate import gate
from rally_lint.ops.project import open_project
from rally_lint.results import Diagnostic, Report

_OPTIONS = CheckOptions(use_cache=True)
_WORST_FIRST = ("error", "warning", "info")
_BASE = text("The git revision to compare with. Usually left out.")


def check_tool(call: Call, paths: Sequence[str] = (), base: str | None = None) -> Json:
    """Check the agents' documents (instructions, memory, handoffs, reviews) for faults, lost text and stale paths."""
    files = [call.file(path) for path in paths]
    return _verdict(check(open_project(call.folder, base=base), files, _OPTIONS))


def gate_tool(call: Call, base: str | None = None) -> Json:
    """Say whether this branch may merge: every changed file is handed off and approved by another agent, and nothing
    blocks."""
    report = gate(open_project(call.folder, base=base), _OPTIONS)
    states = Counter(file.state for file in report.reviews or ())
    return _verdict(report) | {"compared_with": report.base_name, "changed_files": dict(states)}


def _verdict(report: Report) -> Json:
    findings = sorted(report.diagnostics, key=lambda found: _WORST_FIRST.index(found.severity))
    not_checked = report.not_checked if report.files else ("any document (none was found)", *report.not_checked)
    return {
        "passed": not report.failed(),
        "files": report.files,
        "errors": report.errors,
        "warnings": report.warnings,
        **some("findings", findings, finding_data),
        **without_empty({"baselined": report.baselined or None, **some("not_checked", not_checked)}),
    }


def finding_data(found: Diagnostic) -> Json:
    return {
        "rule": found.rule,
        "severity": found.severity,
        "path": found.path,
        "line": found.line,
        "message": found.message,
        "help": found.help,
    }


TOOLS = (
    Tool(
        check_tool,
        {"paths": texts("Files or folders. By default, the whole project."), "base": _BASE},
        only_reads=True,
        is_personal=False,
    ),
    Tool(gate_tool, {"base": _BASE}, only_reads=True, is_personal=False),
)
