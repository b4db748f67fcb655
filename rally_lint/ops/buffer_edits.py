"""Edits that an editor can offer for a buffer. Nothing is written."""

from collections.abc import Iterable
from dataclasses import dataclass

from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.memory.restore import mend
from rally_lint.ops.buffers import OpenBuffers
from rally_lint.ops.fix import fix_draft
from rally_lint.results import Diagnostic
from rally_lint.text.source import Source

_LOSS_RULES = ("memory-rewritten", "verdict-rewritten")


@dataclass(frozen=True)
class Restoration:
    finding: Diagnostic
    # The heading of the entry.
    title: str
    # The buffer's whole text, with the entry back.
    text: str


def with_safe_fixes(buffers: OpenBuffers, source: Source) -> str:
    """The text as `check --fix` would leave it."""
    draft = _draft(buffers, source)
    try:
        fix_draft(draft, lambda version: buffers.run.lint_source(version)[1], unsafe=False)
    finally:
        # The run has taken each version for the file, and the user may not accept any.
        buffers.run.lint_source(source)
    return draft.source.text


def restorations(buffers: OpenBuffers, source: Source, findings: Iterable[Diagnostic]) -> tuple[Restoration, ...]:
    """One for each of the findings that reports a loss which can be put back."""
    by_line = {found.line: found for found in findings if found.rule in _LOSS_RULES}
    if not by_line or buffers.run.history is None:
        return ()
    change = buffers.run.linter.change.with_version(source)
    offered = []
    for loss in change.losses(source.path):
        line, _ = source.position(loss.span.start)
        if line not in by_line:
            continue
        try:
            draft = _draft(buffers, source)
            still_lost = mend(draft, change, source.path, loss.title)
        except (RallyError, UnreadableError):
            continue
        if still_lost is None:
            offered.append(Restoration(by_line[line], loss.title, draft.source.text))
    return tuple(offered)


def _draft(buffers: OpenBuffers, source: Source) -> Draft:
    return Draft(buffers.project.root, source.path, source.text.encode(errors="replace"))
