"""Keeps a served site current: notices saved documents and posts, and answers the open pages."""

import json
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from rally_lint.errors import RallyError
from rally_lint.ops.channel import open_channel
from rally_lint.ops.documents import Documents, read_documents
from rally_lint.ops.onlooker import Team, team
from rally_lint.ops.project import open_project
from rally_lint.ops.watch import Changed, watch
from rally_lint.site.builder import live_body, version_of
from rally_lint.site.page import SiteOptions

App = Callable[[dict[str, Any], Callable[..., Any]], Iterable[bytes]]
_WAIT_SECONDS = 0.2
# Open pages get the change first. The rebuild, which is slower, only refreshes search and adds pages.
_REBUILD_AFTER_SECONDS = 1.0
# Sessions expire and other worktrees change with no event here, so the team is also read again at this age.
_MAX_TEAM_SECONDS = 2.0


class LiveSite:
    def __init__(self, folder: Path, options: SiteOptions) -> None:
        self.folder = folder
        self.options = options
        project = open_project(folder)
        channel = open_channel(project.root).location
        self._watcher = watch(project, None if channel.is_shared else channel.address)
        self.documents = read_documents(project, folder)
        self._failure: str | None = None
        self._rebuild_at: float | None = None
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None
        # The server answers in several threads.
        self._team_lock = threading.Lock()
        self._team: Team | None = None
        self._team_read_at = 0.0

    def start(self, rebuild: Callable[[], object]) -> None:
        self._thread = threading.Thread(target=self._follow, args=(rebuild,), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread:
            self._thread.join()
        self._watcher.close()

    def wrapped(self, app: App, address: str) -> App:
        """The server's application, which also answers the open pages at `address`."""

        def serve(request: dict[str, Any], respond: Callable[..., Any]) -> Iterable[bytes]:
            if request["PATH_INFO"] != address:
                return app(request, respond)
            query = {key: values[0] for key, values in parse_qs(request.get("QUERY_STRING", "")).items()}
            answer = self._answer(query.get("page", ""), query.get("version"))
            respond("200 OK", [("Content-Type", "application/json"), ("Cache-Control", "no-store")])
            return [json.dumps(answer).encode()]

        return serve

    def _answer(self, page: str, version_shown: str | None) -> dict[str, str | None]:
        body = live_body(self.documents, self._current_team(), self.options, page) or ""
        version = version_of(body)
        return {"version": version, "html": None if version == version_shown else body, "failure": self._failure}

    def _current_team(self) -> Team:
        with self._team_lock:
            if self._team is None or time.monotonic() - self._team_read_at > _MAX_TEAM_SECONDS:
                self._team = team(self.documents, with_messages=self.options.inbox_bodies)
                self._team_read_at = time.monotonic()
            return self._team

    def _follow(self, rebuild: Callable[[], object]) -> None:
        while not self._stopped.is_set():
            try:
                self._take_in(self._watcher.wait(_WAIT_SECONDS))
            except Exception as error:  # The pages must say so, and the watch go on.
                self._failure = str(error) if isinstance(error, RallyError) else type(error).__name__
                self._stopped.wait(_REBUILD_AFTER_SECONDS)
            if self._rebuild_at and time.monotonic() >= self._rebuild_at:
                self._rebuild_at = None
                rebuild()

    def _take_in(self, changes: frozenset[Changed]) -> None:
        if changes - {Changed.CHANNEL} or self._failure:
            before = self.documents
            self.documents = read_documents(open_project(self.folder), self.folder)
            self._failure = None
            if _searchable(self.documents) != _searchable(before):
                self._rebuild_at = time.monotonic() + _REBUILD_AFTER_SECONDS
        if changes:
            with self._team_lock:
                self._team = None


def _searchable(documents: Documents) -> object:
    """What the list of pages and the search index depend on."""
    texts = [(parsed.source.path, parsed.source.text) for parsed in documents.files]
    return texts, [file.path for file in documents.runs], documents.memory, documents.report.diagnostics
