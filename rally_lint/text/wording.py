"""Helpers for the sentences that rally-lint prints."""

import shlex
from collections.abc import Iterable

from rally_lint.text.patterns import lazy

# Controls, bidirectional overrides and lone surrogates: all can forge or break a terminal's output.
_UNSAFE = lazy("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Replace what a terminal would act on, character for character, so that columns stay true."""
    return _UNSAFE.sub(lambda found: " " if found[0] in "\t\n" else "\ufffd", text)


def shorten(text: str, limit: int) -> str:
    """On one line, safe to print, and at most `limit` characters long."""
    # A huge text is cut first, with room to spare for the white space that collapses.
    text = " ".join(text[: limit * 4].split())
    if len(text) > limit:
        text = text[: limit - 1] + "…"
    return printable(text)


def quote(text: str, limit: int = 60) -> str:
    """A user's text, made short and safe for a message."""
    return f'"{shorten(text, limit)}"'


def listed(words: Iterable[str], joiner: str = "or") -> str:
    """`a, b or c`."""
    *rest, last = words
    return f"{', '.join(rest)} {joiner} {last}" if rest else last


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 file`, `2 files`. `plural` is for a noun that does not just add an s."""
    if number == 1:
        return f"1 {noun}"
    if not plural:
        plural = noun + "s"
    return f"{number:,} {plural}"


def nearest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The known word that `word` may be a misspelling of. `cutoff` is how alike they must be, from 0 to 1."""
    # Loaded late: only a run that finds a misspelling needs it, and the hook imports this module.
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    close = get_close_matches(word[:200].casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[close[0]] if close else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """Names the nearest spelling, or else all of them."""
    names = list(known)
    if close := nearest(word, names, cutoff=0.6):
        return f"Did you mean `{close}`?"
    choices = listed(f"`{name}`" for name in names)
    return f"Use {choices}."


def shell_word(text: str) -> str:
    """A path as one word of a command that the reader may paste."""
    return shlex.quote(printable(text))
