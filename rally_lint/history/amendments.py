"""The memory entries that permit an exception: `Amends` names a file that may change, `Redacts` an entry or topic."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import ProtectedText
from rally_lint.parse.node import Node
from rally_lint.parse.path_lists import claims_in
from rally_lint.text import spelling
from rally_lint.text.secrets import masked
from rally_lint.text.source import Span


class Extent(Enum):
    """What a redaction took out. `memory redact` says so in its record's `Decision`, with these words."""

    ENTRY = "An entry is removed from the memory"
    TOPIC = "A topic is removed from the memory"
    PART = "Part of an entry is removed from the memory"
    UNKNOWN = ""


_EXTENTS = {extent.value: extent for extent in Extent}


class Amendment(NamedTuple):
    """An `Amends` or `Redacts` field of the entry headed `entry`, in the memory at `path`."""

    path: str
    entry: str
    entry_key: str
    verb: str
    target: str
    span: Span
    # In a monorepo, the folder of the memory's own package.
    project: str
    extent: Extent = Extent.UNKNOWN

    @property
    def identity(self) -> tuple[str, str, str]:
        """It stays the same when the entry moves, also into another file."""
        return self.entry_key, self.verb, self.target

    def amends(self, path: str) -> bool:
        # A package's memory speaks for that package's files, and not for the root's.
        if self.verb != "Amends" or not path.startswith(self.project):
            return False
        names = [name.removeprefix("./").casefold() for name, *_ in claims_in(self.target)]
        memory_folder = self.path.rpartition("/")[0] + "/"
        # A name may start from the project, from the memory's folder or from the root.
        folders = (self.project, memory_folder, "")
        return any(path.casefold() == folder.casefold() + name for name in names for folder in folders)

    def is_in(self, memories: str) -> bool:
        """Whether its entry is in that text of one or more memories."""
        start = self.entry[:10]
        return any(_name(line) == _name(self.entry) for line in memories.split("\n") if start in line)


def _name(title: str) -> str:
    return " ".join(spelling.words(masked(title)))


class RedactionIndex:
    """The `Redacts` fields among some amendments, by what they name. A remark in brackets may follow a name."""

    def __init__(self, amendments: Iterable[Amendment]) -> None:
        self._by_name: dict[str, list[Amendment]] = {}
        for amendment in amendments:
            if amendment.verb != "Redacts":
                continue
            # A number in brackets is no remark: it tells two entries of one title apart.
            without_remark = re.sub(r"\s*\((?!\d+\))[^()]*\)\W*$", "", amendment.target[:1000])
            for name in {_name(amendment.target), _name(without_remark)}:
                self._by_name.setdefault(name, []).append(amendment)

    def __bool__(self) -> bool:
        return bool(self._by_name)

    def naming(self, path: str, title: str) -> list[Amendment]:
        """Those that name an entry or topic of the file at `path`."""
        if not title or not self._by_name:
            return []
        return [amendment for amendment in self._by_name.get(_name(title), ()) if path.startswith(amendment.project)]

    def permitting(self, path: str, loss: Loss) -> list[Amendment]:
        """Those that name the lost entry or a topic above it."""
        return [amendment for title in (loss.title, *loss.topics) for amendment in self.naming(path, title)]


def may_have_amendments(text: str) -> bool:
    """A quick test, which saves parsing most memories."""
    lowered = text.lower()
    return "amends" in lowered or "redacts" in lowered


def amendments_in(memory: ProtectedText) -> Iterator[Amendment]:
    """An entry in a mutable region could vanish again, so it permits nothing."""
    for block in memory.blocks:
        entry = memory.node_of(block)
        if entry is None or block.is_mutable:
            continue
        extent = _EXTENTS.get(" ".join(entry.string("Decision").split()), Extent.UNKNOWN)
        for verb in ("Amends", "Redacts"):
            for field in entry.every(verb):
                for target in _targets(field):
                    yield Amendment(
                        memory.source.path, block.title, block.key, verb, target, field.span, memory.package, extent
                    )


def _targets(field: Node) -> list[str]:
    """A value of several lines may be one wrapped name or a list, so both the whole and each line count."""
    if field.is_unknown:
        return []
    whole = " ".join(field.text.split())
    return list(dict.fromkeys([whole, *field.text.split("\n")]))
