"""Takes a glob's text apart: its braces, its wildcards and its character classes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.text.patterns import lazy

# Past one of the first three caps a glob is widened with `**`, which errs towards reporting an overlap.
MAX_LENGTH = 1024
_MAX_ALTERNATIVES = 256
_MAX_EXPANDED_CHARACTERS = 50_000
_MAX_RANGE = 256

_BRACES = lazy(r"\{([^{},]*+,[^{}]*+)\}")
# `app/[id]/page.tsx` names a real folder in several web frameworks; it is no character class.
_ROUTE = r"(?<![^/])\[{1,2}(?:\.\.\.)?[A-Za-z_]\w+\]{1,2}(?=/|$|\.(?:[jt]sx?|vue|svelte|astro)$)"
_TOKEN = lazy(rf"(?P<route>{_ROUTE})|(?<![^/])\*\*+/|\*+|\[[!^]?[^\]/]{{1,64}}\]|.", re.DOTALL)


class CharacterSet(NamedTuple):
    """`members`, or with `negated` every other character."""

    members: frozenset[str]
    negated: bool = False

    def has(self, character: str) -> bool:
        return (character in self.members) != self.negated


ANY = CharacterSet(frozenset(), negated=True)
NOT_SLASH = CharacterSet(frozenset("/"), negated=True)
SLASH = CharacterSet(frozenset("/"))


def normalised(pattern: str) -> str:
    """With single forward slashes, and none in front. The root itself is `**`."""
    text = re.sub(r"^(?:\./|/)+", "", pattern.replace("\\", "/"))
    if text in ("", "."):
        return "**"
    return re.sub(r"/{2,}", "/", text)


def alternatives(pattern: str) -> Iterator[str]:
    """`{a,b}.py` gives `a.py` and `b.py`."""
    waiting = [pattern]
    count = 1
    expanded_characters = 0
    while waiting:
        text = waiting.pop()
        braces = _BRACES.search(text)
        if not braces:
            yield text if len(text) <= MAX_LENGTH else text[:MAX_LENGTH] + "**"
            continue
        options = braces[1].split(",")
        count += len(options)
        expanded_characters += len(options) * (len(text) - len(braces[0]))
        if expanded_characters > _MAX_EXPANDED_CHARACTERS:
            yield text[: min(text.index("{"), MAX_LENGTH)] + "**"
            continue
        if count > _MAX_ALTERNATIVES:
            options = ["**"]
        for option in options:
            waiting.append(text[: braces.start()] + option.strip() + text[braces.end() :])


def with_contents(pattern: str) -> list[str]:
    """The pattern and, if it may name a folder, one for everything in that folder."""
    if pattern.endswith("/"):
        return [pattern + "**"]
    last_part = re.sub(_ROUTE, "x", pattern.rpartition("/")[2])
    if re.search(r"[.*?\[]", last_part):
        return [pattern]
    return [pattern, pattern + "/**"]


def tokens(pattern: str) -> list[str]:
    """Each wildcard, character class and plain character of a pattern that has no braces."""
    found = []
    for token in _TOKEN.finditer(pattern):
        if token["route"]:
            found += list(token[0])
        else:
            found.append(token[0])
    return found


def characters_of(token: str) -> CharacterSet:
    """What `?`, a class such as `[a-z]`, or a plain character matches. No class matches a slash."""
    if token == "?":
        return NOT_SLASH
    if len(token) == 1:
        return CharacterSet(frozenset(token))
    inside = token[1:-1]
    if len(inside) > 1 and inside[0] in "!^":
        return CharacterSet(_class_members(inside[1:]) | {"/"}, negated=True)
    return CharacterSet(_class_members(inside) - {"/"})


def _class_members(inside: str) -> frozenset[str]:
    members: set[str] = set()
    for first, last in re.findall(r"(.)(?:-(.))?", inside, re.DOTALL):
        lowest = ord(first)
        highest = min(ord(last or first), lowest + _MAX_RANGE)
        members.update(map(chr, range(lowest, highest + 1)))
    return frozenset(members)
