"""`coord where`."""

from rally_lint.channel.types import ChannelUnavailable
from rally_lint.cli.coord.call import Call
from rally_lint.cli.coord.common import coord_command


@coord_command("where")
def command(call: Call) -> None:
    """Print the channel's address, and why it is that one."""
    location = call.channel.location
    notes = list(location.notes)
    try:
        exists = call.channel.exists()
    except ChannelUnavailable as error:
        exists = None
        notes.append(str(error).rstrip("."))
    result = {
        "channel_dir": location.address,
        "app_slug": location.slug,
        "resolved_via": location.why,
        "exists": exists,
        "other_channels": location.others,
        "notes": notes,
    }
    lines = [location.address, f"Why: {location.why}."]
    lines += [f"Another channel exists, and is not read: {other}" for other in location.others]
    lines += [f"Note: {note}." for note in notes]
    call.answer(result, *lines)
