"""A thread that the change touches, with the changed files that its handoffs claim."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rally_lint.conventions.layout import Layout
from rally_lint.model.threads import ThreadFile, Turn, grouped, in_order
from rally_lint.parse.node import Claim
from rally_lint.parse.path_lists import claims_in
from rally_lint.review.claims import PathIndex, covered
from rally_lint.review.records import Record
from rally_lint.review.timeline import Timeline
from rally_lint.text.patterns import lazy

# A remark by which a list item says that its path is not in the handoff.
_DISCLAIMER = lazy(
    r"(?i)[^\w\n]*(?:(?:is|was|are|were) )?(?:not (?:part of|in this|included|touched|changed|modified|for review)"
    r"|(?:unchanged|untouched|out of scope|no changes?)[^\w\n]*(?:\n|$))"
)


class Claiming(NamedTuple):
    """A handoff's claim of one file."""

    handoff: Record
    # The step that made the claim. None if the base has it.
    step: int | None


class Thread:
    def __init__(self, records: list[Record], removed: list[Record], paths: PathIndex, layout: Layout) -> None:
        """`paths` are those that can be claimed."""
        self.records = records
        # What the change's commits added to the thread and took out again.
        self.removed = removed
        self.position = {record: index for index, record in enumerate(records)}
        self._paths = paths
        self._layout = layout

    @cached_property
    def new_reviews(self) -> list[Record]:
        reviews = (record for record in (*self.removed, *self.records) if record.turn.kind == "review")
        return [record for record in reviews if record.step is not None]

    @cached_property
    def approvals(self) -> list[Record]:
        return [record for record in self.records if record.turn.is_approval]

    @cached_property
    def rejections(self) -> list[Record]:
        return [record for record in self.new_reviews if record.turn.is_rejection]

    @cached_property
    def handoffs(self) -> list[Record]:
        return [record for record in (*self.removed, *self.records) if record.turn.kind == "handoff"]

    @cached_property
    def has_new_handoff(self) -> bool:
        return any(map(_is_new, self.handoffs))

    @cached_property
    def claims(self) -> dict[str, list[Claiming]]:
        """For each file, the claims that are new since the base, in order. With none, the last handoff's stand in."""
        found: dict[str, list[Claiming]] = {}
        has_news = self.has_new_handoff
        handoffs = self.handoffs if has_news else self.handoffs[-1:]
        for handoff in handoffs:
            for path, step in self._claimed_by(handoff).items():
                earlier = found.get(path, [])
                if (step is not None or not has_news) and not _repeats(handoff, earlier, path):
                    found.setdefault(path, []).append(Claiming(handoff, step))
        return found

    def _claimed_by(self, handoff: Record) -> dict[str, int | None]:
        turn, found = handoff.turn, dict[str, int | None]()
        for claim in turn.claims:
            for path in claimed_paths(turn, claim, self._paths, self._layout):
                found.setdefault(path, handoff.claimed_in.get(claim.path, handoff.step))
        if handoff.digest:
            # Some names cannot be told from prose, or from a package's file. The digest says that they were meant.
            for key in handoff.digest.patches:
                meant = self._paths.by_key.get(key)
                if meant and meant not in found and as_listed(meant) in turn.text:
                    found[meant] = handoff.step
        return found

    def is_before(self, one: Record, other: Record) -> bool:
        """By their places in the thread, if both have one."""
        return one in self.position and other in self.position and self.position[one] < self.position[other]


def as_listed(path: str) -> str:
    """How `new handoff` writes a path. One that would be misread is quoted, and then only the digest claims it."""
    plain = f"`{path}`"
    if "`" not in path and path == " ".join(path.split()) and all(found[0] == path for found in claims_in(plain)):
        return plain
    escaped = json.dumps(path).replace(" ", "\\u0020").replace("`", "\\u0060")
    return f"`{escaped}`"


def claimed_paths(turn: Turn, claim: Claim, paths: PathIndex, layout: Layout) -> set[str]:
    """A plain word may be the start of a sentence, so it claims a file of that name, and never a whole folder."""
    start, end = claim.span.start - turn.span.start, claim.span.end - turn.span.start
    if start > 0 and _DISCLAIMER.match(turn.text, end):
        return set()
    is_marked = start > 0 and turn.text[start - 1 : start] in ("`", "[")
    is_a_word = not (claim.certain or is_marked or "/" in claim.path)
    return covered(claim.path, turn.path, paths, layout, one_file=is_a_word)


def _is_new(handoff: Record) -> bool:
    return handoff.step is not None or any(step is not None for step in handoff.claimed_in.values())


def _repeats(handoff: Record, earlier: list[Claiming], path: str) -> bool:
    """Listing another agent's change again, just as it was, does not make it one's own."""
    if not earlier or not earlier[-1].handoff.is_present or handoff.turn.is_by_author_of(earlier[-1].handoff.turn):
        return False
    mine, theirs = handoff.recorded_patch(path), earlier[-1].handoff.recorded_patch(path)
    return mine is not None and theirs is not None and mine.ends == theirs.ends


def touched_threads(
    timeline: Timeline, checked: Iterable[Sequence[Turn]], paths: PathIndex, layout: Layout
) -> Iterator[Thread]:
    """`checked` are the threads that `check` found among them. They have the files that the change left alone."""
    files: dict[str, ThreadFile] = {}
    records: dict[tuple[str, int], Record] = {}
    for path in sorted(timeline.paths):
        present = timeline.present(path)
        files[path] = ThreadFile(path, frozenset(timeline.links[path]), tuple(record.turn for record in present))
        records |= {(path, record.turn.stated_at): record for record in present}
    for number, turns in enumerate(checked):
        _add_checked(files, turns, f"checked:{number}", timeline.paths)
    removed: dict[str, list[Record]] = {}
    for record in timeline.records:
        if not record.is_present and record.step is not None:
            removed.setdefault(record.turn.path, []).append(record)
    for group in grouped(files.values()):
        turns = in_order([file for file in group if file.turns])
        present = [records.get((turn.path, turn.stated_at)) or Record(turn, None, is_present=True) for turn in turns]
        gone = [record for file in group for record in removed.get(file.path, [])]
        if present or gone:
            yield Thread(present, gone, paths, layout)


def _add_checked(files: dict[str, ThreadFile], turns: Sequence[Turn], link: str, touched: set[str]) -> None:
    by_path: dict[str, list[Turn]] = {}
    for turn in turns:
        if turn.kind != "task":
            by_path.setdefault(turn.path, []).append(turn)
    for path, own in by_path.items():
        file = files[path] if path in touched else ThreadFile(path, frozenset(), tuple(own))
        files[path] = file._replace(links=file.links | {link})
