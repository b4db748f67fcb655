"""Lints what an agent has written."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rally_lint.hooks.event import Event
from rally_lint.hooks.notes import Notes, name_for
from rally_lint.hooks.projects import by_project, session_of
from rally_lint.lint.reporting import report_on
from rally_lint.lint.run import LintRun
from rally_lint.results import Diagnostic
from rally_lint.text.source import Source
from rally_lint.text.wording import counted, printable, shorten

_SHOWN = 8


def listed(lead: str, found: list[Diagnostic], *, with_place: bool = True) -> str:
    lines = [
        printable(f"{one.path}:{one.line}: " * with_place)
        + f"{one.severity}[{one.rule}] {shorten(one.message, 300)}. {shorten(one.help, 400)}"
        for one in sorted(found, key=lambda one: one.severity != "error")[:_SHOWN]
    ]
    more = [f"`rally-lint check` shows {len(found) - _SHOWN} more."] if len(found) > _SHOWN else []
    return "\n".join([lead, *lines, *more]) if found else ""


def _checked(paths: Iterable[str], troubles: list[str]) -> Iterator[tuple[LintRun, str, list[Diagnostic]]]:
    for project, group in by_project(paths, troubles):
        session = session_of(project, troubles)
        guarded = session.protected.guards if session.protected else {}
        names = [
            name
            for name in (project.relative(Path(path)) for path in group)
            if name in guarded or (project.tree.exists(name) and project.layout.classify(name).is_checked)
        ]
        found = report_on(session, [project.root / name for name in names]).diagnostics if names else ()
        for name in names:
            yield session, name, [one for one in found if one.path == name and one.severity != "info"]


def _key(found: Diagnostic) -> str:
    return name_for(found.rule, found.fingerprint or found.message)


def _committed(session: LintRun, path: str) -> list[str]:
    text = session.history.texts_at("HEAD", [path]).get(path) if session.history else None
    if text is None or session.settings.layout.classify(path).protection:
        return []
    return [_key(one) for one in session.lint_source(Source(path, text))[1]]


def new_in(paths: list[str], event: Event, notes: Notes, troubles: list[str]) -> str:
    """What this agent was not told before, and the committed file did not have."""
    new = []
    for session, path, found in _checked(paths, troubles):
        place = (event.agent, str(session.project.root / path))
        told = notes.read(note := name_for("session-told", *place))
        if told is None:
            told = " ".join(_committed(session, path) if found else [])
            notes.write(name_for("session-inherited", *place), told)
        known = told.split()
        new += [one for one in found if _key(one) not in known]
        notes.write(note, " ".join(map(_key, found)))
    return listed(f"rally-lint has {counted(len(new), 'new finding')}:", new)


def errors_in(paths: list[str], event: Event, notes: Notes, troubles: list[str]) -> str:
    """Other than those that were committed before the agent came."""
    errors = []
    for session, path, found in _checked(paths, troubles):
        inherited = notes.read(name_for("session-inherited", event.agent, str(session.project.root / path))) or ""
        errors += [one for one in found if one.severity == "error" and _key(one) not in inherited.split()]
    return listed(f"rally-lint: documents that you changed have {counted(len(errors), 'error')}.", errors)
