"""All that the change's threads say: who claims each file, and which reviews follow."""

from collections.abc import Sequence
from functools import cached_property

from rally_lint.model.threads import Turn
from rally_lint.review.change import Change
from rally_lint.review.claims import PathIndex
from rally_lint.review.copies import Copies
from rally_lint.review.records import Record
from rally_lint.review.thread import Thread, touched_threads
from rally_lint.review.timeline import Timeline


class Reviews:
    def __init__(self, change: Change, checked: Sequence[Sequence[Turn]], about_to_touch: str = "") -> None:
        """`checked` are the threads that `check` found. `about_to_touch` is a file of one that is being added to."""
        self.change = change
        self.timeline = Timeline(change.project, change.history, change.graph)
        self.copies = Copies(change, self.timeline, checked)
        self.claimable = PathIndex([*change.to_review, *self.former_names.values()])
        paths = self.timeline.paths | {about_to_touch}
        touched = [turns for turns in checked if any(turn.path in paths for turn in turns)]
        self.threads = list(touched_threads(self.timeline, touched, self.claimable, change.project.layout))
        self.thread_of = {record: thread for thread in self.threads for record in (*thread.records, *thread.removed)}

    @cached_property
    def former_names(self) -> dict[str, str]:
        """For a changed file that the base has renamed since it was handed off, the name that it had then."""
        history, keys = self.change.history, PathIndex(self.change.to_review).by_key
        digests = (record.digest for record in self.timeline.records if record.step is not None and record.digest)
        bases = {digest.base for digest in digests if not digest.patches.keys() <= keys.keys()}
        found: dict[str, str] = {}
        for base in sorted(bases):
            if not history.base.commit.startswith(base) and history.git.commit(base):
                found |= history.git.renames(base, history.base.commit)
        return {path: old for path, old in found.items() if path in history.changed and old not in history.changed}

    def names_of(self, path: str) -> list[str]:
        return [path, self.former_names[path]] if path in self.former_names else [path]

    def present_name(self, name: str) -> str:
        return next((path for path, former in self.former_names.items() if former == name), name)

    @cached_property
    def _by_place(self) -> dict[tuple[str, int], Record]:
        return {
            (record.turn.path, record.turn.span.start): record for thread in self.threads for record in thread.records
        }

    def record_of(self, turn: Turn) -> Record | None:
        """None if the change does not touch its thread."""
        return self._by_place.get((turn.path, turn.span.start))

    @cached_property
    def _claiming(self) -> dict[str, list[Thread]]:
        found: dict[str, list[Thread]] = {}
        for thread in self.threads:
            for path in thread.claims:
                found.setdefault(path, []).append(thread)
        return found

    def threads_claiming(self, path: str) -> list[Thread]:
        return self._claiming.get(path, [])

    def is_surely_before(self, one: Record, other: Record) -> bool:
        """By the commits or, within one commit, by their thread. Neither tells across threads in one commit."""
        if one.step is None or other.step is None:
            return other.step is not None
        if one.step != other.step:
            return self.change.graph.includes(other.step, one.step) and one.step < other.step
        return self.thread_of[one].is_before(one, other)
