"""Gathers the items from every place and from the channel, and says whom each waits on."""

import posixpath
import time
from collections.abc import Iterator
from dataclasses import replace

from rally_lint.channel.interface import Channel
from rally_lint.channel.types import EVERYONE, Agent, ChannelUnavailable, Message
from rally_lint.coord.identity import USER
from rally_lint.hosts.catalog import lead_names
from rally_lint.hosts.names import agent_keys, host_named
from rally_lint.lint.cache import Cache
from rally_lint.model.addressing import Reader
from rally_lint.ops.status import OpenVerdict, Status
from rally_lint.ops.waiting.commands import Advice, Commands
from rally_lint.ops.waiting.furthest import Found, furthest_needs
from rally_lint.ops.waiting.items import ID_LENGTH, Item, id_of, item_of
from rally_lint.ops.waiting.places import Place, Survey
from rally_lint.ops.waiting.posted import with_posted_fix
from rally_lint.ops.waiting.read_marks import ReadMarks
from rally_lint.ops.waiting.reading import PlaceReader
from rally_lint.ops.waiting.saved import Saved
from rally_lint.ops.waiting.topics import Need, Reading, step_name, verdict_subject
from rally_lint.project.project import Project
from rally_lint.results import Part
from rally_lint.text.keys import key_of
from rally_lint.text.wording import counted

# These go to the lead if they name nobody.
_FOR_THE_LEAD = ("question", "failure")


def reader_for(project: Project, now: Status, name: str, tool: str) -> Reader:
    """What is addressed to the lead is for who holds the lease, and for who has a lead's name."""
    names = (project.configuration.lead, "lead", *lead_names())
    reader = Reader(name, tool)
    if reader.is_named_in(_lead_of(project, now)) or any(map(reader.is_named_in, names)):
        return reader._replace(roles=names)
    return reader


def is_for(reader: Reader, need: Need | Item) -> bool:
    if need.kind in ("revise", "merge", "answer"):
        return reader.is_named_in(need.waits_on)
    return reader.is_addressed_by(need.waits_on, need.barred)


def _lead_of(project: Project, now: Status) -> str:
    if now.lease and now.lease.is_valid:
        return now.lease.name
    return project.configuration.lead


class Search:
    """Each method gives items, each with whether it waits on the agent."""

    def __init__(
        self,
        project: Project,
        now: Status,
        agent: Agent | None,
        options: tuple[str, ...],
        seconds: float,
        parsed: Cache | None = None,
    ) -> None:
        self._now = now
        self._marks = ReadMarks(project.root)
        self.not_checked = [*now.not_checked, *(one.not_checked for one in project.problems_in(Part.REPOSITORY))]
        deadline = time.monotonic() + seconds
        saved = Saved(project.root)
        self.survey = Survey(project, saved)
        reader = PlaceReader(project, saved, self.survey.runs_under_way, parsed)
        needs = furthest_needs(self._read(reader, deadline), reader.dated)
        needs = [one._replace(need=with_posted_fix(one.need, now.posted_verdicts)) for one in needs]
        saved.save()
        self.not_checked += self.survey.not_checked
        self.found = {id_of(one.need): one for one in needs}
        self._commands = Commands(self.survey, agent.name if agent else USER, options)
        self._lead = _lead_of(project, now)
        self._reader = reader_for(project, now, agent.name, agent.tool) if agent else None

    def _read(self, reader: PlaceReader, deadline: float) -> dict[Place, Reading]:
        readings, unread = {}, 0
        for place in self.survey.places:
            reading = reader.saved_reading(place)
            if reading is None and (place.is_here or place.is_default or time.monotonic() < deadline):
                reading = reader.read(place)
            if reading is None:
                unread += 1
                continue
            readings[place] = reading
            where = "" if place.is_here else f"in {place.label}, "
            self.not_checked += [where + reason for reason in reading.not_checked]
        if unread:
            places = counted(unread, "branch or worktree", "branches or worktrees")
            self.not_checked.append(f"{places}, for lack of time (`rally-lint next` reads them)")
        return readings

    def _is_mine(self, need: Need) -> bool:
        if self._reader is None:
            return False
        if not need.waits_on and need.kind in _FOR_THE_LEAD:
            need = need._replace(waits_on=self._lead)
        return is_for(self._reader, need)

    def _addressee(self, need: Need) -> str:
        if need.waits_on:
            return need.waits_on
        return self._lead if need.kind in _FOR_THE_LEAD else "anyone"

    def blockers(self) -> Iterator[tuple[Item, bool]]:
        for event in self._now.escalations:
            advice = Advice(
                self._commands.coord("ack", str(event.revision)), help='Settle it, and add `--reason "..."`.'
            )
            if self._reader and self._reader.is_named_in(event.name) and self._reader.name != USER:
                help_text = f"It is yours. Once the user has decided, run `coord ack {event.revision} --by user`."
                advice = Advice(self._commands.coord("status"), help=help_text)
            need = Need("escalation", "everyone", event.name, event.reason, "", event.revision, written_at=event.ts)
            yield replace(item_of(need, id_of(need), advice), revision=event.revision), True
        # The channel may hold a verdict that no coord file here has.
        for blocker in self._now.verdicts:
            if not any(_is_about(one.need, blocker) for one in self.found.values()):
                yield self._verdict_with_no_file(blocker)

    def _verdict_with_no_file(self, blocker: OpenVerdict) -> tuple[Item, bool]:
        entry = blocker.entry
        subject = verdict_subject(entry.verdict, step_name(entry.step, blocker.part), entry.requested_action)
        need = Need("verdict", "everyone", entry.actor, subject, blocker.path, 0, step=entry.step, part=blocker.part)
        if not blocker.owners:
            return item_of(need, id_of(need), Advice(self._commands.coord("status"))), True
        owners = ", ".join(map(_name_for, blocker.owners.split()))
        need = need._replace(waits_on=owners, reply="RESOLVED" if entry.verdict == "VARIANCE" else "")
        return item_of(need, id_of(need), self._commands.for_verdict(need)), self._is_mine(need)

    def documents(self) -> Iterator[tuple[Item, bool]]:
        for item_id, found in self.found.items():
            need = found.need
            if need.kind == "answer" and any(self._marks.has(key, item_id) for key in agent_keys(need.waits_on)):
                continue
            if not self._is_lifted(found):
                yield self.item_for(found, item_id), self._is_mine(need)

    def _is_lifted(self, found: Found) -> bool:
        """For the worktrees `status` has the last word, since it weighs every copy of a run against the channel."""
        need = found.need
        if need.kind != "verdict" or need.reply == "PASS" or found.place.folder is None:
            return False
        return not any(_is_about(need, blocker) for blocker in self._now.verdicts)

    def item_for(self, found: Found, item_id: str) -> Item:
        need = found.need._replace(waits_on=self._addressee(found.need))
        return item_of(need, item_id, self._commands.for_document(found, item_id), found.place)

    def messages(self, channel: Channel, *, everyones: bool) -> Iterator[tuple[Item, bool]]:
        mine = self._now.unread.messages
        for message in mine:
            yield self._message_item(message), True
        if not everyones:
            return
        try:
            sent = channel.messages()
        except ChannelUnavailable as error:
            self.not_checked.append(str(error))
            return
        listed = {message.id for message in mine}
        for message, read_by in sent:
            if not read_by and message.id not in listed:
                yield self._message_item(message), False

    def _message_item(self, message: Message) -> Item:
        to = "everyone" if message.to == EVERYONE else message.to
        need = Need("message", to, message.sender, message.summary or message.text, "", 0, written_at=message.ts)
        need = need._replace(barred=message.sender)
        return item_of(need, key_of(message.id)[:ID_LENGTH], Advice(self._commands.coord("inbox")))

    def unpushed(self) -> tuple[str, ...]:
        if not self.survey.has_remote:
            return ()
        here = self.survey.here
        paths = set()
        for found in self.found.values():
            is_pushed = any(one.branch and not one.branch.is_local for one in found.holders)
            if (
                here in found.holders
                and found.need.path in here.own_paths
                and not (is_pushed or self._is_mine(found.need))
            ):
                paths.add(found.need.path)
        return tuple(sorted(paths))


def _name_for(key: str) -> str:
    host = host_named(key)
    return host.title if host else key


def _is_about(need: Need, blocker: OpenVerdict) -> bool:
    if need.kind != "verdict" or posixpath.basename(need.path) != posixpath.basename(blocker.file_name):
        return False
    if need.part != blocker.part and "," not in blocker.entry.step:
        return False
    return not need.step or need.step.casefold() in (step.strip().casefold() for step in blocker.entry.step.split(","))
