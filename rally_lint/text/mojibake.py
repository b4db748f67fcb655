"""Finds UTF-8 that was read in another encoding and saved again."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from rally_lint.text.patterns import lazy

# What Windows-1252 makes of the bytes that follow the first of a character.
_FOLLOWER = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
# Loading ftfy takes longer than most runs, so it sees only text that has the shape of UTF-8.
_SUSPECT = lazy(
    f"(?:[ÂÃ]{_FOLLOWER}|(?:[Ä-ß]{_FOLLOWER}){{2}}|[à-ï]{_FOLLOWER}{{2}}|ð{_FOLLOWER}{{3}}|â€"
    # The same in code page 437, which a Windows console uses.
    "|Γ[Çåêëöòû£¥₧][^\x00-\x7f]|≡ƒ[^\x00-\x7f]{2}|(?<=[A-Za-z])├[^\x00-\x7f─]){1,12}"
)
# Looking for its first character alone is many times quicker.
_FIRST = lazy("[Â-ðΓ≡├]")
# No language has these, so they are garbled even where a lost byte leaves no way back.
_NEVER_MEANT = ("â€", "ï»¿", "ΓÇ")
_CONTEXT = 12


class Garbled(NamedTuple):
    start: int
    end: int
    # Empty if it cannot be worked out.
    meant: str


def garbled_runs(text: str) -> Iterator[Garbled]:
    for found in _SUSPECT.finditer(text):
        start, end = found.span()
        around = text[max(0, start - _CONTEXT) : end + _CONTEXT]
        if found[0].startswith(_NEVER_MEANT) or _mended(around) != around:
            yield Garbled(start, end, _meant(found[0]))


def _meant(garbled: str) -> str:
    if _mended(garbled) != garbled:
        return _mended(garbled)
    # Without the words around it, ftfy is too careful to undo code page 437.
    with suppress(UnicodeError):
        return garbled.encode("cp437").decode()
    return ""


def may_be_garbled(text: str) -> bool:
    return not text.isascii() and any(_SUSPECT.match(text, first.start()) for first in _FIRST.finditer(text))


@lru_cache(maxsize=1024)
def _mended(text: str) -> str:
    import ftfy

    return ftfy.fix_encoding(text)
