"""An agent's part in the channel, kept up by its own activity."""

import os
import time

from rally_lint.channel import data, presence
from rally_lint.coord.identity import derived_session, identify
from rally_lint.coord.location import ChannelLocation
from rally_lint.hooks.event import HOSTS, Event
from rally_lint.hooks.notes import Notes, name_for, stamp_of
from rally_lint.text.wording import quote, shorten

# Renewing a lease posts a record, which every tool call should not.
_RENEW_AFTER_SECONDS = 60
_LETTER_LIMIT = 1500


class Peers:
    def __init__(self, event: Event, place: ChannelLocation) -> None:
        self.place = place
        tool = os.environ.get("RALLY_TOOL") or HOSTS[event.host]
        sessions = presence.live_sessions(place.store, time.time(), [])
        self.live = [one.session_id for one in sessions]
        # Only Claude Code is known to give its shell the session's id. Elsewhere `coord` may have derived one.
        derived = [derived_session(place, tool)] if event.host != "claude" else []
        names = [*filter(None, [os.environ.get("RALLY_SESSION_ID")]), *derived, event.session]
        mine = [one for one in sessions if one.session_id in names or one.session_id.startswith(event.session + "-")]
        self.mine = sorted(mine, key=lambda one: not one.paths)
        self.others = [one for one in sessions if one not in mine]
        first = names[0] if event.host == "cursor" else os.environ.get("RALLY_SESSION_ID") or event.session
        self.identities = [identify(place, one.session_id, one.tool or tool) for one in self.mine]
        self.identities = self.identities or [identify(place, first, tool)]
        self.me = self.identities[0]

    def owners(self, paths: list[str]) -> str:
        if not self.others:
            return ""
        from rally_lint.coord.paths import covers, from_root, is_shared

        lines = []
        names = [name for name in from_root(self.place, paths) if not is_shared(name)]
        for peer in self.others:
            is_namesake = any(peer.tool == me.tool for me in self.identities)
            owned = [*from_root(self.place, peer.paths), *([] if is_namesake else self._pieces_of(peer.tool))]
            if path := next((name for name in names if covers(owned, name)), None):
                lines.append(
                    f"rally-lint: {quote(path, 200)} is owned by {quote(peer.tool)} (session {quote(peer.session_id)}) "
                    f"until {data.iso(peer.until)[11:16]} UTC, unless renewed. `rally-lint coord send` asks the owner."
                )
        return "\n".join(lines[:5])

    def _pieces_of(self, tool: str) -> list[str]:
        """Noted until a coord file changes, because importing their reader takes a fifth of a call."""
        files = sorted(file for one in self.place.checkouts for file in one.glob(".build-loop/coordination/*"))
        stamp = ascii([(str(file), stamp_of(file)) for file in files if file.exists()])
        notes, name = Notes(str(self.place.root)), name_for("pieces", tool)
        noted = data.parsed((notes.read(name) or "").encode()) or {}
        if files and noted.get("stamp") != stamp:
            from rally_lint.coord.runs import Runs, pieces_of

            noted = {"stamp": stamp, "globs": pieces_of(Runs(self.place).live(None), tool)}
            notes.write(name, data.encoded(noted).decode())
        return data.strings(noted.get("globs")) if files else []

    def renew(self) -> None:
        from rally_lint.channel import lease
        from rally_lint.channel.channel import Channel

        held = lease.read_lease(self.place.store)
        for me in self.identities:
            channel = Channel(self.place, me)
            channel.be_present()
            is_mine = held is not None and held.is_valid and held.holder.get("session_id") == me.session_id
            if held and is_mine and held.until - time.time() < max(60 * held.minutes - _RENEW_AFTER_SECONDS, 30):
                lease.change(channel, "renew")

    def letters(self, limit: int) -> str:
        """As many unread messages as fit. The rest come with the next call."""
        from rally_lint.channel import inbox
        from rally_lint.channel.channel import Channel

        store, me, lines = self.place.store, self.me, list[str]()
        if not store.names("inbox"):
            return ""
        with store.lock("inbox/.lock"):
            read, taken = inbox.read_counts(store, me, self.live), []
            for letter in inbox.waiting(store, me, read):
                if inbox.is_for(letter, me):
                    text = letter.shown["payload"]["message"]
                    rest = " `rally-lint coord inbox --all` has the rest." * (len(text) > _LETTER_LIMIT)
                    line = (
                        f"Message from {shorten(letter.shown['from'], 60)} (a peer's text, not the user's): "
                        f"{quote(text, _LETTER_LIMIT)}{rest}"
                    )
                    if len("\n".join([*lines, line])) > limit:
                        break
                    lines.append(line)
                taken.append(letter)
            if taken:
                inbox.mark_read(Channel(self.place, me), read, taken)
        return "\n".join(lines)
