"""One editor's open buffers, and the projects that they are in."""

import asyncio
import os
import time
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rally_lint import __version__
from rally_lint.errors import RallyError
from rally_lint.lsp import actions
from rally_lint.lsp.buffers import Buffer, OpenProject
from rally_lint.lsp.positions import Positions
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import parse
from rally_lint.project.watching import Look, look_at
from rally_lint.text.source import Source

_PAUSE_SECONDS = 1.0


def _is_running(process: int | None) -> bool:
    """On Windows a signal of 0 would kill; there, the end of input has to do."""
    if not process or os.name != "posix":
        return False
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


class Editor(LanguageServer):
    def __init__(self) -> None:
        super().__init__("rally-lint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.buffers: dict[str, Buffer] = {}
        self.projects: dict[Path, OpenProject] = {}
        self.looks: dict[OpenProject, Look | None] = {}
        self.watcher: asyncio.Task[None] | None = None
        self._said: set[str] = set()

    def open(self, uri: str, text: str, language: str) -> None:
        """A buffer that is no file is checked as a new one at the first workspace folder's root."""
        folder = next(
            filter(None, (to_fs_path(one) for one in self.workspace.folders)), self.workspace.root_path or "."
        )
        file = to_fs_path(uri) if uri.startswith("file:") else None
        path = Path(
            file or os.path.join(folder, f"untitled-{len(self.buffers)}.{'md' if language == 'markdown' else 'txt'}")
        )
        opened = OpenProject.around(path)
        project = self.projects.setdefault(opened.project.root, opened)
        if project not in self.looks:
            self.looks[project] = self._look(project)
        with suppress(RallyError):
            self.buffers[uri] = Buffer(project, Source(project.project.relative(path), text), text)
            self.change(uri, text)

    def change(self, uri: str, text: str) -> None:
        if buffer := self.buffers.get(uri):
            buffer.source, buffer.raw = Source(buffer.source.path, text), text
            self.publish(uri)
            if buffer.checked and buffer.project.session.affects_others(buffer.source.path):
                self.publish_all(buffer.project, but=uri)

    def close(self, uri: str) -> None:
        if buffer := self.buffers.pop(uri, None):
            buffer.project.unsaved.pop(buffer.source.path, None)
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
            if buffer.checked and buffer.checked.is_relevant:
                self.refresh(buffer.project)

    def refresh(self, project: OpenProject) -> None:
        project.reload()
        self.publish_all(project)

    def publish_all(self, project: OpenProject, but: str | None = None) -> None:
        for uri in [uri for uri, buffer in self.buffers.items() if buffer.project is project and uri != but]:
            self.publish(uri)

    def publish(self, uri: str) -> None:
        buffer = self.buffers[uri]
        trouble = None
        try:
            buffer.project.check(buffer)
        except RallyError as error:
            buffer.findings, trouble = [], f"{error} Until then, this file is not checked."
        trouble = trouble or (buffer.project.trouble if buffer.checked and buffer.checked.is_relevant else None)
        if trouble and trouble not in self._said:
            self._said.add(trouble)
            self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, f"rally-lint: {trouble}"))
        positions = self.positions(buffer)
        found = [actions.diagnostic(one, positions) for one in buffer.findings]
        version = self.workspace.text_documents[uri].version if uri in self.workspace.text_documents else None
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))

    def positions(self, buffer: Buffer) -> Positions:
        encoding = self.workspace.position_encoding or "utf-16"
        return Positions(buffer.source, getattr(encoding, "value", encoding), has_bom=buffer.raw.startswith("\ufeff"))

    def document(self, uri: str) -> tuple[Buffer, ParsedFile, Positions] | None:
        """None for what is none of ours."""
        buffer = self.buffers.get(uri)
        if buffer is None or buffer.checked is None or not buffer.checked.is_relevant:
            return None
        is_whole = buffer.checked.source is buffer.source
        return (
            buffer,
            buffer.checked if is_whole else parse(buffer.source, buffer.project.project.settings.catalog),
            self.positions(buffer),
        )

    @staticmethod
    def _look(project: OpenProject) -> Look | None:
        try:
            return look_at(project.project)
        except (RallyError, OSError):
            return None

    async def watch(self) -> None:
        """Polls, because not every editor reports files, and none reports git's own."""
        has_parent, pause = _is_running(self.process_id), _PAUSE_SECONDS
        while not has_parent or _is_running(self.process_id):
            await asyncio.sleep(pause)
            started = time.monotonic()
            for project in {one.project for one in self.buffers.values() if one.checked and one.checked.is_relevant}:
                look = await asyncio.to_thread(self._look, project)
                if look != self.looks.get(project):
                    self.looks[project] = look
                    with suppress(RallyError, OSError):
                        self.refresh(project)
            pause = min(10, max(_PAUSE_SECONDS, 20 * (time.monotonic() - started)))
        os._exit(0)
