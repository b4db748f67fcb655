"""`coord where`."""

from rally_lint.cli.coord.common import Call, coord_command


@coord_command("where")
def command(call: Call) -> None:
    """Print the channel's folder, and why it is that one."""
    location = call.channel.location
    result = {
        "channel_dir": location.address,
        "app_slug": location.slug,
        "resolved_via": location.why,
        "exists": call.channel.exists(),
        "other_channels": location.others,
        "notes": location.notes,
    }
    lines = [location.address, f"Why: {location.why}."]
    lines += [f"Another channel exists, and is not read: {other}" for other in location.others]
    lines += [f"Note: {note}." for note in location.notes]
    call.answer(result, *lines)
