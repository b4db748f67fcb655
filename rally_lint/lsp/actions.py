"""Findings in the protocol's form, with their quick fixes, fix-all, and restoring an entry."""

from collections.abc import Iterable, Iterator

from lsprotocol import types

from rally_lint.lsp.buffers import Buffer
from rally_lint.lsp.positions import Positions
from rally_lint.ops.buffer_edits import restorations, with_safe_fixes
from rally_lint.results import Diagnostic
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit
from rally_lint.text.wording import shorten

QUICK_FIX = "quickfix"
FIX_ALL = "source.fixAll.rally-lint"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}
_MAX_TITLE = 80


def diagnostic(found: Diagnostic, positions: Positions) -> types.Diagnostic:
    place = types.Range(positions.at(found.line, found.column), positions.at(found.end_line, found.end_column))
    message = f"{found.message}\nhelp: {found.help}"
    return types.Diagnostic(place, message, _SEVERITIES[found.severity], found.rule, source="rally-lint")


def code_actions(buffer: Buffer, positions: Positions, params: types.CodeActionParams) -> Iterator[types.CodeAction]:
    source, findings = buffer.source, buffer.checked.findings

    def action(title: str, kind: str, edits: Iterable[Edit], found: Diagnostic | None = None) -> types.CodeAction:
        text_edits = [positions.edit(edit, buffer.newline) for edit in edits]
        change = types.WorkspaceEdit({params.text_document.uri: text_edits})
        if found is None:
            return types.CodeAction(title, kind, is_preferred=False, edit=change)
        return types.CodeAction(title, kind, [diagnostic(found, positions)], is_preferred=found.fixable, edit=change)

    if _is_wanted(QUICK_FIX, params):
        first_line, last_line = params.range.start.line + 1, params.range.end.line + 1
        here = [found for found in findings if found.line <= last_line and first_line <= found.end_line]
        for found in here:
            if found.fix:
                yield action(found.fix.title, QUICK_FIX, found.fix.edits, found)
        for restored in restorations(buffer.opened, source, here):
            title = f"Restore this entry: {shorten(restored.title, _MAX_TITLE)}"
            yield action(title, QUICK_FIX, [_difference(source.text, restored.text)], restored.finding)
    if _is_wanted(FIX_ALL, params) and any(found.fixable for found in findings):
        fixed = with_safe_fixes(buffer.opened, source)
        yield action("Apply all safe fixes", FIX_ALL, [_difference(source.text, fixed)])


def _is_wanted(kind: str, params: types.CodeActionParams) -> bool:
    """Asking for `source` also asks for `source.fixAll`."""
    if not params.context.only:
        return True
    asked_for = (getattr(one, "value", one) for one in params.context.only)
    return any(f"{kind}.".startswith(f"{one}.") for one in asked_for)


def _difference(old: str, new: str) -> Edit:
    """One edit of whole lines, so that the cursor and marks elsewhere stay."""
    old_lines, new_lines = old.split("\n"), new.split("\n")
    most = min(len(old_lines), len(new_lines)) - 1
    head = _shared_start(old_lines, new_lines, most)
    tail = _shared_start(old_lines[::-1], new_lines[::-1], most - head)
    start = sum(len(line) + 1 for line in old_lines[:head])
    kept = sum(len(line) + 1 for line in old_lines[len(old_lines) - tail :])
    return Edit(Span(start, len(old) - kept), new[start : len(new) - kept])


def _shared_start(one: list[str], other: list[str], most: int) -> int:
    """How many lines at the start are the same in both."""
    return next((at for at in range(most) if one[at] != other[at]), most)
