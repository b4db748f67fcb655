"""One session's way of writing to the channel."""

import time
from datetime import date
from itertools import count, islice

from rally_lint import __version__
from rally_lint.channel import data, log, presence
from rally_lint.channel.data import Json
from rally_lint.coord.identity import Identity
from rally_lint.coord.location import ChannelLocation
from rally_lint.errors import RallyError

_MAX_POST_BYTES = 64 * 1024
_HASH_CHAIN_FILES = {"rally.tail.json", "rally.checkpoint.json", "rally.lock"}


class RefusedError(Exception):
    """The protocol does not allow it now. The command exits with 1."""

    def __init__(self, message: str, details: Json | None = None) -> None:
        super().__init__(message)
        self.details = details or {}


class Channel:
    def __init__(self, place: ChannelLocation, me: Identity) -> None:
        self.place = place
        self.me = me
        self.store = place.store

    def check_format(self) -> None:
        if _HASH_CHAIN_FILES.intersection(self.store.names("")):
            raise RallyError(
                f"{self.store.address} is a hash-chain channel, which a write of ours would break. Name "
                "another with `--channel`."
            )

    def be_present(self, **changes: object) -> None:
        self.check_format()
        about = self.me._asdict() | {"app_slug": self.place.slug, "cwd": str(self.place.root)}
        presence.renew(self.store, about, changes)

    def post(self, kind: str, payload: Json, **presence_changes: object) -> int:
        """The one function that writes records. Gives the new revision, once the record is in the log."""
        me = self.me
        record = {
            "kind": kind,
            "tool": me.tool,
            "model": me.model,
            "run_id": me.run_id,
            "app_slug": self.place.slug,
            "payload": payload,
        }
        check_size(record)
        self.be_present(**presence_changes)
        with self.store.lock("revision.lock"):
            revision = self._last_revision() + 1
            producer = {
                "producer_name": "rally-lint",
                "producer_version": __version__,
                "producer_protocol_version": "1.0",
            }
            # The record goes first, so that whoever sees the counter move can read it.
            self.store.append_line(
                log.LOG, data.encoded({"ts": time.time(), **record, "revision": revision, **producer})
            )
            self.store.write("revision", str(revision).encode())
        return revision

    def _last_revision(self) -> int:
        """The counter lags if a writer died after appending."""
        counted = log.counter(self.store)
        if counted is None:
            return log.summarise(self.store).revision
        latest = islice(log.newest_first(self.store, log.LOG), 8)
        return max([counted, *(data.whole_number(record.get("revision")) or 0 for record in latest)])

    def rotate(self) -> str | None:
        with self.store.lock("revision.lock"):
            names = self.store.names("")
            if log.LOG not in names:
                return None
            self.store.write("revision", str(self._last_revision()).encode())
            options = (f"{log.LOG}.{date.today()}" + (f".{number}" if number > 1 else "") for number in count(1))
            name = next(option for option in options if option not in names)
            self.store.rename(log.LOG, name)
        return name

    def escalate(self, reason: str, needs: str) -> int:
        return self.post("escalation", {"session_id": self.me.session_id, "reason": reason, "needs": needs})

    def acknowledge(self, revision: int, reason: str) -> int:
        waiting = [record["revision"] for record in log.summarise(self.store).open_escalations]
        if revision not in waiting:
            others = f"Open: {', '.join(map(str, waiting[:20]))}." if waiting else "None is open."
            raise RefusedError(f"Revision {revision} is no open escalation. {others}")
        return self.post("escalation", {"session_id": self.me.session_id, "reason": reason, "acknowledges": revision})


def check_size(record: Json) -> None:
    if len(data.encoded(record)) > _MAX_POST_BYTES:
        raise RallyError(f"That is more than {_MAX_POST_BYTES // 1024} KiB. Put it in a file, and send the path.")


def ownership(owns: list[str], does_not_own: list[str], contract: str = "", checkpoint: str = "") -> Json:
    """A packet that build-loop's own gate accepts, even when it owns nothing."""
    return {
        "owns": owns,
        "does_not_own": does_not_own or ([] if owns else ["**"]),
        "interface_contract": contract or "None stated.",
        "integration_checkpoint": checkpoint or "None stated.",
        "allowed_tools": [],
        "denied_tools": [],
    }
