"""The memory entries that permit an exception."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rally_lint import layout
from rally_lint.history.loss import Loss
from rally_lint.history.protected_text import ProtectedText
from rally_lint.parse.path_lists import claims_in
from rally_lint.text import spelling
from rally_lint.text.source import Span


class Amendment(NamedTuple):
    """An `Amends` or `Redacts` field of the entry headed `entry`, in the memory at `path`."""

    path: str
    entry: str
    verb: str
    target: str
    span: Span

    @property
    def project(self) -> str:
        return layout.project_folder(self.path)

    def amends(self, path: str) -> bool:
        named = (
            [name.removeprefix("./").casefold() for name, *_ in claims_in(self.target)] if self.verb == "Amends" else []
        )
        bases = (self.project, self.path.rpartition("/")[0] + "/", "")
        # From a package's memory, `.ai/SYSTEM.md` is that package's file and not the root's.
        return path.startswith(self.project) and any(
            path.casefold() == base.casefold() + name for name in named for base in bases
        )

    def redacts(self, path: str, loss: Loss) -> bool:
        if self.verb != "Redacts" or not path.startswith(self.project):
            return False
        named = [spelling.words(text) for text in (self.target, re.sub(r"\s*\([^()]*\)\W*$", "", self.target[:1000]))]
        return any(title and spelling.words(title) in named for title in (loss.title, *loss.topics))


def amendments_in(protected_text: ProtectedText) -> Iterator[tuple[str, Amendment]]:
    """Each record, with the key of its entry. One in a mutable region could vanish again, so it is no record."""
    for block in protected_text.blocks:
        entry = (
            protected_text.entries.get(block.heading.line.start)
            if block.heading and not block.heading.mutable
            else None
        )
        for verb in ("Amends", "Redacts"):
            for node in entry.every(verb) if entry else []:
                for target in (
                    [] if node.is_unknown else dict.fromkeys([" ".join(node.text.split()), *node.text.split("\n")])
                ):
                    yield block.key, Amendment(protected_text.source.path, block.title, verb, target, node.span)
