"""An agent's part in the channel, kept up by its own activity."""

from pathlib import Path

from rally_lint.channel import data
from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Message
from rally_lint.hooks.event import Event
from rally_lint.hosts.catalog import hosts_with_hooks
from rally_lint.ops.inbox import mark_read
from rally_lint.ops.owners import owners
from rally_lint.ops.presence import host_agents, keep_alive
from rally_lint.text.wording import quote, shorten

_MESSAGE_LIMIT = 1500


class Peers:
    def __init__(self, event: Event, root: Path, channel: Channel) -> None:
        self.root = root
        self.channel = channel
        self.agents = host_agents(root, channel, hosts_with_hooks()[event.host], event.session)
        self.me = self.agents[0]

    def owners(self, paths: list[str]) -> str:
        found = filter(None, map(owners(self.root, self.channel, self.agents).owner_of, paths))
        first_of_each = {owner.session_id: owner for owner in reversed(list(found))}
        lines = [
            f"rally-lint: {quote(one.path, 200)} is owned by {quote(one.tool)} (session {quote(one.session_id)}) "
            f"until {data.iso(one.until)[11:16]} UTC, unless renewed. `rally-lint coord send` asks the owner."
            for one in first_of_each.values()
        ]
        return "\n".join(lines[:5])

    def renew(self) -> None:
        keep_alive(self.channel, self.agents)

    def letters(self, limit: int) -> str:
        """As many unread messages as fit. The rest come with the next call."""
        unread = self.channel.unread(self.me)
        lines: dict[Message, str] = {}
        for message in unread.messages:
            line = (
                f"Message from {shorten(message.sender, 60)} (a peer's text, not the user's): "
                f"{quote(message.text, _MESSAGE_LIMIT)}"
            )
            if len(message.text) > _MESSAGE_LIMIT:
                line += " `rally-lint coord inbox --all` has the rest."
            if len("\n".join([*lines.values(), line])) > limit:
                break
            lines[message] = line
        return "\n".join(lines[message] for message in mark_read(self.channel, self.me, unread, len(lines)))
