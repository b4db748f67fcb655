"""Reads which parallel groups wait for which."""

import re
from itertools import pairwise

from rally_lint.parse.node import Node
from rally_lint.text import limits, spelling
from rally_lint.text.patterns import lazy

_WAITS_FOR = lazy(r"\b(?:depends?|dependent|after|needs?|requires?|waits?|blocked by|follows?)\b|←|<-|:", re.IGNORECASE)
_COMES_BEFORE = lazy(r"\b(?:before|then|blocks?|precedes?)\b|→|-+>|=>", re.IGNORECASE)
# Not the name of Group A.
_ARTICLE = lazy(r"(?<![Gg]roup )\ba (?!and\b|or\b)(?=[a-z])")
# A line break in the middle of a sentence, where a formatter has wrapped it.
_WRAP = lazy(
    r"(?:(?<=,)|(?<=\bon)|(?<=\bby)|(?<=\b(?:and|for))|(?<=\b(?:Group|after|needs))|(?<=\bbefore))\n"
    r"|\n(?=(?:depends|on|after|before|and|needs)\b)"
)
_DENIES = lazy(r"\b(?:no|not|none|independent(?:ly)?|parallel|neither)\b", re.IGNORECASE)


def sequenced_groups(root: Node, groups: list[Node], names: list[str]) -> set[tuple[int, int]]:
    """The pairs of indexes, both ways round, of which one waits for the other, directly or through others."""
    if len(groups) > 200:
        raise limits.past_limit("it has more than 200 parallel groups")
    mentions = _Mentions(groups, names)
    waits_for = {at: mentions.within(group.string("Depends On")) for at, group in enumerate(groups)}
    related: set[tuple[int, int]] = set()
    unwrapped = _WRAP.sub(" ", root.string("Dependencies")[:20_000])
    for clause in re.split(r"[\n;]|\.\s", unwrapped):
        clause = re.sub(r"\([^()]*\)", "", clause)
        if _DENIES.search(clause):
            continue
        stages = [stage for stage in map(mentions.within, _earliest_first(clause)) if stage]
        for before, after in pairwise(stages):
            for group in after:
                waits_for[group] |= before
        if len(stages) == 1:
            related |= {(one, other) for one in stages[0] for other in stages[0]}
    # Whoever waits for a group also waits for all that the group waits for.
    for through in waits_for:
        for earlier in waits_for.values():
            if through in earlier:
                earlier |= waits_for[through]
    related |= {(group, other) for group, earlier in waits_for.items() for other in earlier}
    return related | {(other, group) for group, other in related}


def _earliest_first(clause: str) -> list[str]:
    """Both `A before B` and `B depends on A` give A's part, then B's."""
    if _COMES_BEFORE.search(clause):
        return _COMES_BEFORE.split(clause)
    return _WAITS_FOR.split(clause)[::-1]


class _Mentions:
    """A group goes by its name (`Group A`), the name's last word, or its title."""

    def __init__(self, groups: list[Node], names: list[str]) -> None:
        self.spellings = []
        for group, name in zip(groups, names, strict=True):
            said = spelling.words(name)
            title = spelling.words(group.text[:200])[len(said) :]
            self.spellings.append([f" {' '.join(form)} " for form in (said, said[1:], title) if form])

    def within(self, text: str) -> set[int]:
        said = f" {' '.join(spelling.words(_ARTICLE.sub(' ', text[:2000])))} "
        return {at for at, forms in enumerate(self.spellings) if any(form in said for form in forms)}
