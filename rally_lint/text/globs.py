"""The protocol's globs: matching a path, and finding a path that two globs share.

`*` stays within a folder and `**` does not. A pattern that ends in `/`, or whose last part has no dot or wildcard,
also covers all beneath it. No glob library can intersect two patterns, so both jobs run on one small automaton.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Collection, Iterable
from functools import lru_cache

from rally_lint.text import glob_syntax
from rally_lint.text.glob_syntax import ANY, NOT_SLASH, SLASH, CharacterSet
from rally_lint.text.limits import MAX_OWNERSHIP_STEPS, Budget

# The automaton's states are numbers. A path matches if it leads from the first of these to the second.
_START = 0
_ACCEPT = 1
# Where two globs allow almost any character, an example path takes the first of these that both allow.
_EXAMPLE_CHARACTERS = "xyz_0~"


def composed(path: str) -> str:
    """The path with each accent joined to its letter, since macOS stores them apart."""
    return path if path.isascii() else unicodedata.normalize("NFC", path)


class Glob:
    """A pattern relative to the repository's root."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        text = glob_syntax.normalised(composed(pattern))
        alternatives = list(glob_syntax.alternatives(text))
        # Every matching path starts and ends with these, which rules most paths out cheaply.
        self.prefix = _fixed_prefix(text)
        self.suffix = _fixed_suffix(text, alternatives)
        # For each state: the moves that read a character, and the moves that read nothing.
        self._steps: list[list[tuple[CharacterSet, int]]] = [[], []]
        self._skips: list[list[int]] = [[], []]
        for alternative in alternatives:
            for form in glob_syntax.with_contents(alternative):
                self._add_form(form)

    def _new_state(self) -> int:
        self._steps.append([])
        self._skips.append([])
        return len(self._steps) - 1

    def _add_form(self, form: str) -> None:
        here = self._new_state()
        self._skips[_START].append(here)
        for token in glob_syntax.tokens(form):
            here = self._add_token(here, token)
        self._skips[here].append(_ACCEPT)

    def _add_token(self, here: int, token: str) -> int:
        """Returns the state after the token."""
        after = self._new_state()
        if not token.startswith("*"):
            self._steps[here].append((glob_syntax.characters_of(token), after))
            return after
        self._skips[here].append(after)
        if token.endswith("/"):
            # `**/` is any number of whole folders.
            inside = self._new_state()
            self._steps[here].append((ANY, inside))
            self._steps[inside] += [(ANY, inside), (SLASH, after)]
        elif token == "*":
            self._steps[here].append((NOT_SLASH, here))
        else:
            self._steps[here].append((ANY, here))
        return after

    def _with_skips(self, states: list[int]) -> set[int]:
        """These states, and all that they lead to without reading a character. It empties `states`."""
        reached = set()
        while states:
            state = states.pop()
            if state not in reached:
                reached.add(state)
                states += self._skips[state]
        return reached

    def matches(self, path: str) -> bool:
        path = composed(path)
        if not (path.startswith(self.prefix) and path.endswith(self.suffix)):
            return False
        states = self._with_skips([_START])
        for character in path:
            next_states = []
            for state in states:
                for allowed, target in self._steps[state]:
                    if allowed.has(character):
                        next_states.append(target)
            if not next_states:
                return False
            states = self._with_skips(next_states)
        return _ACCEPT in states

    def shared_path(self, other: "Glob", budget: Budget | None = None) -> str | None:
        """The shortest path that both match, whether or not it exists. It walks the two automata side by side."""
        if budget is None:
            budget = Budget(MAX_OWNERSHIP_STEPS, "compare its ownership patterns")
        budget.spend()
        if not (self.prefix.startswith(other.prefix) or other.prefix.startswith(self.prefix)):
            return None
        if not (self.suffix.endswith(other.suffix) or other.suffix.endswith(self.suffix)):
            return None
        waiting = deque([(_START, _START, "")])
        seen = set()
        while waiting:
            mine, theirs, path = waiting.popleft()
            # A real path neither ends nor has a slash, except after a name.
            ends_in_name = path != "" and path[-1] != "/"
            if (mine, theirs, ends_in_name) in seen:
                continue
            seen.add((mine, theirs, ends_in_name))
            budget.spend(2)
            if mine == theirs == _ACCEPT and ends_in_name:
                return self._readable(other, path)
            # Skips go to the front because they add nothing, so shorter paths are always tried first.
            waiting.extendleft((target, theirs, path) for target in self._skips[mine])
            waiting.extendleft((mine, target, path) for target in other._skips[theirs])
            for my_set, my_next in self._steps[mine]:
                for their_set, their_next in other._steps[theirs]:
                    shared = _shared_characters(my_set, their_set, slash_allowed=ends_in_name)
                    waiting.extend((my_next, their_next, path + character) for character in shared)
        return None

    def path_under(self, other: "Glob", budget: Budget | None = None) -> str | None:
        """A path that both mean, where one shows that the other is a folder, as `lib/v1.2/a.py` does `lib/v1.2`."""
        for folder, inner in ((self, other), (other, self)):
            if folder.prefix == folder.pattern and f"{inner.prefix}/".startswith(f"{folder.prefix}/"):
                return compiled(f"{folder.pattern}/").shared_path(inner, budget)
        return None

    def _readable(self, other: "Glob", path: str) -> str:
        """Prefer `src/x.py` to `src/.py`."""
        named = re.sub(r"(?<![^/])\.(?=[^/]*$)", "x.", path)
        return named if self.matches(named) and other.matches(named) else path


def _fixed_prefix(pattern: str) -> str:
    before_wildcard = re.split(r"[*?\[{]", pattern[: glob_syntax.MAX_LENGTH], maxsplit=1)[0]
    return before_wildcard.rstrip("/")


def _fixed_suffix(pattern: str, alternatives: list[str]) -> str:
    last_part = re.split(r"[}/]", pattern)[-1]
    if "." not in last_part:
        # It may name a folder, under which a path can end in any way.
        return ""
    suffix = re.split(r"[*?\]]", last_part)[-1]
    return suffix if all(alternative.endswith(suffix) for alternative in alternatives) else ""


def _shared_characters(one: CharacterSet, other: CharacterSet, *, slash_allowed: bool) -> list[str]:
    """One ordinary character that both sets hold, and the slash if both hold that."""
    candidates: Iterable[str] = _EXAMPLE_CHARACTERS
    if not one.negated:
        candidates = sorted(one.members)
    elif not other.negated:
        candidates = sorted(other.members)
    shared = []
    for character in candidates:
        if character != "/" and one.has(character) and other.has(character):
            shared.append(character)
            break
    if slash_allowed and one.has("/") and other.has("/"):
        shared.append("/")
    return shared


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> Glob:
    return Glob(pattern)


def matches_any(patterns: Collection[str], path: str) -> bool:
    # Most settings are empty, and the first test spares them the cost of a generator.
    return bool(patterns) and any(compiled(pattern).matches(path) for pattern in patterns)
