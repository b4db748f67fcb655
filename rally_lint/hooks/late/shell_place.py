"""Follows a shell's current folder, and works out the paths that are written in terms of it."""

import re

from rally_lint.hosts.event import Event
from rally_lint.ops.saved_layout import find_marked_root

MOVING = ("cd", "pushd", "popd")
# Longer ones are slow to follow and to expand, and macOS has none.
MAX_PATH = 1024
_KNOWN_START = r"(?:(?P<here>\$PWD|\$\{PWD\}|\$\(pwd\))|(?P<top>\$\(git rev-parse --show-toplevel\)))(?=/|$)"


class Place:
    """It never changes, so a subshell can begin with its parent's."""

    def __init__(self, event: Event, folder: str, previous: str = "", pushed: "Place | None" = None) -> None:
        self._event = event
        self.folder = folder
        # Where `cd -` leads. Where that is not known, it is a folder with nothing in it.
        self._previous = previous or "$OLDPWD"
        # Where `popd` leads.
        self._pushed = pushed

    def absolute(self, word: str) -> str:
        known = re.match(_KNOWN_START, word)
        start = known and (self.folder if known["here"] else find_marked_root(self.folder))
        if known and start:
            word = start + word[known.end() :]
        return self._event.absolute(word, self.folder)

    def after(self, program: str, arguments: list[str]) -> "Place":
        target = arguments[-1] if arguments else "~"
        pushed = self if program == "pushd" else self._pushed
        if program == "popd":
            target, pushed = (pushed.folder, pushed._pushed) if pushed else ("-", None)
        folder = self.absolute(self._previous if target == "-" else target)
        return Place(self._event, folder, self.folder, pushed) if len(folder) <= MAX_PATH else self
