"""Who may write which paths, and where two writers meet."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rally_lint.hosts.names import agent_key, agent_keys
from rally_lint.model.dependencies import sequenced_groups
from rally_lint.model.messages import Message
from rally_lint.model.run import Run
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.node import Node
from rally_lint.text import globs, limits, spelling
from rally_lint.text.patterns import lazy

_TITLE_FOLLOWS = lazy(r"[:—–(]|\s-\s")


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Writer:
    """Writers with one `key` are one agent."""

    name: str
    key: str
    patterns: list[Node]
    document: Document


class Overlap(NamedTuple):
    earlier: Writer
    earlier_pattern: Node
    later: Writer
    later_pattern: Node
    path: str


# Whether one of two writers waits for the other, so that they cannot clash.
TakeTurns = Callable[[Writer, Writer], bool]


def overlaps(parsed: ParsedFile, runs: list[Run]) -> Iterator[Overlap]:
    """At most one for each pattern: its first clash with an earlier writer."""
    budget = limits.Budget(limits.MAX_OWNERSHIP_STEPS, "compare its ownership patterns")
    seen = set()
    for writers, in_sequence in _groups_of_writers(parsed, runs):
        for index, later in enumerate(writers):
            budget.spend(index)
            others = [one for one in writers[:index] if one.key != later.key and not in_sequence(one, later)]
            for pattern in later.patterns:
                overlap = next(_clashes(later, pattern, others, budget), None)
                if overlap is None:
                    continue
                pair_and_path = (frozenset((overlap.earlier.key, later.key)), overlap.path)
                if pair_and_path not in seen:
                    seen.add(pair_and_path)
                    yield overlap


def _clashes(later: Writer, pattern: Node, others: list[Writer], budget: limits.Budget) -> Iterator[Overlap]:
    if not others:
        return
    mine = _compiled(pattern, budget)
    for other in others:
        for theirs in other.patterns:
            their_glob = _compiled(theirs, budget)
            path = their_glob.shared_path(mine, budget) or their_glob.path_under(mine, budget)
            if path:
                yield Overlap(other, theirs, later, pattern, path)


def _compiled(pattern: Node, budget: limits.Budget) -> globs.Glob:
    budget.spend(1 + len(pattern.text) // 64 + pattern.text.count(",") * len(pattern.text) // 4)
    return globs.compiled(pattern.text)


def _never(_one: Writer, _other: Writer) -> bool:
    return False


def _among(pairs: set[tuple[int, int]]) -> TakeTurns:
    return lambda one, other: (int(one.key), int(other.key)) in pairs


def _writer(name: str, patterns: Node | None, document: Document, key: str = "") -> Writer:
    listed = patterns.items if patterns else []
    known = [pattern for pattern in listed if not pattern.is_unknown]
    if not key:
        key = agent_key(" ".join(spelling.agent_names(name)))
    return Writer(name, key, known, document)


def task_writers(parsed: ParsedFile) -> list[Writer]:
    writers = []
    for start in parsed.of_kind("task-start"):
        recipient = Message(start.message).recipient if start.message else start.root.known("To")
        ownership = start.root.get("File Ownership")
        if recipient and ownership and not start.is_instruction:
            writers.append(_writer(recipient.text, ownership.get("exclusive_write"), start))
    return writers


def map_writers(document: Document) -> list[Writer]:
    return [_writer(name, lists.get("exclusive_write"), document) for name, lists in document.root.fields.items()]


def piece_writers(run: Run) -> list[Writer]:
    return [
        _writer(
            f"{piece.id} ({piece.owner})" if piece.owner else piece.id,
            piece.packet.get("Owns"),
            run.document,
            key="+".join(sorted(agent_keys(piece.owner))) or f"piece {piece.id}",
        )
        for piece in run.pieces
        if piece.packet and not piece.is_marked_passed
    ]


def _groups_of_writers(parsed: ParsedFile, runs: list[Run]) -> Iterator[tuple[list[Writer], TakeTurns]]:
    """Each set of writers that work at the same time."""
    tasks = task_writers(parsed)
    yield tasks, _never
    maps = parsed.of_kind("ownership-map")
    for document in maps:
        mapped = map_writers(document)
        # With several maps, it is unclear which of them a task belongs to.
        if len(maps) == 1:
            keys = {writer.key for writer in mapped}
            mapped += [task for task in tasks if task.key in keys]
        yield mapped, _never
    for document in parsed.of_kind("agent-handoff"):
        if groups := document.root.entries("Parallel Groups"):
            names = [_TITLE_FOLLOWS.split(group.text, maxsplit=1)[0].strip(" *_`") or group.text for group in groups]
            writers = [_writer(names[at], group.get("Files"), document, str(at)) for at, group in enumerate(groups)]
            yield writers, _among(sequenced_groups(document.root, groups, names))
    for run in runs:
        yield sorted(piece_writers(run), key=lambda writer: [pattern.span for pattern in writer.patterns[:1]]), _never
