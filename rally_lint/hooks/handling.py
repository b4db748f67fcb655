"""Decides what an event needs. Each check fails alone, and a failure lets the agent go on."""

import os
import time
from collections.abc import Callable

from rally_lint.hooks import writes
from rally_lint.hooks.event import Event
from rally_lint.hooks.notes import Notes, name_for, root_of, stamp_of
from rally_lint.own_files import CONFIG_FILE, PYPROJECT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rally_lint.hooks.peers import Peers

BRIEFING_LIMIT = 1500
_INBOX_LIMIT = 4000
# Cursor runs Claude Code's hooks as well as its own, a moment apart.
_ECHO_SECONDS = 5
_UNTOLD = "session-untold"


def _is_configured(root: str | None) -> bool:
    """Whether the configuration may give other files a part in the protocol."""
    return root is not None and any(os.path.exists(os.path.join(root, name)) for name in (CONFIG_FILE, PYPROJECT))


def _may_be_guarded(path: str) -> bool:
    names = f"{path}\n{os.path.realpath(path)}".replace("\\", "/").lower()
    return any(mark in names for mark in ("/.ai/", "/.build-loop/", "agent_memory.md")) or _is_configured(root_of(path))


class Handler:
    def __init__(self, event: Event, troubles: list[str]) -> None:
        self.event = event
        self.troubles = troubles
        self.root = root_of(event.cwd)
        self.notes = Notes(self.root)
        self.writes = writes.of(event) if event.moment in ("before", "after") else []
        self.paths = list(dict.fromkeys(write.path for write in self.writes))

    def answer(self) -> dict[str, object]:
        self.notes.write(f"fired-{self.event.host}")
        self._tried(self._keep_memory)
        steps = {"before": self._before, "after": self._after, "start": self._start, "stop": self._stop}
        return steps[self.event.moment]() if self.event.moment else {}

    def _tried(self, step: Callable[[], str | None]) -> str:
        try:
            return step() or ""
        except Exception as error:
            self.troubles.append(f"{type(error).__name__}: {error}")
            return ""

    def _before(self) -> dict[str, object]:
        event = self.event
        if event.tool == "SendMessage":
            from rally_lint.hooks import messages

            reason, remarks = messages.judge(event, self.troubles)
            return event.refusal(reason) if reason else event.context(remarks)
        if "memory add" in (command := " ".join(str(event.input.get("command", "")).split())):
            name = name_for("session-entries", event.agent)
            self.notes.write(name, f"{self.notes.read(name) or ''}\n{command.partition(' --decision')[0][:500]}")
        if guarded := [path for path in self.paths if _may_be_guarded(path)]:
            from rally_lint.ops import guard

            if reason := self._tried(lambda: guard.refusal(event, self.writes, guarded, self.notes, self.troubles)):
                return event.refusal(reason)
        if owned := self._tried(self._owners):
            from rally_lint.hooks.projects import project_at

            if project_at(self.paths[0], self.troubles).settings.peer_paths == "deny":
                return event.refusal(owned)
        return event.context(self._lost(), owned)

    def _after(self) -> dict[str, object]:
        event = self.event
        # Cursor takes no context before a call.
        owned = self._tried(self._owners) if event.host == "cursor" else ""
        return event.context(
            self._lost(), self._tried(self._findings), owned, self._tried(lambda: self._letters(_INBOX_LIMIT))
        )

    def _start(self) -> dict[str, object]:
        from rally_lint.ops.briefing import briefing

        event = self.event
        name = name_for("session-briefed", event.agent, str(event.data.get("source") == "compact"))
        if self.root is None or 0 <= time.time() - float(self.notes.read(name) or 0) < _ECHO_SECONDS:
            return {}
        self.notes.write(name, str(time.time()))
        self.notes.forget_old_sessions()
        lost = self._lost()
        text = self._tried(lambda: briefing(event, BRIEFING_LIMIT - 300 - len(lost), self.troubles))
        text = f"{text}\n{lost}".strip()
        return event.context(text, self._tried(lambda: self._letters(BRIEFING_LIMIT - len(text) - 1)))

    def _stop(self) -> dict[str, object]:
        event = self.event
        paths = [self.notes.read(name) or "" for name in self.notes.names(name_for("session-changed", event.agent))]
        if not paths or event.data.get("status") in ("aborted", "error"):
            return {}
        from rally_lint.hooks import findings

        errors, blocked = (
            findings.errors_in(paths, event, self.notes, self.troubles),
            name_for("session-blocked", event.agent),
        )
        if not errors:
            self.notes.forget(blocked)
        return event.refusal(errors) if errors and not event.is_repeated_stop and self.notes.is_first(blocked) else {}

    def _findings(self) -> str:
        paths = [path for path in self.paths if path.lower().endswith((".md", ".markdown")) or _may_be_guarded(path)]
        if not (paths := [path for path in paths if root_of(path)]):
            return ""
        from rally_lint.hooks import findings

        for path in paths:
            self.notes.write(name_for("session-changed", self.event.agent, path), path)
        return findings.new_in(paths, self.event, self.notes, self.troubles) if self.event.takes_context else ""

    def _keep_memory(self) -> None:
        usual = [os.path.join(self.root, ".ai", "AGENT_MEMORY.md")] if self.root else []
        for path in dict.fromkeys(usual + [path for path in self.paths if path.lower().endswith("agent_memory.md")]):
            if os.path.isfile(path) and root_of(path):
                stamp, name = stamp_of(path), name_for("kept", path)
                if self.notes.read(name) != stamp:
                    from rally_lint.ops.guard import keep_copy

                    if news := keep_copy(path, self.notes, self.troubles):
                        self.notes.write(_UNTOLD, f"{self.notes.read(_UNTOLD) or ''}\n{news}".strip())
                    self.notes.write(name, stamp)

    def _lost(self) -> str:
        """News of lost entries waits for an answer that the agent will read."""
        news = self.notes.read(_UNTOLD) if self.event.takes_context else None
        if news:
            self.notes.forget(_UNTOLD)
        return news or ""

    def _peers(self, folder: str | None) -> "Peers | None":
        if folder is None:
            return None
        from pathlib import Path

        from rally_lint.ops.channel import open_channel

        channel = open_channel(Path(folder))
        if not channel.exists():
            return None
        from rally_lint.hooks.peers import Peers

        return Peers(self.event, Path(folder), channel)

    def _owners(self) -> str:
        peers = self._peers(root_of(self.paths[0])) if self.paths else None
        return peers.owners(self.paths) if peers else ""

    def _letters(self, limit: int) -> str:
        if peers := self._peers(self.root):
            self._tried(peers.renew)
        return peers.letters(limit) if peers and self.event.takes_context else ""
