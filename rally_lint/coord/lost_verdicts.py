"""Finds the blocks that a coord file has lost, and that a commit or the channel still has."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from rally_lint.channel import data
from rally_lint.channel.types import PostedVerdict
from rally_lint.coord.run_state import EntryId, Lift, LoggedVerdict, OpenEntry, RunCopy
from rally_lint.hosts.names import agent_key
from rally_lint.model.piece_ids import are_two_parts, key_of

# A channel may hold build-loop's words too.
_BLOCKING = {"BLOCKED": "BLOCKED", "PARTIAL / BLOCKED": "BLOCKED", "VARIANCE": "VARIANCE", "FAIL": "VARIANCE"}
_LIFTED_BY = {"BLOCKED": ("PASS", "OVERRIDE"), "VARIANCE": ("PASS", "OVERRIDE", "RESOLVED")}
_DAY = 24 * 60 * 60


def lost_since_commits(committed: Sequence[RunCopy], present: Sequence[RunCopy]) -> Iterator[tuple[str, OpenEntry]]:
    """Each with its run's path."""
    for old in committed:
        copies = copies_of(old, present)
        later_commits = [other for other in committed if other.path == old.path]
        for block in old.state.blocks:
            is_settled = any(block.key in other.state.settled_keys() for other in later_commits)
            if is_settled or any(_has(copy, EntryId.of(block.key)) for copy in copies):
                continue
            lifts = [lift for copy in copies for lift in copy.state.lifts if not _has(old, EntryId.of(lift.key))]
            lifts = [lift for lift in lifts if not are_two_parts(lift.part, block.part)]
            steps = [step for step in block.steps if not _any_lifts(lifts, step, block.logged.verdict, block.time)]
            if steps:
                logged = block.logged._replace(note="git has this verdict, and the file has lost it; restore the file")
                yield old.path, block._replace(steps=tuple(steps), logged=logged)


def copies_of(run: RunCopy, present: Sequence[RunCopy]) -> list[RunCopy]:
    """By its path or, if it has been moved, by its title."""
    copies = [copy for copy in present if copy.path == run.path]
    if copies or not run.state.title:
        return copies
    return [copy for copy in present if copy.state.title == run.state.title]


def is_block(posted: PostedVerdict) -> bool:
    return posted.word in _BLOCKING


def held_by_channel(verdicts: Sequence[PostedVerdict], present: Sequence[RunCopy]) -> Iterator[tuple[str, OpenEntry]]:
    """The posted blocks that nothing has lifted, each with its run's path. A file may show some of them as well."""
    by_step: dict[str, list[PostedVerdict]] = {}
    for posted in verdicts:
        by_step.setdefault(key_of(posted.step), []).append(posted)
    for posted in filter(is_block, verdicts):
        copies = _copies_for(posted, present)
        if not posted.run and not copies:
            continue
        block = _Posted(posted, copies)
        if block.is_open(by_step[block.step]):
            yield posted.run or copies[0].path, block.as_entry()


class _Posted:
    """A block in the channel, beside the copies of its run."""

    def __init__(self, posted: PostedVerdict, copies: list[RunCopy]) -> None:
        self.posted = posted
        self.step = key_of(posted.step)
        self.word = _BLOCKING[posted.word]
        self.id = EntryId.of(posted.entry or f"{_key_of_tool(posted.tool)}|{self.word}|{self.step}")
        self.holders = [copy for copy in copies if _has(copy, self.id)]
        self.has_file = bool(copies)
        lifts = (lift for copy in copies for lift in copy.state.lifts if not are_two_parts(lift.part, posted.part))
        self.lifts = [lift for lift in lifts if lift.step == self.step and not 0 < lift.time <= posted.after]
        # Its owners when it was posted, whatever the file says by now.
        self.owners = set(posted.owners.split())
        if not posted.run:
            pieces = (piece for copy in copies for piece in copy.state.unfinished_pieces)
            self.owners = {key for piece in pieces if key_of(piece.id) == self.step for key in piece.owner_keys}

    def is_open(self, on_its_step: Sequence[PostedVerdict]) -> bool:
        if any(map(self._is_lifted_by, on_its_step)):
            return False
        others_lifts = [lift for lift in self.lifts if lift.by not in self.owners or lift.verdict == "RESOLVED"]
        if not self.holders:
            return not _any_lifts(others_lifts, self.step, self.word, self.posted.ts)
        if len(others_lifts) < len(self.lifts):
            # The file has given the piece to another, so that its owner's own word would seem to count.
            return not _any_lifts(others_lifts, self.step, self.word, self.posted.ts // 60 * 60)
        return all(any(_is(block.key, self.id) for block in copy.state.blocks) for copy in self.holders)

    def _is_lifted_by(self, later: PostedVerdict) -> bool:
        if later.revision <= self.posted.revision or later.word not in _LIFTED_BY[self.word]:
            return False
        # A lift that was copied from a folder has a new revision, however old it is.
        if are_two_parts(later.part, self.posted.part) or (later.is_moved and later.ts < self.posted.ts):
            return False
        if later.run:
            # `coord verdict` refuses what would not count.
            return not self.posted.run or _is_same_run(later.run, self.posted.run)
        return later.word == "RESOLVED" or _key_of_tool(later.tool) not in self.owners

    def as_entry(self) -> OpenEntry:
        posted = self.posted
        note = "the channel has this verdict, and the file does not; `coord verdict` lifts it"
        if not self.has_file:
            note = "the channel has this verdict, and its file is gone; `coord verdict --coordination-file` lifts it"
        if self.holders:
            note = "the channel has this verdict, and no other agent has lifted it"
        stamp = data.iso(posted.ts)[:16].replace("T", " ") + " UTC"
        logged = LoggedVerdict(stamp, posted.tool, self.word, posted.step, self.word, posted.requested_action, note)
        return OpenEntry(str(self.id), (self.step,), posted.ts, logged, posted.part, posted.owners)


def is_shown_by(block: OpenEntry, shown: OpenEntry) -> bool:
    return _is(shown.key, EntryId.of(block.key))


def _copies_for(posted: PostedVerdict, present: Sequence[RunCopy]) -> list[RunCopy]:
    if not posted.run:
        return [copy for copy in present if _may_be_about(posted, copy)]
    copies = [copy for copy in present if _is_same_run(copy.path, posted.run)]
    if copies or not posted.entry:
        return copies
    # The file may have been renamed.
    return [copy for copy in present if _has(copy, EntryId.of(posted.entry))]


def _may_be_about(posted: PostedVerdict, copy: RunCopy) -> bool:
    """build-loop's verdicts name no run, so they go to a live one that had begun and has such a piece."""
    began = data.seconds(Path(copy.path).stem[-10:]) or 0
    has_piece = any(key_of(piece.id) == key_of(posted.step) for piece in copy.state.unfinished_pieces)
    return has_piece and not copy.is_archived and began - _DAY <= posted.ts


def _is_same_run(one: str, other: str) -> bool:
    """Either may be only a file's name."""
    return one == other or posixpath.basename(one) == other or posixpath.basename(other) == one


def _key_of_tool(tool: str) -> str:
    return agent_key(tool.partition(":")[0])


def _has(copy: RunCopy, wanted: EntryId) -> bool:
    return any(_is(key, wanted) for key in copy.state.log)


def _is(key: str, wanted: EntryId) -> bool:
    """A part that was not known, such as a step that was left out and has been filled in, may be anything."""
    if all(wanted):
        return key.startswith(f"{wanted}|") or key == str(wanted)
    return all(part in ("", found) for part, found in zip(wanted, EntryId.of(key), strict=True))


def _any_lifts(lifts: Sequence[Lift], step: str, word: str, since: float) -> bool:
    return any(lift.step == step and lift.verdict in _LIFTED_BY[word] and lift.time >= since for lift in lifts)
