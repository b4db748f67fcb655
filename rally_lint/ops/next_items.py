"""What waits on an agent: in this checkout, the other worktrees, the unmerged branches and the channel."""

import math
from dataclasses import dataclass
from typing import get_args

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import Agent
from rally_lint.coord.checkouts import git_folders
from rally_lint.errors import RallyError
from rally_lint.lint.cache import Cache
from rally_lint.ops.status import Status, status
from rally_lint.ops.waiting.items import Item
from rally_lint.ops.waiting.places import IDLE_DAYS
from rally_lint.ops.waiting.read_marks import ReadMarks
from rally_lint.ops.waiting.reading import open_place
from rally_lint.ops.waiting.search import Search
from rally_lint.ops.waiting.topics import ItemKind
from rally_lint.project.branches import last_fetch
from rally_lint.project.project import Project
from rally_lint.text.wording import counted, quote

__all__ = ["Item", "ItemKind", "ItemText", "Waiting", "fetch", "next_items", "read_item"]

_MOST_URGENT_FIRST = get_args(ItemKind)
_FETCH_TIMEOUT_SECONDS = 120


@dataclass(frozen=True, kw_only=True)
class Waiting:
    items: tuple[Item, ...]
    # What waits on other agents and is not among those, but for their messages.
    for_others: tuple[Item, ...]
    idle_branches: int
    has_remote: bool
    fetched_at: float | None
    # The files of this checkout in which something waits on another agent, and that no remote has yet.
    unpushed: tuple[str, ...]
    # The channel's, when it was read.
    revision: int
    problems: tuple[str, ...]

    @property
    def not_checked(self) -> tuple[str, ...]:
        if not self.idle_branches:
            return self.problems
        return (*self.problems, f"{counted(self.idle_branches, 'branch', 'branches')} idle for {IDLE_DAYS} days")


@dataclass(frozen=True)
class ItemText:
    item: Item
    lines: tuple[str, ...]


def next_items(
    project: Project,
    channel: Channel,
    agent: Agent | None = None,
    *,
    everyones: bool = False,
    caller_options: tuple[str, ...] = (),
    known_status: Status | None = None,
    parsed: Cache | None = None,
    seconds: float = math.inf,
) -> Waiting:
    """Most urgent first. With no `agent`, or with `everyones`, it lists what waits on anyone.

    `caller_options`, such as `--as NAME`, go into each command. After `seconds` it reads no more branches or
    worktrees, and the next call goes on from there. `parsed` has the files that a run of this project has read.
    """
    now = known_status or status(project, channel, agent)
    search = Search(project, now, agent, caller_options, seconds, parsed)
    everyones = everyones or agent is None
    listed = [*search.blockers(), *search.documents(), *search.messages(channel, everyones=everyones)]
    listed.sort(key=lambda pair: (_MOST_URGENT_FIRST.index(pair[0].kind), pair[0].since or math.inf))
    survey = search.survey
    return Waiting(
        items=tuple(item for item, is_mine in listed if is_mine or everyones),
        for_others=tuple(item for item, is_mine in listed if not (is_mine or everyones)),
        idle_branches=survey.idle_branches,
        has_remote=survey.has_remote,
        fetched_at=last_fetch(git_folders(project.root)[1]) if survey.has_remote else None,
        unpushed=search.unpushed(),
        revision=now.revision,
        problems=tuple(dict.fromkeys(search.not_checked)),
    )


def read_item(project: Project, channel: Channel, agent: Agent, item_id: str) -> ItemText:
    """An item's document, from wherever it is. An answer then counts as read by the agent."""
    search = Search(project, status(project, channel, agent), agent, (), math.inf)
    found = search.found.get(item_id)
    if found is None:
        raise RallyError(f"No document waits under the id {quote(item_id)}. `rally-lint next` lists those that do.")
    need = found.need
    lines = open_place(project, found.place).tree.source(need.path).text.split("\n")[need.line - 1 : need.last_line]
    if need.kind == "answer":
        ReadMarks(project.root).add(agent.name, item_id)
    return ItemText(search.item_for(found, item_id), tuple("\n".join(lines).rstrip().splitlines()))


def fetch(project: Project) -> tuple[str, ...]:
    """Runs `git fetch` for every remote, and gives what a failure leaves unchecked."""
    if project.git is None:
        return ()
    try:
        project.git.fetch(_FETCH_TIMEOUT_SECONDS)
    except RallyError as error:
        return (f"what was pushed since the last fetch ({error})",)
    return ()
