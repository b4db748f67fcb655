"""Tells an agent of the findings in what it has written."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rally_lint.hooks.call import Call
from rally_lint.hooks.late.denials import first_few
from rally_lint.hooks.late.projects import grouped
from rally_lint.ops.check_written import check_broken_by, check_committed, check_written
from rally_lint.ops.guard import Guard
from rally_lint.ops.hook_notes import name_for
from rally_lint.ops.hook_turns import swap
from rally_lint.ops.project import Project
from rally_lint.results import Diagnostic
from rally_lint.text.wording import counted, printable, shorten

_SHOWN = 8
_LOSS_RULES = {guard.rule for guard in Guard}


def new_findings(call: Call, paths: list[str]) -> str:
    """Those that this agent was not told before, and that the committed file did not have."""
    new = []
    for project, path, findings in _checked(call, paths):
        file = str(project.root / path)
        inherited_note = call.agent_note("inherited", file)
        inherited = call.notes.read(inherited_note)
        if inherited is None:
            committed = check_committed(project, path).findings[path] if findings else ()
            inherited = " ".join(map(_key, committed))
            call.notes.write(inherited_note, inherited)
        told = swap(call.notes, call.agent_note("told", file), " ".join(map(_key, findings)))
        known = set((inherited if told is None else told).split())
        new += [found for found in findings if _key(found) not in known]
        call.notes.write(call.agent_note("told-loss", file), " ".join(map(_key, _losses(findings))))
    return listed(f"rally-lint has {counted(len(new), 'new finding')}:", new)


def new_losses(call: Call, paths: list[str], news: str) -> str:
    """What `check` says that these protected files have lost, unless the agent was told or the `news` tells it."""
    new = []
    for project, path, findings in _checked(call, paths):
        file, losses = str(project.root / path), _losses(findings)
        told = swap(call.notes, call.agent_note("told-loss", file), " ".join(map(_key, losses))) or ""
        known = set(told.split())
        if f" {printable(path)} " not in news:
            new += [found for found in losses if _key(found) not in known]
    return listed("rally-lint: protected text has changed:", new)


def _losses(findings: Sequence[Diagnostic]) -> list[Diagnostic]:
    return [found for found in findings if found.rule in _LOSS_RULES]


def broken_instructions(call: Call, paths: list[str]) -> str:
    """The mentions of what this call has deleted or moved. The agent is told of each once."""
    new = []
    for project, group in grouped(call, paths).items():
        for found in check_broken_by(project, [Path(one) for one in group]):
            if call.notes.is_first(call.agent_note("broken", f"{project.root / found.path} {_key(found)}")):
                new.append(found)
    return listed(f"rally-lint: this has left {counted(len(new), 'instruction')} out of date:", new)


def at_stop(call: Call, paths: list[str]) -> tuple[str, str]:
    """The reason to block the stop, and else a word for the user. Each error blocks one stop at most."""
    errors = _own_errors(call, paths)
    keys = [f"{name_for('in', found.path)}-{_key(found)}" for found in errors]
    blocked_note, warned_note = call.agent_note("blocked"), call.agent_note("let-stop")
    count = counted(len(errors), "error")
    if call.event.is_repeated_stop:
        if not errors or not call.notes.read(blocked_note) or not call.notes.is_first(warned_note):
            return "", ""
        files = first_few([printable(found.path) for found in errors])
        return "", f"rally-lint: the agent stopped with {count} left in {files}. `rally-lint check` has the details."
    blocked = set((swap(call.notes, blocked_note, " ".join(keys)) or "").split())
    if blocked.issuperset(keys):
        return "", ""
    call.notes.forget(warned_note)
    return listed(f"rally-lint: documents that you changed have {count}.", errors), ""


def _own_errors(call: Call, paths: list[str]) -> list[Diagnostic]:
    """Other than those that were committed before the agent came."""
    errors = []
    for project, path, findings in _checked(call, paths):
        note = call.notes.read(call.agent_note("inherited", str(project.root / path))) or ""
        inherited = set(note.split())
        errors += [found for found in findings if found.severity == "error" and _key(found) not in inherited]
    return errors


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
