"""Reads an agent's messages."""

from typing import NamedTuple

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import EVERYONE, Agent, Message, SentMessage, Unread

_PAGE = 20
_MAX_SENT = 100


class Messages(NamedTuple):
    """One page of an inbox. Pass `unread` to `mark_read` once the page has reached its reader."""

    messages: tuple[Message, ...]
    remaining: int
    unread: Unread


class SentMessages(NamedTuple):
    messages: tuple[SentMessage, ...]


def read_inbox(channel: Channel, agent: Agent, *, everything: bool = False) -> Messages:
    """A page of unread messages, or with `everything` all that the agent ever got. It marks none as read."""
    unread = channel.unread(agent, from_start=everything)
    page = unread.messages if everything else unread.messages[:_PAGE]
    return Messages(page, len(unread.messages) - len(page), unread)


def mark_read(channel: Channel, agent: Agent, unread: Unread, count: int) -> tuple[Message, ...]:
    """Marks the first `count` messages, and gives those of them that no parallel call marked first."""
    marks = unread.marks_after(count)
    if marks == unread.start:
        return ()
    before = channel.mark_read(agent, marks)
    return tuple(message for message in unread.messages[:count] if message.position > before[message.box])


def sent_messages(channel: Channel, agent: Agent, *, everything: bool = False) -> SentMessages:
    """The latest that the agent sent. Direct ones that were read come only with `everything`."""
    mine = [sent for sent in channel.messages() if sent.message.sender == agent.name]
    if not everything:
        mine = [sent for sent in mine if not sent.read_by or sent.message.to == EVERYONE]
    return SentMessages(tuple(mine[-_MAX_SENT:]))
