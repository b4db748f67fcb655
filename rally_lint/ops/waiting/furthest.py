"""Makes one list of needs from all places. A thread that is in several counts once, at its furthest state."""

import posixpath
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rally_lint.authoring.destination import thread_name_for
from rally_lint.model.requests import QUESTION, TASK_START, Note, exchanges
from rally_lint.ops.waiting.places import IDLE_SECONDS, Place
from rally_lint.ops.waiting.tasks import Dating, unmet
from rally_lint.ops.waiting.topics import Need, Reading, Topic
from rally_lint.text.keys import key_of

Readings = Mapping[Place, Reading]


class Found(NamedTuple):
    need: Need
    # Where it is best dealt with.
    place: Place
    # Every place that has it, and every place that has an earlier state of its thread.
    holders: Sequence[Place]
    behind: Sequence[Place] = ()


class _Copy(NamedTuple):
    topic: Topic
    place: Place

    @property
    def is_inherited(self) -> bool:
        """Then the default branch speaks for it, and may since have removed it."""
        return not self.place.is_default and self.place.own_paths.isdisjoint(self.topic.paths)

    @property
    def is_at_home(self) -> bool:
        """On the branch that it is named after, and not on one that was stacked on that."""
        name = posixpath.splitext(posixpath.basename(self.topic.paths[0]))[0]
        return self.place.branch is not None and thread_name_for(self.place.branch.local_name) == name

    def replaces(self, further: "_Copy") -> bool:
        """Whether it is new work, written over a thread that the default branch has. Some teams keep one such file."""
        if self.is_inherited or self.place.fork.is_work_merged or not further.place.is_default:
            return False
        is_shorter = len(self.topic.steps) < len(further.topic.steps)
        return is_shorter and self.topic.opening not in ("", further.topic.opening)

    @property
    def progress(self) -> tuple[object, ...]:
        place, kinds = self.place, {need.kind for need in self.topic.needs}
        committed_at = place.branch.committed_at if place.branch else 0
        # Of two reviews of one handoff, the one that objects stands.
        objects = "revise" in kinds
        newness = (committed_at, place.fork.depth, bool(place.uncommitted))
        return len(self.topic.steps), objects, place.is_default, self.is_at_home, newness

    @property
    def needs(self) -> list[Need]:
        is_merged = self.place.is_default or self.place.fork.is_work_merged
        if is_merged and self.place.uncommitted.keys().isdisjoint(self.topic.paths):
            return [need for need in self.topic.needs if need.kind != "merge"]
        return list(self.topic.needs)


def furthest_needs(readings: Readings, dated: Dating) -> list[Found]:
    notes = _notes_by_identity(readings)
    found = [one for copies in _copies_of_each_topic(readings) for one in _needs_of(copies)]
    found += _started_tasks(notes)
    open_tasks = set(unmet([one.need for one in found if one.need.kind == "task"], readings, dated))
    return [*(one for one in found if one.need.kind != "task" or one.need in open_tasks), *_requests(notes, readings)]


def _started_tasks(notes: Mapping[tuple[str, ...], tuple[Note, list[Place]]]) -> Iterator[Found]:
    for note, places in notes.values():
        if note.kind == TASK_START and note.recipient and not note.has_blanks:
            need = _need(note)._replace(kind="task", waits_on=note.recipient, barred=note.author)
            yield Found(need._replace(is_start=True, owns=tuple(note.paths)), places[0], places)


def _copies_of_each_topic(readings: Readings) -> Iterator[list[_Copy]]:
    """The furthest comes first."""
    by_start: dict[str, list[_Copy]] = {}
    for place, reading in readings.items():
        for topic in reading.topics:
            by_start.setdefault(topic.paths[0], []).append(_Copy(topic, place))
    for copies in by_start.values():
        groups: list[list[_Copy]] = []
        for copy in sorted(copies, key=lambda copy: (not copy.is_inherited, copy.progress), reverse=True):
            alike = (group for group in groups if _is_one_topic(group[0].topic, copy.topic))
            same = next((group for group in alike if not copy.replaces(group[0])), None)
            if same:
                same.append(copy)
            elif not copy.is_inherited:
                groups.append([copy])
        yield from groups


def _is_one_topic(one: Topic, other: Topic) -> bool:
    """Two branches may each add their own handoff, or their own verdict, to one file. Neither may hide the other's."""
    for mine, theirs in zip(one.steps, other.steps, strict=False):
        if mine != theirs:
            return mine.startswith("review") or theirs.startswith("review")
    return True


def _needs_of(copies: Sequence[_Copy]) -> Iterator[Found]:
    furthest = copies[0]
    level = [copy for copy in copies if copy.topic.steps == furthest.topic.steps]
    behind = [copy.place for copy in copies if copy.topic.steps != furthest.topic.steps and not copy.is_inherited]
    for need in furthest.needs:
        alike = [(own, copy) for copy in level for own in copy.needs if _is_alike(own, need)]
        if need.kind == "merge" and furthest.is_at_home:
            alike = [(own, copy) for own, copy in alike if copy.is_at_home]
        elif need.kind == "review":
            # The reviewer must see the author's latest commit.
            alike = [(own, copy) for own, copy in alike if _has_same_work(copy.place, furthest.place)]
        own, nearest = min(alike, key=lambda pair: _distance(pair[1].place))
        holders = [copy.place for copy in level]
        yield Found(own, nearest.place, holders, [*behind, *(copy.place for copy in level if not copy.is_inherited)])


def _is_alike(one: Need, other: Need) -> bool:
    return (one.kind, one.waits_on, one.subject, one.step) == (other.kind, other.waits_on, other.subject, other.step)


def _has_same_work(place: Place, furthest: Place) -> bool:
    return place.commit == furthest.commit or furthest.is_default or place.fork.depth > furthest.fork.depth


def _distance(place: Place) -> tuple[bool, ...]:
    is_local = place.branch is not None and place.branch.is_local
    return not place.is_here, not place.is_default, place.folder is None, not is_local


def _notes_by_identity(readings: Readings) -> dict[tuple[str, ...], tuple[Note, list[Place]]]:
    """Each as the nearest place has it, with all the places that have it."""
    copies: dict[tuple[str, ...], list[tuple[Note, Place]]] = {}
    for place, reading in readings.items():
        for note in reading.notes:
            copies.setdefault(note.identity, []).append((note, place))
    notes = {}
    for identity, found in copies.items():
        if any(place.is_default or note.path in place.own_paths for note, place in found):
            found.sort(key=lambda pair: (_distance(pair[1]), pair[1].fork.depth))
            notes[identity] = (found[0][0], [place for _, place in found])
    return notes


def _requests(notes: Mapping[tuple[str, ...], tuple[Note, list[Place]]], readings: Readings) -> Iterator[Found]:
    # Within one place the order of lines is sure, so an answer is matched there first.
    answers: dict[tuple[str, ...], Note] = {}
    for reading in readings.values():
        answers |= {one.request.identity: one.answer for one in exchanges(reading.notes) if one.answer}
    matched = {answer.identity for answer in answers.values()}
    for exchange in exchanges(note for note, _ in notes.values()):
        request = exchange.request
        answer = answers.get(request.identity)
        if answer is None and exchange.answer and exchange.answer.identity not in matched:
            answer = exchange.answer
        if exchange.is_task_complete:
            continue
        places = notes[request.identity][1]
        if answer is None:
            need = _need(request)._replace(waits_on=request.recipient, barred=request.author)
            yield Found(need, places[0], places, [one for one in readings if request.path in one.own_paths])
        elif request.author and answer.identity in notes:
            answer, places = notes[answer.identity]
            if (answer.written_at or time.time()) > time.time() - IDLE_SECONDS:
                need = _need(answer)._replace(kind="answer", waits_on=request.author, subject=request.title)
                yield Found(need._replace(key=key_of(request.identity, answer.identity)), places[0], places)


def _need(note: Note) -> Need:
    return Need(
        kind="question" if note.kind == QUESTION else "failure",
        waits_on="",
        sender=note.author,
        subject=note.title,
        path=note.path,
        line=note.line,
        last_line=note.last_line,
        written_at=note.written_at,
    )
