"""Maps the protocol's requests to the editor's buffers."""

import asyncio
import logging

from lsprotocol import types

from rally_lint.lsp import actions, completion, reading
from rally_lint.lsp.editor import Editor

editor = Editor()
_ACTIONS = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix, actions.FIX_ALL])


@editor.feature(types.INITIALIZED)
def initialized(_params: types.InitializedParams) -> None:
    editor.watcher = asyncio.get_running_loop().create_task(editor.watch())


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
    for project in editor.projects.values():
        editor.refresh(project)


@editor.feature(types.TEXT_DOCUMENT_CODE_ACTION, _ACTIONS)
def code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    buffer = editor.buffers.get(params.text_document.uri)
    return list(actions.code_actions(buffer, editor.positions(buffer), params)) if buffer else []


@editor.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["*", "#", " "]))
def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    if (found := editor.document(params.text_document.uri)) is None:
        return []
    buffer, parsed, positions = found
    items = completion.completions(buffer.project.session, parsed, positions, positions.offset(params.position))
    # A space asks only for a value; in prose it asks for nothing.
    after_space = params.context is not None and params.context.trigger_character == " "
    return [item for item in items if not after_space or item.kind in (completion.Kind.Value, completion.Kind.File)]


@editor.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams) -> types.Hover | None:
    found = editor.document(params.text_document.uri)
    return found and reading.hover(
        found[1], found[0].project.session.settings, found[2], found[2].offset(params.position)
    )


@editor.feature(types.TEXT_DOCUMENT_INLAY_HINT)
def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
    buffer = editor.buffers.get(params.text_document.uri)
    found = editor.document(params.text_document.uri) if buffer and "summary" in buffer.raw else None
    return reading.word_counts(found[1], found[0].project.session.settings, found[2]) if found else []


@editor.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def symbols(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    found = editor.document(params.text_document.uri)
    return reading.outline(found[1], found[2]) if found else []


@editor.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
def links(params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    buffer = editor.buffers.get(params.text_document.uri)
    found = (
        editor.document(params.text_document.uri)
        if buffer and buffer.checked and not buffer.checked.of_kind("memory")
        else None
    )
    return list(reading.links(found[1], found[0].project.project, found[2])) if found else []


def serve() -> None:
    logging.getLogger("pygls").setLevel(logging.ERROR)
    editor.start_io()
