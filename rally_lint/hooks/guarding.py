"""Judges a write before it happens, against the files on disk."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rally_lint import layout, limits
from rally_lint.disk.editing import editing
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.change import Change
from rally_lint.history.guards import Guard, guard_of
from rally_lint.history.loss import Loss
from rally_lint.hooks.event import Event
from rally_lint.hooks.notes import Notes, name_for
from rally_lint.hooks.projects import by_project, project_at, session_of
from rally_lint.hooks.writes import UnknownResultError, Write
from rally_lint.source import Source, decode
from rally_lint.wording import printable, quote
from rally_lint.workspace import last_good
from rally_lint.workspace.project import Project

_SHOWN = 5
_REMEDIES = {
    "system": (
        'If the user asked for this change, first run `rally-lint memory add "TITLE" --decision "..." '
        '--rationale "..." --amends`, then make it again.'
    ),
    "memory": (
        'The file is append-only. Add to it with `rally-lint memory add "TITLE" --decision "..." --rationale "..."`, '
        'with `--supersedes "HEADING"` to outdate an entry. `rally-lint memory redact` removes one on purpose.'
    ),
    "coord": (
        'The log is append-only. Add to it with `rally-lint coord verdict ID VERDICT --evidence "..."`, and end the '
        "run with `rally-lint coord close`."
    ),
}


def keep_copy(path: str, troubles: list[str]) -> None:
    project = project_at(path, troubles)
    with editing(project.root):
        last_good.keep(project, project.relative(Path(path)))


def refusal(event: Event, writes: list[Write], paths: list[str], notes: Notes, troubles: list[str]) -> str:
    results = _results(writes)
    for project, group in by_project(paths, troubles):
        texts = {
            name: results[real]
            for path in group
            if (real := os.path.realpath(path)) in results
            for name in _names(project, path)
        }
        if not any(guard_of(path, project.settings) for path in texts):
            continue
        judge = _Judge(project, texts, troubles)
        own = (notes.read(note := name_for("session-entries", event.agent)) or "").split("\n")
        for path, guard in judge.proposed.guards.items():
            if path in texts and (losses := list(judge.losses(path, own))):
                return _worded(path, guard, losses, is_blind=any(one.is_blind for one in writes if one.path in group))
        notes.write(note, "\n".join(dict.fromkeys([*own, *judge.added_titles()])))
    return ""


def _names(project: Project, path: str) -> Iterator[str]:
    """A link and its target may each be guarded."""
    for one in (path, os.path.realpath(path)):
        with suppress(RallyError):
            yield project.relative(Path(one))


def _results(writes: list[Write]) -> dict[str, str | None]:
    results: dict[str, str | None] = {}

    def read(path: str) -> str | None:
        if (real := os.path.realpath(path)) in results:
            return results[real]
        if not os.path.isfile(real):
            return None
        if os.path.getsize(real) > limits.MAX_BYTES:
            raise UnknownResultError
        return decode(Path(real).read_bytes()).replace("\r\n", "\n")

    for write in writes:
        with suppress(UnknownResultError, UnreadableError, OSError):
            text = write.result(read)
            if text is not None or not os.path.islink(write.path):
                results[os.path.realpath(write.path)] = text
    return results


class _Judge:
    def __init__(self, project: Project, texts: dict[str, str | None], troubles: list[str]) -> None:
        session = session_of(project, troubles)
        known = {*project.listing.paths, *texts}
        guards = {path: guard for path in sorted(known) if (guard := guard_of(path, project.settings))}
        disk = {}
        for path in guards:
            with suppress(FileNotFoundError, UnreadableError):
                disk[path] = project.source(path)
        after = {path: source for path, source in disk.items() if path not in texts}
        after |= {path: Source(path, text) for path, text in texts.items() if text is not None}
        self.proposed = Change(guards, disk, after, project.settings.catalog, session.today)
        # Records count for the whole change since the base, however many writes it takes.
        self.since_base = replace(session.history.change, after=after) if session.history else None

    def losses(self, path: str, own: list[str]) -> Iterator[Loss]:
        base = self.since_base
        committed = base.losses(path) if base and path in base.guards else []
        if self.proposed.guards[path] is Guard.SYSTEM:
            yield from committed if self.proposed.is_changed(path) else []
            return
        if layout.is_archived_run(path) and path not in self.proposed.before:
            return
        losses = self.proposed.losses(path)
        if losses and losses[0].how == "deleted":
            losses = list(self.proposed.comparison(path).losses())
        for loss in losses:
            # An agent may mend what it has just written, or it could never clear a finding there.
            is_draft = loss.title and loss.title in own and all(one.title != loss.title for one in committed)
            if not (is_draft and not loss.whole) and not (base and base.is_redacted(path, loss)):
                yield loss

    def added_titles(self) -> Iterator[str]:
        change = self.proposed
        for path in (path for path in change.guards if path in change.after and change.is_changed(path)):
            old = {block.title for block in change.ledger(change.before.get(path) or Source(path, "")).blocks}
            yield from (block.title for block in change.ledger(change.after[path]).blocks if block.title not in old)


def _worded(path: str, guard: Guard, losses: list[Loss], *, is_blind: bool) -> str:
    if guard is Guard.SYSTEM:
        return f"rally-lint: this would change {printable(path)}, whose rules are committed. {_REMEDIES['system']}"
    ordered = sorted(losses, key=lambda loss: not loss.is_entry)
    names = list(dict.fromkeys(map(_named, ordered)))
    more = f", and {len(names) - _SHOWN} more" if len(names) > _SHOWN else ""
    return (
        f"rally-lint: {printable(path)} {'could' if is_blind else 'would'} lose {'; '.join(names[:_SHOWN])}{more}. "
        f"{_REMEDIES[guard.kind]} An edit that only adds lines is fine too."
    )


def _named(loss: Loss) -> str:
    if loss.whole or not loss.title:
        return quote(loss.title or loss.text, 120)
    return f"{quote(loss.text, 80)} from {quote(loss.title, 120)}"
