"""Tells an agent of the findings in what it has written."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rally_lint.hooks.call import Call
from rally_lint.hooks.late.projects import grouped
from rally_lint.ops.check_written import check_broken_by, check_committed, check_written
from rally_lint.ops.hook_notes import name_for
from rally_lint.ops.project import Project
from rally_lint.results import Diagnostic
from rally_lint.text.wording import counted, printable, shorten

_SHOWN = 8


def new_findings(call: Call, paths: list[str]) -> str:
    """Those that this agent was not told before, and that the committed file did not have."""
    new = []
    for project, path, findings in _checked(call, paths):
        file = str(project.root / path)
        told_note = call.agent_note("told", file)
        told = call.notes.read(told_note)
        if told is None:
            inherited = check_committed(project, path).findings[path] if findings else ()
            told = " ".join(map(_key, inherited))
            call.notes.write(call.agent_note("inherited", file), told)
        known = set(told.split())
        new += [found for found in findings if _key(found) not in known]
        call.notes.write(told_note, " ".join(map(_key, findings)))
    return listed(f"rally-lint has {counted(len(new), 'new finding')}:", new)


def broken_instructions(call: Call, paths: list[str]) -> str:
    """The mentions of what this call has deleted or moved. The agent is told of each once."""
    new = []
    for project, group in grouped(call, paths).items():
        for found in check_broken_by(project, [Path(one) for one in group]):
            if call.notes.is_first(call.agent_note("broken", f"{project.root / found.path} {_key(found)}")):
                new.append(found)
    return listed(f"rally-lint: this has left {counted(len(new), 'instruction')} out of date:", new)


def own_errors(call: Call, paths: list[str]) -> str:
    """Other than those that were committed before the agent came."""
    errors = []
    for project, path, findings in _checked(call, paths):
        note = call.notes.read(call.agent_note("inherited", str(project.root / path))) or ""
        inherited = set(note.split())
        errors += [found for found in findings if found.severity == "error" and _key(found) not in inherited]
    return listed(f"rally-lint: documents that you changed have {counted(len(errors), 'error')}.", errors)


def listed(opening: str, findings: Sequence[Diagnostic], *, with_place: bool = True) -> str:
    if not findings:
        return ""
    lines = [opening]
    errors_first = sorted(findings, key=lambda found: found.severity != "error")
    for found in errors_first[:_SHOWN]:
        line = f"{found.severity}[{found.rule}] {shorten(found.message, 300)}. {shorten(found.help, 400)}"
        if with_place:
            line = f"{printable(found.path)}:{found.line}: {line}"
        lines.append(line)
    if len(findings) > _SHOWN:
        lines.append(f"`rally-lint check` shows {len(findings) - _SHOWN} more.")
    return "\n".join(lines)


def _checked(call: Call, paths: list[str]) -> Iterator[tuple[Project, str, tuple[Diagnostic, ...]]]:
    for project, group in grouped(call, paths).items():
        for path, findings in check_written(project, [Path(one) for one in group]).findings.items():
            yield project, path, findings


def _key(found: Diagnostic) -> str:
    return name_for(found.rule, found.fingerprint or found.message)
