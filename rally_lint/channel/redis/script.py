"""Runs one operation of the Lua files on a project's keys, and keeps track of what this clone has seen there."""

import os
import time
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from rally_lint.channel import data, records
from rally_lint.channel.data import Json
from rally_lint.channel.redis.clone_notes import CloneNotes
from rally_lint.channel.redis.connection import Connection, UnansweredError
from rally_lint.channel.types import EVERYONE, Agent, ChannelUnavailable
from rally_lint.hosts.names import agent_key
from rally_lint.text.keys import key_of

# In the order in which common.lua names them.
_KEYS = ("state", "events", "kept", "sessions", "live", "inboxes", "readers", "moved", f"inbox:{EVERYONE}")
# With a first line of this kind, a replica refuses a script, and a full server refuses one before it begins to write.
_FIRST_LINES = {"reads": "#!lua flags=allow-oom", "writes": "#!lua"}
_OURSELVES = Agent("rally-lint", "rally-lint", "none", "none")
_LOSS_REPORT = (
    "The channel's server lost records. Escalations, messages and the lead's lease may be gone. "
    "Raise and send again what still holds, tell the last lead, and then acknowledge this."
)


class Reply(NamedTuple):
    result: Any
    # The server's time and latest revision.
    now: float
    revision: int
    # The revision that this clone saw last, if the server has lost it and nobody has reported that yet.
    lost_revision: int | None


class Inboxes(NamedTuple):
    """Those that a call is about, by the key of each name. An empty key is an inbox that nobody writes to."""

    named: str = ""
    direct: str = ""
    # Whose marks count.
    reader: str = ""

    @classmethod
    def of(cls, reader: Agent) -> Self:
        named, direct = agent_key(reader.own_name), agent_key(reader.tool)
        # No message may come twice, as it would to an agent that is called `all`.
        if named in (direct, EVERYONE):
            named = ""
        if direct == EVERYONE:
            direct = ""
        return cls(named, direct, agent_key(reader.name))

    @classmethod
    def to(cls, recipient: str) -> Self:
        return cls("", agent_key(recipient), agent_key(recipient))


_NO_INBOX = Inboxes()


class Script:
    def __init__(self, connection: Connection, project: str, notes: CloneNotes) -> None:
        self.connection = connection
        self.notes = notes
        # The braces keep a project's keys on one node of a cluster.
        self._prefix = f"rally:{{{data.file_name(project)[-40:]}-{key_of(project)[:16]}}}:"
        seen = notes.read("seen")
        self._seen = (data.whole_number(seen.get("revision")) or 0, f"{data.seconds(seen.get('at')) or 0:.6f}")
        # The server's time at its last reply, and this machine's monotonic time then.
        self._clocks: tuple[float, float] | None = None

    def key(self, name: str) -> str:
        return self._prefix + name

    def now(self) -> float:
        if self._clocks is None:
            return self.read("exists").now
        server_time, own_time = self._clocks
        return server_time + time.monotonic() - own_time

    def read(self, operation: str, inboxes: Inboxes = _NO_INBOX, **arguments: object) -> Reply:
        return self._run("reads", {"operation": operation, **arguments}, inboxes, "")

    def write(self, operation: str, inboxes: Inboxes = _NO_INBOX, *, request_id: str = "", **arguments: object) -> Any:
        """The server carries out a request once, however often it is sent."""
        report = records.new_event(_OURSELVES, "", "escalation", {"reason": _LOSS_REPORT})
        request = {"operation": operation, "loss_report": unnumbered(report), **arguments}
        return self._run("writes", request, inboxes, request_id or _new_id()).result

    def write_once(self, content: object, operation: str, inboxes: Inboxes = _NO_INBOX, **arguments: Any) -> Any:
        """Also once if the user runs the command again after it got no answer. `content` is what stays the same."""
        name = f"unanswered-{key_of(content)}"
        earlier_id = data.text(self.notes.read(name).get("id"))
        request_id = earlier_id or _new_id()
        try:
            result = self.write(operation, inboxes, request_id=request_id, **arguments)
        except UnansweredError as error:
            self.notes.write(name, {"id": request_id})
            advice = "The post may have arrived. Run the same command within 15 minutes, and it will appear once."
            raise ChannelUnavailable(f"{error} {advice}") from None
        if earlier_id:
            self.notes.forget(name)
        return result

    def _run(self, part: str, request: Json, inboxes: Inboxes, request_id: str) -> Reply:
        own_keys = (
            f"inbox:{inboxes.named}",
            f"inbox:{inboxes.direct}",
            f"marks:{inboxes.reader}",
            f"done:{request_id}",
        )
        keys = [self.key(name) for name in (*_KEYS, *own_keys)]
        seen = self._seen
        now, revision, posted_at, is_lost, result = self.connection.ask(
            "EVAL", _source(part), len(keys), *keys, data.encoded(request | {"seen": seen, "inbox": inboxes.direct})
        )
        self._clocks = (float(now), time.monotonic())
        if is_lost:
            return Reply(result, float(now), revision, seen[0])
        if revision and (revision, posted_at.decode()) != seen:
            self._seen = (revision, posted_at.decode())
            self.notes.write("seen", {"revision": revision, "at": float(posted_at)})
        return Reply(result, float(now), revision, None)


def unnumbered(event: Json) -> str:
    """The text of an event, to which the server adds the time and the revision."""
    record = records.numbered(event, 0, 0)
    del record["revision"]
    return without_time(record)


def without_time(record: Json) -> str:
    return data.encoded({key: value for key, value in record.items() if key != "ts"}).decode()


def records_in(entries: list[Any]) -> list[tuple[int, Json | None]]:
    """Each entry of a stream, with its number. A damaged one is None."""
    return [(int(entry_id.partition(b"-")[0]), data.parsed(fields[-1])) for entry_id, fields in entries]


def _new_id() -> str:
    return os.urandom(12).hex()


@cache
def _source(part: str) -> str:
    files = [Path(__file__).with_name(f"{name}.lua") for name in ("common", part)]
    return "\n".join([_FIRST_LINES[part], *(file.read_text("utf-8") for file in files)])
