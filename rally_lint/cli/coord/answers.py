"""Shows the results that several commands share. `status` has no need of them, and does not load this."""

from rally_lint.channel.types import Json
from rally_lint.cli.coord.call import Call
from rally_lint.ops.coord_results import Refused, StepChanged


def show_refusal(call: Call, refused: Refused) -> int:
    """Gives the exit code."""
    details = {}
    if refused.rule:
        details["rule"] = refused.rule
    return call.refuse(refused.message, details)


def step_data(changed: StepChanged) -> Json:
    file = str(changed.coord_file) if changed.coord_file else None
    return {"coord_file": file, "channel_revision": changed.revision, "step": changed.step}
