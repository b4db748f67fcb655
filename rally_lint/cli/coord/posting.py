"""`coord announce`, `lead`, `escalate` and `ack`."""

from contextlib import suppress

import click

from rally_lint.channel import data, lease, presence
from rally_lint.channel.channel import RefusedError, ownership
from rally_lint.cli.coord.common import Call, coord_command
from rally_lint.coord.identity import checked
from rally_lint.errors import RallyError


@coord_command()
@click.argument("message", default="")
@click.option("--to", default="peer", help="Who it is meant for.")
@click.option("--owns", metavar="GLOBS", multiple=True, help="The paths that you will write.")
@click.option("--does-not-own", metavar="GLOBS", multiple=True, help="The paths that you leave to others.")
def announce(call: Call, message: str, to: str, owns: tuple[str, ...], does_not_own: tuple[str, ...]) -> None:
    """Say that you are here, and which paths are yours."""
    me, packet = call.me, ownership(call.globs(owns), call.globs(does_not_own))
    payload = {
        "from": me.tool,
        "to": to,
        "session_id": me.session_id,
        "step": "agent-rally-point",
        "verdict": "INFO",
        "summary": message,
    }
    payload_rest = {"coord_file": None, "action": "rally-point", "ownership": packet}
    revision = call.channel.post(
        "handoff", payload | payload_rest, phase="rally-point", owns=packet["owns"], files_in_flight=packet["owns"]
    )
    where = {"workdir": str(call.place.workdir), "app_slug": call.place.slug, "channel_dir": str(call.place.channel)}
    result = {
        "schema_version": "1.0",
        "action": "rally-point-posted",
        "channel_revision": revision,
        "session_id": me.session_id,
        "run_id": me.run_id,
    }
    call.answer(
        result | where | {"phase": "rally-point", "presence_written": True, "ownership": packet, "errors": []},
        f"Announced {me.tool} ({me.session_id}) at revision {revision}, owning "
        f"{', '.join(packet['owns']) or 'nothing'}.",
    )


@coord_command()
@click.argument("operation", type=click.Choice([*lease.DONE, "status"]), default="status")
@click.option(
    "--renew-every-minutes", "minutes", type=click.IntRange(1, 525_600), help="The lease's length; 15 at first."
)
@click.option("--to-session-id", help="The session that takes over.")
@click.option("--to-tool", help="Its tool, if it has not announced itself.")
@click.option("--to-model", help="Its model.")
def lead(
    call: Call,
    operation: str,
    minutes: int | None,
    to_session_id: str | None,
    to_tool: str | None,
    to_model: str | None,
) -> None:
    """Claim, renew, transfer, relinquish or show the lead's lease."""
    result = {"action": f"lead-{operation}", "app_slug": call.place.slug}
    heir = _heir(call, to_session_id, to_tool, to_model) if operation == "transfer" else None
    try:
        held = (
            lease.read_lease(call.place.store)
            if operation == "status"
            else lease.change(call.channel, operation, minutes, heir)
        )
    except data.DamagedError as error:
        raise RallyError(f"The lease's {error}. `coord lead claim` replaces it.") from None
    except RefusedError as refusal:
        raise RefusedError(str(refusal), result | refusal.details) from None
    outcome = {"lease_valid": bool(held and held.is_valid)} | (
        {lease.DONE[operation]: True, "reason": None} if operation != "status" else {}
    )
    call.answer(
        result | outcome | {"lead": held.shown if held else None},
        f"The lead is {held}." if held else "There is no lead.",
    )


def _heir(call: Call, session_id: str | None, tool: str | None, model: str | None) -> data.Json:
    if not session_id:
        raise RallyError("`lead transfer` needs `--to-session-id`. `coord status` lists the peers.")
    known: data.Json = {}
    with suppress(data.DamagedError):
        known = data.read_object(call.place.store, presence.file_of(session_id)) or {}
    given = {"session_id": session_id, "tool": tool, "model": model}
    return {key: checked(value or data.text(known.get(key), 128) or "unknown", key) for key, value in given.items()}


@coord_command()
@click.argument("reason")
@click.option("--needs", default="lead-or-user-attention", help="Who or what can settle it.")
def escalate(call: Call, reason: str, needs: str) -> None:
    """Block everyone until someone acknowledges REASON."""
    if not reason.strip():
        raise RallyError("An escalation needs a reason. Say what must be decided.")
    revision = call.channel.escalate(reason, needs)
    result = {"action": "escalation-posted", "app_slug": call.place.slug, "channel_revision": revision}
    call.answer(result, f"Escalated. The run is blocked until `rally-lint coord ack {revision}`.")


@coord_command()
@click.argument("revision", type=click.IntRange(0))
@click.option("--reason", default="", help="What was decided.")
def ack(call: Call, revision: int, reason: str) -> None:
    """Acknowledge the escalation at REVISION."""
    posted = call.channel.acknowledge(revision, reason)
    result = {
        "action": "escalation-acknowledged",
        "app_slug": call.place.slug,
        "acknowledges": revision,
        "channel_revision": posted,
    }
    call.answer(result, f"Acknowledged escalation {revision}.")
