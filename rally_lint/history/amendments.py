"""The memory entries that permit an exception: `Amends` names a file that may change, `Redacts` an entry or topic."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import ProtectedText
from rally_lint.parse.node import Node
from rally_lint.parse.path_lists import claims_in
from rally_lint.text import spelling
from rally_lint.text.secrets import masked
from rally_lint.text.source import Span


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

    def redacts(self, path: str, loss: Loss) -> bool:
        """Whether it names the lost entry or a topic above it. A remark in brackets may follow the name."""
        if self.verb != "Redacts" or not path.startswith(self.project):
            return False
        without_remark = re.sub(r"\s*\([^()]*\)\W*$", "", self.target[:1000])
        named = [spelling.words(masked(self.target)), spelling.words(masked(without_remark))]
        return any(spelling.words(masked(title)) in named for title in (loss.title, *loss.topics) if title)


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
        for verb in ("Amends", "Redacts"):
            for field in entry.every(verb):
                for target in _targets(field):
                    yield Amendment(
                        memory.source.path, block.title, block.key, verb, target, field.span, memory.package
                    )


def _targets(field: Node) -> list[str]:
    """A value of several lines may be one wrapped name or a list, so both the whole and each line count."""
    if field.is_unknown:
        return []
    whole = " ".join(field.text.split())
    return list(dict.fromkeys([whole, *field.text.split("\n")]))
