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
from rally_lint.site.builder import live_body, site_pages, version_of
from rally_lint.site.page import Page, SiteOptions

App = Callable[[dict[str, Any], Callable[..., Any]], Iterable[bytes]]
_WAIT_SECONDS = 0.2
# Open pages get the change first. The rebuild, which is slower, only refreshes search and adds pages.
_REBUILD_AFTER_SECONDS = 1.0
# Sessions expire and other worktrees change with no event here, so the team is also read again after this long.
_MAX_TEAM_SECONDS = 2.0
# In a large project the pause is this many times as long as a reading, so that an open page keeps no core busy.
_PAUSE_PER_READING = 4
_MAX_PAUSE_SECONDS = 10.0


class OneBuildAtATime:
    """A build empties the site's folder first, so other builds and requests wait until it is over."""

    def __init__(self, build: Callable[[], object]) -> None:
        self._build = build
        self._lock = threading.Lock()

    def build(self) -> None:
        with self._lock:
            self._build()

    def wrapped(self, app: App) -> App:
        def serve(request: dict[str, Any], respond: Callable[..., Any]) -> Iterable[bytes]:
            # The lock is not held any longer, since MkDocs itself makes some requests wait for the next build.
            with self._lock:
                pass
            return app(request, respond)

        return serve


class LiveSite:
    def __init__(self, folder: Path, options: SiteOptions) -> None:
        self._folder = folder
        self._options = options
        project = open_project(folder)
        channel = open_channel(project.root).location
        self._watcher = watch(project, None if channel.is_shared else channel.address)
        self._failure: str | None = None
        self._rebuild_failure: str | None = None
        self._stopped = threading.Event()
        self._threads: list[threading.Thread] = []
        self._wants_rebuild = threading.Event()
        # The server answers in several threads. This guards all that follows, and the project that it was read from.
        self._lock = threading.Lock()
        self._documents = read_documents(project, folder)
        self._team: Team | None = None
        self._team_holds_until = 0.0
        self._bodies: dict[str, str] = {}
        self._last_built: object = None

    def start(self, rebuild: Callable[[], object]) -> None:
        self._threads = [
            threading.Thread(target=self._follow, daemon=True),
            threading.Thread(target=self._rebuild_when_wanted, args=(rebuild,), daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopped.set()
        for thread in self._threads:
            thread.join()
        self._watcher.close()

    def pages(self, options: SiteOptions) -> list[Page]:
        """For a build. The options may have changed with the site's configuration."""
        with self._lock:
            if options != self._options:
                self._options, self._team_holds_until = options, 0.0
            team_now = self._current_team()
            self._last_built = _searchable(self._documents, team_now)
            self._wants_rebuild.clear()
            return list(site_pages(self._documents, options, team_now))

    def wrapped(self, app: App, address_ending: str) -> App:
        """The server's application, which also answers the open pages, in whichever language's folder they are."""

        def serve(request: dict[str, Any], respond: Callable[..., Any]) -> Iterable[bytes]:
            if not request["PATH_INFO"].endswith(address_ending):
                return app(request, respond)
            query = {key: values[0] for key, values in parse_qs(request.get("QUERY_STRING", "")).items()}
            answer = self._answer(query.get("page", ""), query.get("version"))
            respond("200 OK", [("Content-Type", "application/json"), ("Cache-Control", "no-store")])
            return [json.dumps(answer).encode()]

        return serve

    def _answer(self, page: str, version_shown: str | None) -> dict[str, str | None]:
        try:
            with self._lock:
                team_now = self._current_team()
                if page not in self._bodies:
                    self._bodies[page] = live_body(self._documents, team_now, self._options, page) or ""
                body = self._bodies[page]
        except (RallyError, OSError) as error:
            return {"version": version_shown, "html": None, "failure": _in_words(error)}
        version = version_of(body)
        html = None if version == version_shown else body
        return {"version": version, "html": html, "failure": self._failure or self._rebuild_failure}

    def _current_team(self) -> Team:
        if self._team is None or time.monotonic() > self._team_holds_until:
            started = time.monotonic()
            self._team = team(self._documents, with_messages=self._options.inbox_bodies, earlier=self._team)
            pause = min((time.monotonic() - started) * _PAUSE_PER_READING, _MAX_PAUSE_SECONDS)
            self._team_holds_until = time.monotonic() + max(_MAX_TEAM_SECONDS, pause)
            self._bodies = {}
            if _searchable(self._documents, self._team) != self._last_built:
                self._wants_rebuild.set()
        return self._team

    def _follow(self) -> None:
        while not self._stopped.is_set():
            try:
                self._take_in(self._watcher.wait(_WAIT_SECONDS))
            except Exception as error:  # The pages must say so, and the watch go on.
                self._failure = _in_words(error)
                self._stopped.wait(_REBUILD_AFTER_SECONDS)

    def _take_in(self, changes: frozenset[Changed]) -> None:
        if changes - {Changed.CHANNEL} or self._failure:
            documents = read_documents(open_project(self._folder), self._folder)
            with self._lock:
                self._documents, self._team_holds_until = documents, 0.0
                # This asks for a rebuild if one is due, also when no page is open.
                self._current_team()
            self._failure = None
        elif changes:
            with self._lock:
                self._team_holds_until = 0.0

    def _rebuild_when_wanted(self, rebuild: Callable[[], object]) -> None:
        while not self._stopped.is_set():
            if not self._wants_rebuild.wait(_WAIT_SECONDS) or self._stopped.wait(_REBUILD_AFTER_SECONDS):
                continue
            self._wants_rebuild.clear()
            try:
                rebuild()
                self._rebuild_failure = None
            except (Exception, SystemExit) as error:  # MkDocs has logged why. The next change tries again.
                self._rebuild_failure = f"the site could not be built again ({_in_words(error)})"


def _in_words(error: BaseException) -> str:
    return str(error) if isinstance(error, RallyError) else type(error).__name__


def _searchable(documents: Documents, team_now: Team) -> object:
    """What the list of pages and the search index depend on."""
    texts = [(parsed.source.path, parsed.source.text) for parsed in (*documents.files, *documents.foreign_files)]
    remarks = [one.remarks for one in team_now.conversations.all]
    return texts, remarks, [file.path for file in team_now.runs], documents.memory, documents.report.diagnostics
