"""Helpers for the sentences that rally-lint prints."""

from collections.abc import Iterable

from rally_lint.text.patterns import lazy

# Controls, bidirectional overrides and lone surrogates: all can forge or break a terminal's output.
_UNSAFE = lazy("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Replace what a terminal would act on, character for character, so that columns stay true."""
    return _UNSAFE.sub(lambda found: " " if found[0] in "\t\n" else "\ufffd", text)


def shorten(text: str, limit: int) -> str:
    text = " ".join(text[: limit * 4].split())
    return printable(text if len(text) <= limit else text[: limit - 1] + "…")


def quote(text: str, limit: int = 60) -> str:
    """A user's text, made short and safe for a message."""
    return f'"{shorten(text, limit)}"'


def listed(words: Iterable[str], joiner: str = "or") -> str:
    *rest, last = words
    return f"{', '.join(rest)} {joiner} {last}" if rest else last


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def nearest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    close = get_close_matches(word[:200].casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[close[0]] if close else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """Names the nearest spelling, or else all of them."""
    names = list(known)
    close = nearest(word, names, 0.6)
    return f"Did you mean `{close}`?" if close else f"Use {listed(f'`{name}`' for name in names)}."


def shell_word(text: str) -> str:
    """A path as one word of a command that the reader may paste."""
    import shlex

    return shlex.quote(printable(text))
