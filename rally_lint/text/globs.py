"""The protocol's globs: matching a path, and finding a path that two globs share.

`*` stays within a folder and `**` does not. A pattern that ends in `/`, or whose last part has no dot or wildcard,
also covers all beneath it. No glob library can intersect two patterns, so both jobs run on one small automaton.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rally_lint.text.limits import MAX_OWNERSHIP_STEPS, Budget
from rally_lint.text.patterns import lazy

_MAX_ALTERNATIVES = 256
_MAX_RANGE = 256
_MAX_LENGTH = 1024
_MAX_EXPANSION = 50_000
_BRACES = lazy(r"\{([^{},]*+,[^{}]*+)\}")
# `app/[id]/page.tsx` names a real folder in several web frameworks; it is no character class.
_ROUTE = r"(?<![^/])\[{1,2}(?:\.\.\.)?[A-Za-z_]\w+\]{1,2}(?=/|$|\.(?:[jt]sx?|vue|svelte|astro)$)"
_TOKEN = lazy(rf"(?P<route>{_ROUTE})|(?<![^/])\*\*+/|\*+|\[[!^]?[^\]/]{{1,64}}\]|.", re.DOTALL)


class _Characters(NamedTuple):
    members: frozenset[str]
    negated: bool = False

    def has(self, character: str) -> bool:
        return (character in self.members) != self.negated


_ANY = _Characters(frozenset(), negated=True)
_NOT_SLASH = _Characters(frozenset("/"), negated=True)
_SLASH = _Characters(frozenset("/"))


def composed(path: str) -> str:
    """macOS stores accents apart from their letters."""
    return path if path.isascii() else unicodedata.normalize("NFC", path)


class Glob:
    """A pattern relative to the repository's root."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        text = re.sub(r"^(?:\./|/)+", "", composed(pattern).replace("\\", "/"))
        text = "**" if text in ("", ".") else re.sub(r"/{2,}", "/", text)
        alternatives = list(_alternatives(text))
        self.prefix = re.split(r"[*?\[{]", text[:_MAX_LENGTH], maxsplit=1)[0].rstrip("/")
        suffix = re.split(r"[*?\]}/]", text)[-1] if "." in re.split(r"[}/]", text)[-1] else ""
        self.suffix = suffix if all(one.endswith(suffix) for one in alternatives) else ""
        # State 0 starts and state 1 accepts.
        self._steps: list[list[tuple[_Characters, int]]] = [[], []]
        self._skips: list[list[int]] = [[], []]
        for alternative in alternatives:
            for form in _with_contents(alternative):
                self._add(form)

    def _state(self) -> int:
        self._steps.append([])
        self._skips.append([])
        return len(self._steps) - 1

    def _add(self, form: str) -> None:
        here = self._state()
        self._skips[0].append(here)
        for found in _TOKEN.finditer(form):
            for token in found[0] if found["route"] else [found[0]]:
                here = self._extend(here, token)
        self._skips[here].append(1)

    def _extend(self, here: int, token: str) -> int:
        after = self._state()
        if not token.startswith("*"):
            self._steps[here].append((_characters(token), after))
            return after
        self._skips[here].append(after)
        if token.endswith("/"):
            inside = self._state()
            self._steps[here].append((_ANY, inside))
            self._steps[inside] += [(_ANY, inside), (_SLASH, after)]
        else:
            self._steps[here].append((_NOT_SLASH if token == "*" else _ANY, here))
        return after

    def _reach(self, states: Iterable[int]) -> set[int]:
        reached, waiting = set(), list(states)
        while waiting:
            if (state := waiting.pop()) not in reached:
                reached.add(state)
                waiting += self._skips[state]
        return reached

    def matches(self, path: str) -> bool:
        path = composed(path)
        if not (path.startswith(self.prefix) and path.endswith(self.suffix)):
            return False
        states = self._reach([0])
        for character in path:
            states = self._reach(to for state in states for allowed, to in self._steps[state] if allowed.has(character))
            if not states:
                return False
        return 1 in states

    def shared_path(self, other: "Glob", budget: Budget | None = None) -> str | None:
        """The shortest path that both match, whether or not it exists."""
        budget = budget or Budget(MAX_OWNERSHIP_STEPS, "compare its ownership patterns")
        budget.spend()
        if not (self.prefix.startswith(other.prefix) or other.prefix.startswith(self.prefix)):
            return None
        if not (self.suffix.endswith(other.suffix) or other.suffix.endswith(self.suffix)):
            return None
        waiting = deque([(0, 0, "")])
        seen = set()
        while waiting:
            mine, theirs, path = waiting.popleft()
            in_name = bool(path) and path[-1] != "/"
            if (mine, theirs, in_name) in seen:
                continue
            seen.add((mine, theirs, in_name))
            budget.spend(2)
            if mine == theirs == 1 and in_name:
                return self._readable(other, path)
            waiting.extendleft((to, theirs, path) for to in self._skips[mine])
            waiting.extendleft((mine, to, path) for to in other._skips[theirs])
            for my_set, my_next in self._steps[mine]:
                for their_set, their_next in other._steps[theirs]:
                    shared = _shared(my_set, their_set, in_name)
                    waiting.extend((my_next, their_next, path + character) for character in shared)
        return None

    def _readable(self, other: "Glob", path: str) -> str:
        """Prefer `src/x.py` to `src/.py`."""
        named = re.sub(r"(?<![^/])\.(?=[^/]*$)", "x.", path)
        return named if self.matches(named) and other.matches(named) else path


def _alternatives(text: str) -> Iterator[str]:
    """Past a cap, a wider pattern errs towards reporting an overlap."""
    waiting, made, size = [text], 1, 0
    while waiting:
        text = waiting.pop()
        found = _BRACES.search(text)
        if not found:
            yield text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH] + "**"
            continue
        options = found[1].split(",")
        made, size = made + len(options), size + len(options) * (len(text) - len(found[0]))
        if size > _MAX_EXPANSION:
            yield text[: min(text.index("{"), _MAX_LENGTH)] + "**"
            continue
        for option in options if made <= _MAX_ALTERNATIVES else ["**"]:
            waiting.append(text[: found.start()] + option.strip() + text[found.end() :])


def _with_contents(pattern: str) -> list[str]:
    last = re.sub(_ROUTE, "x", pattern.rpartition("/")[2])
    if pattern.endswith("/"):
        return [pattern + "**"]
    return [pattern] if re.search(r"[.*?\[]", last) else [pattern, pattern + "/**"]


def _characters(token: str) -> _Characters:
    if token == "?":
        return _NOT_SLASH
    if len(token) == 1:
        return _Characters(frozenset(token))
    negated = token[1] in "!^" and len(token) > 3
    members: set[str] = set()
    for first, last in re.findall(r"(.)(?:-(.))?", token[1 + negated : -1], re.DOTALL):
        members.update(map(chr, range(ord(first), min(ord(last or first), ord(first) + _MAX_RANGE) + 1)))
    return _Characters(frozenset(members | {"/"} if negated else members - {"/"}), negated)


def _shared(one: _Characters, other: _Characters, slash_allowed: bool) -> list[str]:
    """One ordinary character that both sets hold, and the slash if both hold that."""
    if one.negated and other.negated:
        pool: Iterable[str] = "xyz_0~"
    else:
        pool = sorted(other.members if one.negated else one.members)
    shared = [character for character in pool if character != "/" and one.has(character) and other.has(character)][:1]
    return [*shared, "/"] if slash_allowed and one.has("/") and other.has("/") else shared


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> Glob:
    return Glob(pattern)


def matches_any(patterns: Collection[str], path: str) -> bool:
    return bool(patterns) and any(compiled(pattern).matches(path) for pattern in patterns)
