"""One editor's open buffers, and the projects that they are in."""

import asyncio
import os
import time
from itertools import count
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rally_lint import __version__
from rally_lint.errors import RallyError
from rally_lint.lsp import actions
from rally_lint.lsp.buffers import Buffer
from rally_lint.lsp.positions import Positions
from rally_lint.ops.buffers import CheckedBuffer, OpenBuffers, check_buffer, concerns_protocol
from rally_lint.ops.project import open_project
from rally_lint.ops.watch import Watcher, watch
from rally_lint.text.source import Source

_WAIT_SECONDS = 0.5
# A refresh holds up keystrokes, so one is followed by a rest this many times as long.
_REST_AFTER_REFRESH = 4
_MAX_REST_SECONDS = 5


class Editor(LanguageServer):
    def __init__(self) -> None:
        super().__init__("rally-lint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.buffers: dict[str, Buffer] = {}
        self.projects: dict[Path, OpenBuffers] = {}
        self._watching: dict[OpenBuffers, asyncio.Task[None]] = {}
        self._warnings_given: set[str] = set()
        self._untitled_numbers = count()

    def open(self, uri: str, text: str, language: str) -> None:
        file = self._file_for(uri, language)
        project = open_project(file)
        try:
            path = project.relative(file)
            if project.root not in self.projects:
                self.projects[project.root] = OpenBuffers(project)
        except (RallyError, OSError) as error:
            self._warn(f"{error} Until then, this file is not checked.")
            return
        self.buffers[uri] = Buffer(self.projects[project.root], text, CheckedBuffer(Source(path, text)))
        self.change(uri, text)

    def change(self, uri: str, text: str) -> None:
        buffer = self.buffers.get(uri)
        if buffer is None:
            return
        buffer.raw = text
        self._check(uri, Source(buffer.source.path, text))
        if buffer.checked.affects_others:
            self._check_all(buffer.opened, but=uri)

    def close(self, uri: str) -> None:
        buffer = self.buffers.pop(uri, None)
        if buffer is None:
            return
        buffer.opened.close(buffer.source.path)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        if not self._uris_in(buffer.opened):
            del self.projects[buffer.opened.project.root]
        elif buffer.checked.has_documents or buffer.checked.affects_others:
            self.refresh(buffer.opened)

    def refresh(self, opened: OpenBuffers) -> None:
        try:
            opened.reload()
        except (RallyError, OSError) as error:
            self._warn(f"{error} Until then, findings may be out of date.")
            return
        self._check_all(opened)

    def positions(self, buffer: Buffer) -> Positions:
        encoding = self.workspace.position_encoding or "utf-16"
        return Positions(buffer.source, getattr(encoding, "value", encoding), has_bom=buffer.raw.startswith("\ufeff"))

    def _file_for(self, uri: str, language: str) -> Path:
        """A buffer that is no file is checked as a new one at the first workspace folder's root."""
        file = to_fs_path(uri) if uri.startswith("file:") else None
        if file:
            return Path(file)
        folders = filter(None, map(to_fs_path, self.workspace.folders))
        folder = next(folders, self.workspace.root_path or ".")
        suffix = "md" if language == "markdown" else "txt"
        return Path(os.path.join(folder, f"untitled-{next(self._untitled_numbers)}.{suffix}"))

    def _uris_in(self, opened: OpenBuffers) -> list[str]:
        return [uri for uri, buffer in self.buffers.items() if buffer.opened is opened]

    def _check_all(self, opened: OpenBuffers, but: str | None = None) -> None:
        for uri in self._uris_in(opened):
            if uri != but:
                self._check(uri, self.buffers[uri].source)

    def _check(self, uri: str, source: Source) -> None:
        buffer = self.buffers[uri]
        try:
            if buffer.opened not in self._watching and concerns_protocol(buffer.opened, source):
                self._start_watching(buffer.opened)
            buffer.checked = check_buffer(buffer.opened, source)
        except (RallyError, OSError) as error:
            buffer.checked = CheckedBuffer(source)
            self._warn(f"{error} Until then, this file is not checked.")
        for part in buffer.checked.not_checked:
            self._warn(f"Not checked: {part}")
        self._publish(uri, buffer)

    def _publish(self, uri: str, buffer: Buffer) -> None:
        positions = self.positions(buffer)
        diagnostics = [actions.diagnostic(found, positions) for found in buffer.checked.findings]
        document = self.workspace.text_documents.get(uri)
        version = document.version if document else None
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))

    def _warn(self, problem: str) -> None:
        if problem not in self._warnings_given:
            self._warnings_given.add(problem)
            self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, f"rally-lint: {problem}"))

    def _start_watching(self, opened: OpenBuffers) -> None:
        """Not every editor reports changed files, and none reports git's own."""
        watcher = watch(opened.project)
        self._watching[opened] = asyncio.get_running_loop().create_task(self._follow(opened, watcher))
        # The project may have changed since it was read.
        opened.reload()

    async def _follow(self, opened: OpenBuffers, watcher: Watcher) -> None:
        """Until the project's last buffer is closed."""
        while self._uris_in(opened):
            changes = await asyncio.to_thread(watcher.wait, _WAIT_SECONDS)
            if changes:
                started = time.monotonic()
                self.refresh(opened)
                took = time.monotonic() - started
                await asyncio.sleep(min(_REST_AFTER_REFRESH * took, _MAX_REST_SECONDS))
        watcher.close()
        del self._watching[opened]
