"""Keeps a served site current: notices saved documents, and answers the open pages."""

import json
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from rally_lint.errors import RallyError
from rally_lint.ops.project import open_project
from rally_lint.project.watching import look_at
from rally_lint.site.builder import live_body, version_of
from rally_lint.site.documents import Documents
from rally_lint.site.page import SiteOptions

App = Callable[[dict[str, Any], Callable[..., Any]], Iterable[bytes]]
_PAUSE_SECONDS = 0.2
# Open pages get the change first; the rebuild, which is slower, only refreshes search and adds pages.
_REBUILD_AFTER_SECONDS = 1.0


class LiveSite:
    def __init__(self, folder: Path, options: SiteOptions) -> None:
        self.folder = folder
        self.options = options
        self.stopped = threading.Event()
        self._project = open_project(folder)
        self._seen = look_at(self._project)
        self.documents = Documents(folder)
        self._failure: str | None = None

    def watch(self, rebuild: Callable[[], object]) -> None:
        pause, rebuild_at = _PAUSE_SECONDS, None
        while not self.stopped.wait(pause):
            started = time.monotonic()
            try:
                seen = look_at(self._project)
                # A large repository is looked at less often, so that watching takes a fifth of a core at most.
                pause = max(_PAUSE_SECONDS, 4 * (time.monotonic() - started))
                if seen != self._seen:
                    self.documents = Documents(self.folder)
                    rebuild_at = (
                        time.monotonic() + _REBUILD_AFTER_SECONDS
                        if seen.documents != self._seen.documents
                        else rebuild_at
                    )
                self._seen, self._failure = seen, None
            except Exception as error:  # The pages must say so, and the watch go on.
                self._failure = str(error) if isinstance(error, RallyError) else type(error).__name__
            if rebuild_at and time.monotonic() >= rebuild_at:
                rebuild_at = None
                rebuild()

    def wrapped(self, app: App, address: str) -> App:
        def serve(request: dict[str, Any], respond: Callable[..., Any]) -> Iterable[bytes]:
            if request["PATH_INFO"] != address:
                return app(request, respond)
            query = {key: values[0] for key, values in parse_qs(request.get("QUERY_STRING", "")).items()}
            body = live_body(self.documents, self.options, query.get("page", "")) or ""
            version = version_of(body)
            answer = {
                "version": version,
                "html": None if version == query.get("version") else body,
                "failure": self._failure,
            }
            respond("200 OK", [("Content-Type", "application/json"), ("Cache-Control", "no-store")])
            return [json.dumps(answer).encode()]

        return serve
