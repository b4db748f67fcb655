"""Which tasks no handoff or report has followed, in any place."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence

from rally_lint.hosts.names import agent_keys
from rally_lint.model.requests import COMPLETION, FAILURE, Note, may_follow, words_key
from rally_lint.ops.waiting.places import IDLE_SECONDS, Place
from rally_lint.ops.waiting.topics import Need, Reading
from rally_lint.text.globs import matches_any

# Gives a place's handoffs their times. That asks git, so it is done only for those that may meet a task.
Dating = Callable[[Place, Sequence[Note]], Sequence[Note]]


def unmet(tasks: Sequence[Need], readings: Mapping[Place, Reading], dated: Dating) -> list[Need]:
    if not tasks:
        return []
    team = _Team(tasks)
    results = [note for reading in readings.values() for note in reading.notes if note.kind in (COMPLETION, FAILURE)]
    for place, reading in readings.items():
        likely = [one for one in reading.handoffs if any(team.tasks_meant_by(one))]
        if likely:
            results += dated(place, likely)
    met = {task for result in results for task in team.tasks_meant_by(result) if may_follow(result, task)}
    return [task for task in tasks if task not in met and not _has_lapsed(task)]


def _has_lapsed(task: Need) -> bool:
    """A start instruction is a message, and its report has often gone by message too, which leaves no file."""
    return task.is_start and (task.written_at or time.time()) < time.time() - IDLE_SECONDS


class _Team:
    """The open tasks, by what a later document may know them by."""

    def __init__(self, tasks: Sequence[Need]) -> None:
        self._starts = [task for task in tasks if task.is_start and not _has_lapsed(task)]
        self._by_subject: dict[str, list[Need]] = {}
        self._by_file: dict[str, list[Need]] = {}
        for task in tasks:
            self._by_subject.setdefault(words_key(task.subject), []).append(task)
            self._by_file.setdefault(task.path, []).append(task)

    def tasks_meant_by(self, result: Note) -> Iterator[Need]:
        """Those that it names, or else those that it stands below or whose work it has."""
        named = self._by_subject.get(words_key(result.task or result.subject), [])
        if named:
            yield from _of_author(named, result)
            return
        if result.kind in (COMPLETION, FAILURE):
            yield from _of_author(self._by_file.get(result.path, []), result)
        for task in self._starts:
            if _is_by_assignee(result, task) or any(matches_any(task.owns, path) for path in result.paths):
                yield task


def _of_author(tasks: Sequence[Need], result: Note) -> Sequence[Need]:
    """Of several agents' tasks, a result that is by one of them meets only that agent's."""
    return [task for task in tasks if _is_by_assignee(result, task)] or tasks


def _is_by_assignee(result: Note, task: Need) -> bool:
    return not agent_keys(result.author).isdisjoint(agent_keys(task.waits_on))
