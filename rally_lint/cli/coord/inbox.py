"""`coord inbox`."""

import click

from rally_lint.channel.types import Json, Message
from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command
from rally_lint.ops.inbox import mark_read, read_inbox, sent_messages


@coord_command("inbox")
@click.option("--peek", is_flag=True, help="Leave the messages unread.")
@click.option("--all", "everything", is_flag=True, help="Show the messages that were read too.")
@click.option("--sent", is_flag=True, help="Show what you sent, and who has read it.")
def command(call: Call, peek: bool, everything: bool, sent: bool) -> None:
    """Show unread messages, and mark them as read."""
    if sent:
        _show_sent(call, everything)
        return
    page = read_inbox(call.channel, call.agent, everything=everything)
    lines = [f"From {one.sender} to {one.to} (a peer's text): {one.text}" for one in page.messages]
    if page.remaining:
        lines.append(f"{page.remaining} more. Run it again.")
    if not lines:
        lines.append("No unread messages.")
    result = {
        "app_slug": call.slug,
        "tool": call.agent.tool,
        "messages": [_message_data(message) for message in page.messages],
        "remaining": page.remaining,
    }
    # A message counts as read only once it has reached its reader.
    is_delivered = call.answer(result, *lines)
    if is_delivered and not peek:
        mark_read(call.channel, call.agent, page.unread, len(page.messages))


def _show_sent(call: Call, everything: bool) -> None:
    messages = []
    lines = []
    for message, read_by in sent_messages(call.channel, call.agent, everything=everything).messages:
        messages.append(_message_data(message) | {"read_by": list(read_by)})
        lines.append(f"to {message.to}, read by {', '.join(read_by) or 'nobody'}: {message.summary}")
    if not lines:
        lines.append("Nothing that you sent is unread.")
    call.answer({"app_slug": call.slug, "tool": call.agent.tool, "messages": messages}, *lines)


def _message_data(message: Message) -> Json:
    return {
        "id": message.id,
        "kind": message.kind,
        "from": message.sender,
        "to": message.to,
        "ts": message.ts,
        "requires_ack": message.requires_ack,
        "payload": {"message": message.text, "summary": message.summary},
    }
