"""The ids of a run's pieces, as they are written in headings, cells and verdicts."""

import re
from collections.abc import Collection

from rally_lint.text.patterns import lazy
from rally_lint.text.spelling import words

_MAX_RANGE = 200
_NOUN = r"(?:(?:pieces?|steps?|chunks?)\s+)?"
_ID = r"(?P<{0}prefix>(?:[^\W\d_]{{1,3}}|piece|step|chunk|task|phase)-?|)(?P<{0}number>\d{{1,6}})"
_NUMBERED = lazy(
    rf"[\W_]{{0,8}}{_NOUN}{_ID.format('')}(?P<rest>(?:\.\d+)*[a-z]?)(?![^\W_])"
    rf"(?:[`*]*(?:[-–]|\.\.\.?|\s(?:to|through)\s)[`*]*{_ID.format('last_')}(?![\w-]))?",
    re.IGNORECASE,
)
_JOINER = lazy(r"[`*]*\s*(?:,\s*and\b|[,&+/]|and\b)", re.IGNORECASE)
_TITLE_FOLLOWS = lazy(r"\s[-/]\s|[—–:(]")
_REMARK = lazy(r"\([^()]*\)|\[[^\[\]]*\]")
_LIST_SEPARATOR = lazy(r"(?i)[,;&+\n]|\band\b|(?<=\d)[`*]*\s+(?=[`*]*[a-z]{1,3}-?\d)")


def key_of(piece_id: str) -> str:
    return "".join(words(piece_id.replace(".", "dot")))


def ids_in(text: str, known: Collection[str] = ()) -> list[str]:
    """`H1-some-title` and `H1 / name` give H1, and `H1-H3` gives three. An id with no number may be one of `known`."""
    text = text[:300]
    ids = _numbered_ids(text)
    if ids:
        return ids
    before_title = _TITLE_FOLLOWS.split(text, maxsplit=1)[0]
    names = re.sub(rf"^[\W_]*{_NOUN}", "", before_title, flags=re.IGNORECASE).strip(" *_`")
    return [_known_start(name.strip(" *_`"), known) for name in names.split(",") if words(name)]


def items_of(text: str) -> list[str]:
    """The items of a list such as `P2 (form); P3 — mail`, without their remarks in brackets."""
    items = _LIST_SEPARATOR.split(_REMARK.sub("", text[:2000]))
    return [item.strip() for item in items if words(item)]


def words_after(text: str, piece_id: str) -> set[str]:
    """What `P2-security` says beyond the id."""
    return set(words(text[:300])) - {*words(piece_id), "piece", "step", "chunk"}


def are_two_parts(one: str, other: str) -> bool:
    """Each is the words that name a part of a piece. With none, it is the whole piece, which holds every part."""
    first, second = set(one.split()), set(other.split())
    return not (first <= second or second <= first)


def is_only_an_id(item: str, piece_id: str) -> bool:
    """With or without a title. `P3 still fails` is more."""
    return not words_after(_TITLE_FOLLOWS.split(item, maxsplit=1)[0], piece_id)


def _numbered_ids(text: str) -> list[str]:
    ids: list[str] = []
    found = _NUMBERED.match(text)
    while found:
        if ids and not _same_series(ids[0], found["prefix"]):
            break
        ids += _expanded(found)
        joiner = _JOINER.match(text, found.end())
        if joiner is None:
            break
        found = _NUMBERED.match(text, joiner.end())
    return ids


def is_numbered(text: str) -> bool:
    return bool(_NUMBERED.match(text))


def _same_series(first: str, prefix: str) -> bool:
    """In `P1, 2 tests fail` the second number is no id."""
    return bool(prefix) or first[0].isdigit()


def _expanded(found: re.Match[str]) -> list[str]:
    prefix, number = found["prefix"], found["number"]
    if found["last_number"] and found["last_prefix"].casefold() == prefix.casefold():
        numbers = range(int(number), int(found["last_number"]) + 1)
        if 1 < len(numbers) <= _MAX_RANGE:
            return [f"{prefix}{each:0{len(number)}}" for each in numbers]
    return [prefix + number + found["rest"]]


def _known_start(name: str, known: Collection[str]) -> str:
    said = words(name)
    starts = [one for one in known if said[: len(words(one))] == words(one)]
    return max(starts, key=len, default=name)
