"""What the channel adds to a coord file's verdicts. It hears of one before any branch is pushed."""

from collections.abc import Sequence

from rally_lint.channel.types import PostedVerdict
from rally_lint.model.piece_ids import are_two_parts, key_of
from rally_lint.ops.waiting.topics import Need, step_name, verdict_subject


def with_posted_fix(need: Need, posted: Sequence[PostedVerdict]) -> Need:
    """A VARIANCE that its owner has resolved on another machine is its verifier's turn. `posted` is oldest first."""
    if need.kind != "verdict" or need.reply != "RESOLVED" or need.logged_at is None:
        return need
    on_step = [one for one in posted if one.run == need.path and key_of(one.step) == key_of(need.step)]
    on_part = [one for one in on_step if not are_two_parts(one.part, need.part)]
    if not on_part or on_part[-1].word != "RESOLVED" or on_part[-1].ts < need.logged_at:
        return need
    fix = on_part[-1]
    return need._replace(
        waits_on=need.sender,
        sender=fix.tool,
        barred=fix.tool,
        subject=verdict_subject(fix.word, step_name(need.step, need.part), ""),
        written_at=fix.ts,
        reply="PASS",
    )
