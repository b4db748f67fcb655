"""Quick fixes, fix-all, and restoring an entry."""

from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types

from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.lsp.buffers import Buffer
from rally_lint.lsp.positions import Positions
from rally_lint.memory.restore import mend
from rally_lint.ops.fix import fix_draft
from rally_lint.results import Diagnostic
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit

FIX_ALL = "source.fixAll.rally-lint"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}


def diagnostic(found: Diagnostic, positions: Positions) -> types.Diagnostic:
    place = types.Range(positions.at(found.line, found.column), positions.at(found.end_line, found.end_column))
    return types.Diagnostic(
        place, f"{found.message}\nhelp: {found.help}", _SEVERITIES[found.severity], found.rule, source="rally-lint"
    )


def _difference(old: str, new: str) -> Edit:
    """One edit of whole lines, so that the cursor and marks elsewhere stay."""
    olds, news = old.split("\n"), new.split("\n")
    shortest = min(len(olds), len(news)) - 1
    head = next((at for at in range(shortest) if olds[at] != news[at]), shortest)
    tail = next((at for at in range(shortest - head) if olds[-1 - at] != news[-1 - at]), shortest - head)
    start, kept = sum(len(line) + 1 for line in olds[:head]), sum(len(line) + 1 for line in olds[len(olds) - tail :])
    return Edit(Span(start, len(old) - kept), new[start : len(new) - kept])


def code_actions(buffer: Buffer, positions: Positions, params: types.CodeActionParams) -> Iterator[types.CodeAction]:
    session, text = buffer.project.session, buffer.source.text

    def action(title: str, kind: str, edits: list[Edit], found: Diagnostic | None = None) -> types.CodeAction:
        change = types.WorkspaceEdit(
            {params.text_document.uri: [positions.edit(edit, buffer.newline) for edit in edits]}
        )
        mends = [diagnostic(found, positions)] if found else None
        return types.CodeAction(title, kind, mends, is_preferred=bool(found and found.fixable), edit=change)

    def wanted(kind: str) -> bool:
        return not params.context.only or any(
            f"{kind}.".startswith(f"{getattr(one, 'value', one)}.") for one in params.context.only
        )

    def draft() -> Draft:
        return Draft(session.project.root, buffer.source.path, text.encode(errors="replace"))

    lines = range(params.range.start.line + 1, params.range.end.line + 2)
    here = (
        [one for one in buffer.findings if one.line <= lines[-1] and lines[0] <= one.end_line]
        if wanted("quickfix")
        else []
    )
    for found in here:
        if found.fix and buffer.checked:
            thin = buffer.checked.source
            spans = (
                Span(
                    *(
                        buffer.source.line_starts[line - 1] + column - 1
                        for line, column in map(thin.position, edit.span)
                    )
                )
                for edit in found.fix.edits
            )
            yield action(
                found.fix.title,
                "quickfix",
                [Edit(span, edit.text) for span, edit in zip(spans, found.fix.edits, strict=True)],
                found,
            )
    losses = [one for one in here if one.rule in ("memory-rewritten", "verdict-rewritten")]
    if losses and session.history:
        change = session.linter.change.with_version(buffer.source)
        for loss in change.losses(buffer.source.path):
            reported = next((one for one in losses if one.line == buffer.source.position(loss.span.start)[0]), None)
            with suppress(RallyError, UnreadableError):
                if reported and mend(mended := draft(), change, buffer.source.path, loss.title) is None:
                    yield action(
                        f"Restore this entry: {loss.title[:80]}",
                        "quickfix",
                        [_difference(text, mended.source.text)],
                        reported,
                    )
    if wanted(FIX_ALL) and any(one.fixable for one in buffer.findings):
        fix_draft(fixed := draft(), lambda source: session.lint_source(source)[1], unsafe=False)
        buffer.project.check(buffer)
        yield action("Apply all safe fixes", FIX_ALL, [_difference(text, fixed.source.text)])
