"""Moves a team from its folder to a server. The folder is only read."""

from pathlib import Path
from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.channel.folder.channel import FolderChannel
from rally_lint.channel.interface import Channel
from rally_lint.channel.lease import LeaseChange
from rally_lint.channel.types import Agent, DamagedError, Lease, Message
from rally_lint.coord.checkouts import checkouts_of
from rally_lint.coord.location import Address, given_address, is_server, locate_folder, spare_folder
from rally_lint.errors import RallyError
from rally_lint.hosts.names import agent_key
from rally_lint.ops.shared_channel import MOVED, open_server
from rally_lint.text.wording import printable


class Moved(NamedTuple):
    folder: str
    # Safe to print.
    address: str
    # Each escalation's revision in the folder, and on the server. What an earlier move copied is not counted.
    escalations: tuple[tuple[int, int], ...]
    verdicts: int
    messages: int
    # The server's lease, if it is the folder's.
    lease: Lease | None
    not_checked: tuple[str, ...]


def move_channel(root: Path, agent: Agent, url: str, source: str | None = None) -> Moved:
    """`source` is the folder, by default the project's."""
    checkouts = checkouts_of(root)
    given = given_address(checkouts, source)
    if given and is_server(given.text):
        # The clone may have been given the server's address already.
        given = None
    location = locate_folder(checkouts, given)
    folder = FolderChannel(location, str(root), spare_folder=spare_folder(checkouts, Path(location.address)))
    if given and not folder.exists():
        raise RallyError(f"There is no channel in {printable(location.address)}. Check {given.why}.")
    server = open_server(checkouts, Address(url, "`coord move`"))

    summary = folder.summary()
    not_checked = list(summary.problems)
    if not server.exists():
        # Any write makes the channel. Whoever moves it is no peer for that.
        server.leave(agent)
    copier = server.copier()
    escalations = []
    for event in summary.open_escalations:
        revision = copier.escalation(event)
        if revision:
            escalations.append((event.revision, revision))
    verdicts = [copier.verdict(verdict) for verdict in summary.verdicts]
    messages = [copier.message(message, read_by) for message, read_by in _unread_messages(folder)]
    notes, lease = server.script.notes, None
    # Or a second move would bring back a lead who has since stepped down on the server.
    if notes.read(MOVED).get(location.address) != summary.revision:
        _copy_sessions(folder, server)
        lease = _copy_lease(folder, server, not_checked)
        notes.write(MOVED, notes.read(MOVED) | {location.address: summary.revision})
    return Moved(
        folder=location.address,
        address=server.location.address,
        escalations=tuple(escalations),
        verdicts=len(list(filter(None, verdicts))),
        messages=len(list(filter(None, messages))),
        lease=lease,
        not_checked=tuple(not_checked),
    )


def _unread_messages(folder: Channel) -> list[tuple[Message, list[str]]]:
    """Those that someone known has yet to read, each with the names that are done with it."""
    live = [Agent(one.session_id, one.tool, "", "", one.own_name) for one in folder.sessions().live]
    awaited_by: dict[object, set[str]] = {}
    for agent in live:
        for message in folder.unread(agent).messages:
            awaited_by.setdefault((message.id, message.ts), set()).add(agent_key(agent.name))
    found = []
    for message, read_by in folder.messages():
        waiting = awaited_by.get((message.id, message.ts), set())
        done = [name for name in read_by if agent_key(name) not in waiting]
        if message.box == "broadcast":
            waiting |= set(map(agent_key, folder.readers())) - set(map(agent_key, [*read_by, message.sender]))
        if waiting or not read_by:
            found.append((message, done))
    return found


def _copy_sessions(folder: Channel, server: Channel) -> None:
    """So that the paths that agents have announced stay theirs."""
    for session in folder.sessions().live:
        agent = folder.last_seen(session.session_id)
        if agent and session.paths:
            server.heartbeat(agent, phase=session.phase, owns=session.paths)


def _copy_lease(folder: Channel, server: Channel, not_checked: list[str]) -> Lease | None:
    """It is claimed in its holder's name, so the server's own rule keeps a second lead out."""
    try:
        lease = folder.lease()
    except DamagedError as error:
        not_checked.append(f"the lease's {error}")
        return None
    if lease is None or not lease.is_valid:
        return None
    model, own_name = (data.text(lease.holder.get(key), data.MAX_NAME) for key in ("model", "own_name"))
    holder = Agent(lease.session_id, lease.tool, model, data.text(lease.document.get("run_id")), own_name)
    outcome = server.change_lease(holder, LeaseChange("claim", lease.minutes, seconds_left=lease.until - lease.read_at))
    if outcome.lease and outcome.lease.is_held_by(holder):
        return outcome.lease
    why = f"the server's lead is {outcome.lease}" if outcome.lease else "the server has lost records"
    not_checked.append(f"the lease of {lease.name} was not copied, because {why}")
    return None
