"""Words the briefing. It states facts, since hosts distrust text that gives orders."""

import time
from pathlib import Path

from rally_lint.hooks import late
from rally_lint.hooks.call import Call
from rally_lint.hooks.late.projects import at
from rally_lint.ops.briefing import Briefing, briefing
from rally_lint.ops.channel import open_channel
from rally_lint.ops.current_state import CurrentState
from rally_lint.ops.host_presence import host_agents
from rally_lint.ops.next_items import Item
from rally_lint.text.wording import quote, shorten

_OPENING = "rally-lint briefing. Quoted text is from the project's files and from peers."
_WAITING = "Waiting on you (`rally-lint next` has the commands)"
_SHOWN = 5
_OLD_SECONDS = 7 * 24 * 60 * 60


def text(call: Call, limit: int) -> str:
    """Each topic gets an equal share of `limit` characters."""
    event = call.event
    project = at(call, event.cwd)
    if late.channels.channel_type(str(project.root)) == "shared":
        channel = late.server.channel_for(call, str(project.root))
    else:
        channel = open_channel(project.root)
    agents = host_agents(project.root, channel, event.host, event.session, call.other_ids())
    topics = _topics(briefing(project, channel, agents, Path(event.cwd)))
    if event.subagent:
        # It has a task of its own, and is not to take up its parent's.
        del topics[_WAITING]
    filled = {name: items for name, items in topics.items() if items}
    if not filled:
        return ""
    share = (limit - len(_OPENING)) // len(filled) - 1
    return "\n".join([_OPENING, *(_line(name, items, share) for name, items in filled.items())])


def _topics(facts: Briefing) -> dict[str, list[str]]:
    blockers = [f"escalation {one.revision} {quote(one.reason, 80)}" for one in facts.escalations]
    blockers += [f"{one.entry.verdict} on {quote(one.entry.step, 40)}" for one in facts.verdicts]
    tasks = [quote(name, 120) for name in facts.active_work]
    tasks += [f"see {quote(path)}" for path in facts.other_task_files]
    peers = []
    for peer in facts.peers:
        if peer.paths:
            peers.append(f"{quote(peer.name)} owns {quote(', '.join(peer.paths))}")
        else:
            peers.append(quote(peer.name))
    # Escalations are among the blockers, and messages follow the briefing in full.
    mine = [_item(item) for item in facts.waiting.items if item.kind not in ("escalation", "message")]
    reviews = [f"{_place(one)} by {quote(one.waits_on)}" for one in facts.waiting.for_others if one.kind == "review"]
    return {
        "Blockers": blockers,
        "Not read": [problem.removesuffix(".") for problem in facts.not_checked],
        _WAITING: mine,
        "Current task": tasks,
        "Current state": list(map(_state, facts.states)),
        "Peers": peers,
        "Reviews awaited": reviews,
        "Latest decisions": [quote(title, 90) for title in facts.decisions],
    }


def _item(item: Item) -> str:
    said = f"{item.kind} {quote(item.subject, 50)}"
    return f"{said} in {_place(item)}" if item.path else said


def _place(item: Item) -> str:
    place = quote(item.path or "", 80)
    if item.branch and not item.is_here:
        place += f" on {quote(item.branch, 40)}"
    if item.since and item.since < time.time() - _OLD_SECONDS:
        place += time.strftime(" (since %Y-%m-%d)", time.gmtime(item.since))
    return place


def _state(state: CurrentState) -> str:
    if not state.summary:
        return f"see {quote(state.path, 80)}"
    return f"{quote(state.path, 80)} says {quote(state.summary, 240)}"


def _line(name: str, items: list[str], limit: int) -> str:
    """With as many of the items as fit."""
    for count in range(min(len(items), _SHOWN), 0, -1):
        shown = "; ".join(items[:count])
        if count < len(items):
            shown += f"; and {len(items) - count} more"
        line = f"{name}: {shown}."
        if len(line) <= limit:
            break
    return shorten(line, limit)
