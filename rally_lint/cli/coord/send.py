"""`coord send`."""

import click

from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command
from rally_lint.ops.project import open_project
from rally_lint.ops.send import SendRefused, send
from rally_lint.report.json_report import finding_data


@coord_command("send")
@click.argument("to", metavar="TOOL|all")
@click.argument("message")
@click.option("--summary", help="A preview. By default, the first ten words.")
@click.option("--requires-ack", is_flag=True, help="Ask for an answer.")
def command(call: Call, to: str, message: str, summary: str | None, requires_ack: bool) -> int:
    """Send a message to one tool's inbox, or to all."""
    project = open_project(call.root)
    sent = send(project, call.channel, call.agent, to, message, summary=summary, requires_ack=requires_ack)
    findings = [finding_data(finding) for finding in sent.findings]
    advice = [f"{one.severity}[{one.rule}] {one.message}. {one.help}" for one in sent.findings]
    if isinstance(sent, SendRefused):
        return call.refuse(" ".join(advice), {"findings": findings, "written": False})
    if sent.is_recipient_away:
        advice.append(f"No {sent.to} is live now; the message waits in that inbox.")
    result = {
        "action": "message-sent",
        "app_slug": call.slug,
        "id": sent.message_id,
        "to": sent.to,
        "written": True,
        "channel_revision": sent.revision,
        "findings": findings,
    }
    call.answer(result, f"Sent to {sent.to}.", *advice)
    return 0
