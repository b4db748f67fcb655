"""Maps the protocol's requests to the editor's buffers."""

import asyncio
import logging

from lsprotocol import types

from rally_lint.lsp import actions, completion, lifetime, reading
from rally_lint.lsp.editor import Editor
from rally_lint.lsp.reading import Shown
from rally_lint.ops.buffers import whole_document

editor = Editor()
_ACTIONS = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix, actions.FIX_ALL])
# The event loop itself keeps no task alive.
_tasks: list[asyncio.Task[None]] = []


def _shown(uri: str) -> Shown | None:
    """None for a buffer that holds no document."""
    buffer = editor.buffers.get(uri)
    if buffer is None:
        return None
    parsed = whole_document(buffer.opened, buffer.checked)
    if parsed is None:
        return None
    return Shown(buffer.opened, parsed, editor.positions(buffer))


@editor.feature(types.INITIALIZED)
def initialized(_params: types.InitializedParams) -> None:
    _tasks.append(asyncio.get_running_loop().create_task(lifetime.exit_with(editor.process_id)))


@editor.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: types.DidOpenTextDocumentParams) -> None:
    editor.open(params.text_document.uri, params.text_document.text, params.text_document.language_id)


@editor.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(params: types.DidChangeTextDocumentParams) -> None:
    editor.change(params.text_document.uri, editor.workspace.get_text_document(params.text_document.uri).source)


@editor.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    editor.close(params.text_document.uri)


@editor.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def did_change_files(_params: types.DidChangeWatchedFilesParams) -> None:
    for opened in editor.projects.values():
        editor.refresh(opened)


@editor.feature(types.TEXT_DOCUMENT_CODE_ACTION, _ACTIONS)
def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    buffer = editor.buffers.get(params.text_document.uri)
    if buffer is None:
        return []
    return list(actions.code_actions(buffer, editor.positions(buffer), params))


@editor.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["*", "#", " "]))
def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    shown = _shown(params.text_document.uri)
    if shown is None:
        return []
    items = completion.completions(shown, shown.positions.offset(params.position))
    if params.context and params.context.trigger_character == " ":
        # A space asks only for a value. In prose it asks for nothing.
        return [item for item in items if item.kind in (completion.Kind.Value, completion.Kind.File)]
    return items


@editor.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams) -> types.Hover | None:
    shown = _shown(params.text_document.uri)
    if shown is None:
        return None
    return reading.hover(shown, shown.positions.offset(params.position))


@editor.feature(types.TEXT_DOCUMENT_INLAY_HINT)
def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
    buffer = editor.buffers.get(params.text_document.uri)
    # Editors ask after every keystroke, and a long memory is slow to parse whole.
    if buffer is None or "summary" not in buffer.raw:
        return []
    shown = _shown(params.text_document.uri)
    return reading.word_counts(shown) if shown else []


@editor.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def symbols(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    shown = _shown(params.text_document.uri)
    return reading.outline(shown) if shown else []


@editor.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
def links(params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    buffer = editor.buffers.get(params.text_document.uri)
    # A memory claims no files, so it is not parsed whole for this.
    if buffer is None or buffer.checked.parsed is None or buffer.checked.parsed.of_kind("memory"):
        return []
    shown = _shown(params.text_document.uri)
    return reading.links(shown) if shown else []


def serve() -> None:
    logging.getLogger("pygls").setLevel(logging.ERROR)
    editor.start_io()
