"""Judges a write before it happens, against the files on disk."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rally_lint.conventions.protection import Guard
from rally_lint.disk.editing import editing
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.change import Change
from rally_lint.history.loss import Loss
from rally_lint.hooks.event import Event
from rally_lint.hooks.notes import Notes, name_for
from rally_lint.hooks.projects import by_project, project_at, session_of
from rally_lint.hooks.writes import UnknownResultError, Write
from rally_lint.memory import last_good
from rally_lint.project.project import Project
from rally_lint.resources import TEMPLATES
from rally_lint.text import limits
from rally_lint.text.encoding import decode
from rally_lint.text.source import Source
from rally_lint.text.wording import printable, quote

_SHOWN = 5
_REMEDIES = {
    "system": (
        'If the user asked for this change, first run `rally-lint memory add "TITLE" --decision "..." '
        '--rationale "..." --amends`, then make it again. In a merge, resolve the memory first.'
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


def keep_copy(path: str, notes: Notes, troubles: list[str]) -> str:
    """Tells of entries that an unseen write has lost, each once."""
    project = project_at(path, troubles)
    with editing(project.root):
        losses = last_good.keep(project, name := project.relative(Path(path)))
    lost = [one for one in losses if one.whole and one.is_entry and notes.is_first(name_for("session-lost", one.title))]
    if not lost:
        return ""
    return f"rally-lint: {printable(name)} no longer has {_listed(lost)}. `rally-lint memory restore` puts that back."


def refusal(event: Event, writes: list[Write], paths: list[str], notes: Notes, troubles: list[str]) -> str:
    results = _results(writes)
    for project, group in by_project(paths, troubles):
        texts = {
            name: results[real]
            for path in group
            if (real := os.path.realpath(path)) in results
            for name in _names(project, path)
        }
        if not any(project.settings.layout.classify(path).protection for path in texts):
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
        guards = {path: guard for path in sorted(known) if (guard := project.settings.layout.classify(path).protection)}
        disk = {}
        for path in guards:
            with suppress(FileNotFoundError, UnreadableError):
                disk[path] = project.tree.source(path)
        after = {path: source for path, source in disk.items() if path not in texts}
        after |= {path: Source(path, text) for path, text in texts.items() if text is not None}
        self.proposed = Change(guards, disk, after, project.settings.catalog, session.today)
        # Records count for the whole change since the base, however many writes it takes.
        self.since_base = replace(session.linter.change, after=after) if session.history else None

    def losses(self, path: str, own: list[str]) -> Iterator[Loss]:
        base = self.since_base
        committed = base.losses(path) if base and path in base.guards else []
        if self.proposed.guards[path] is Guard.SYSTEM:
            yield from committed if self.proposed.is_changed(path) else []
            return
        if path not in self.proposed.before or (not committed and self._is_spare(path)):
            return
        losses = self.proposed.losses(path)
        if losses and losses[0].how == "deleted":
            losses = list(self.proposed.comparison(path).losses())
        for loss in losses:
            # An agent may mend what it has just written, or it could never clear a finding there.
            is_draft = _is_own(loss.title, own) and all(one.title != loss.title for one in committed)
            if not (is_draft and not loss.whole) and not (base and base.is_redacted(path, loss)):
                yield loss

    def _is_spare(self, path: str) -> bool:
        """A starter that nobody has written in, or a copy of a file that stays."""
        change = self.proposed
        starters = (file.read_text("utf-8") for file in (TEMPLATES / "starter").iterdir())
        staying = (one.text for name, one in change.after.items() if name in change.before and name != path)
        return change.before[path].text in (*starters, *staying)

    def added_titles(self) -> Iterator[str]:
        change = self.proposed
        for path in (path for path in change.guards if path in change.after and change.is_changed(path)):
            old = {block.title for block in change.protected_text(change.before.get(path) or Source(path, "")).blocks}
            yield from (
                block.title for block in change.protected_text(change.after[path]).blocks if block.title not in old
            )


def _is_own(title: str, own: list[str]) -> bool:
    """`own` has the headings that the agent wrote, and its `memory add` commands."""
    words = title.partition(": ")[2]
    return bool(title) and any(one == title or (words and "memory add" in one and words in one) for one in own)


def _worded(path: str, guard: Guard, losses: list[Loss], *, is_blind: bool) -> str:
    if guard is Guard.SYSTEM:
        return f"rally-lint: this would change {printable(path)}, whose rules are committed. {_REMEDIES['system']}"
    return (
        f"rally-lint: {printable(path)} {'could' if is_blind else 'would'} lose {_listed(losses)}. "
        f"{_REMEDIES[guard.kind]} An edit that only adds lines is fine too."
    )


def _listed(losses: list[Loss]) -> str:
    names = list(dict.fromkeys(map(_named, sorted(losses, key=lambda loss: not loss.is_entry))))
    return "; ".join(names[:_SHOWN]) + f", and {len(names) - _SHOWN} more" * (len(names) > _SHOWN)


def _named(loss: Loss) -> str:
    if loss.whole or not loss.title:
        return quote(loss.title or loss.text, 120)
    return f"{quote(loss.text, 80)} from {quote(loss.title, 120)}"
