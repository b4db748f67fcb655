"""What an agent should know as it starts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent, Event, Session
from rally_lint.errors import RallyError
from rally_lint.ops.current_state import CurrentState, current_states
from rally_lint.ops.memory.entries import list_entries
from rally_lint.ops.next_items import Waiting, next_items
from rally_lint.ops.status import OpenVerdict, status
from rally_lint.project.parsing import parse_files
from rally_lint.project.project import Project

_DECISIONS = 3
# A session waits for its briefing. Branches that were read before cost no time.
_SECONDS_FOR_BRANCHES = 1


@dataclass(frozen=True, kw_only=True)
class Briefing:
    escalations: tuple[Event, ...]
    verdicts: tuple[OpenVerdict, ...]
    peers: tuple[Session, ...]
    active_work: tuple[str, ...]
    # Files of the current task that list no active work in the protocol's form.
    other_task_files: tuple[str, ...]
    # What the files of other conventions say is going on.
    states: tuple[CurrentState, ...]
    waiting: Waiting
    # The headings of the latest memory entries that still hold.
    decisions: tuple[str, ...]
    not_checked: tuple[str, ...]


def briefing(project: Project, channel: Channel, agents: Sequence[Agent], folder: Path) -> Briefing:
    """`agents` are the sessions that count as the caller, and `folder` chooses the memory in a monorepo."""
    now = status(project, channel, agents[0])
    own_sessions = {agent.session_id for agent in agents}
    waiting = next_items(project, channel, agents[0], known_status=now, seconds=_SECONDS_FOR_BRANCHES)
    not_checked = [problem for problem in waiting.problems if problem not in now.location.notes]
    active_work, other_task_files = _current_tasks(project)
    try:
        decisions = _latest_decisions(project, folder)
    except RallyError as error:
        decisions = ()
        not_checked.append(str(error))
    return Briefing(
        escalations=now.escalations,
        verdicts=now.verdicts,
        peers=tuple(peer for peer in now.peers if peer.session_id not in own_sessions),
        active_work=active_work,
        other_task_files=other_task_files,
        states=current_states(project),
        waiting=waiting,
        decisions=decisions,
        not_checked=tuple(not_checked),
    )


def _current_tasks(project: Project) -> tuple[tuple[str, ...], tuple[str, ...]]:
    names, other_files = [], []
    for parsed in parse_files(project, project.layout.files_of_kind("current-task")):
        works = [work for task in parsed.of_kind("current-task") for work in task.root.entries("Active Work")]
        names += [work.string("Name") or work.text for work in works]
        if not works:
            other_files.append(parsed.source.path)
    return tuple(names), tuple(other_files)


def _latest_decisions(project: Project, folder: Path) -> tuple[str, ...]:
    entries = list_entries(project, folder).entries
    return tuple(entry.heading for entry in entries if entry.superseded_by is None)[:_DECISIONS]
