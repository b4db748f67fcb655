"""Helpers for the sentences that rally-lint prints."""

from collections.abc import Iterable

from rally_lint.errors import RallyError
from rally_lint.text.hidden import revealed
from rally_lint.text.patterns import lazy
from rally_lint.text.secrets import masked, tokens_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Controls, direction marks and lone surrogates can forge or break a terminal's output. Fillers show as nothing.
_UNSAFE = lazy(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028\u2029\u2061-\u2064\u206a-\u206f\u3164\uffa0"
    "\ud800-\udfff\ufff9-\ufffb\ufffe\uffff]"
)
# A text is cut only after it is masked, or this far past the cut, where a token that spans the cut is still known.
_TOKEN_ROOM = 200
_REDACT = "rally-lint check --select secret --fix --unsafe-fixes"


def safe_text(text: str) -> str:
    """With tokens masked and hidden characters made visible. It keeps its length, its lines and its tabs."""
    return revealed(masked(text))


def safe_data(value: "Any") -> "Any":
    """`safe_text` for every string in data that is to be sent as JSON."""
    if isinstance(value, str):
        return safe_text(value)
    if isinstance(value, dict):
        return {safe_data(key): safe_data(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [safe_data(inner) for inner in value]
    return value


def printable(text: str) -> str:
    """`safe_text` on one line, without what a terminal would act on. Columns stay true."""
    if text.isascii() and text.isprintable():
        return masked(text)
    return _UNSAFE.sub(lambda found: " " if found[0] in "\t\n" else "\ufffd", safe_text(text))


def shorten(text: str, limit: int) -> str:
    """On one line, safe to print, and at most `limit` characters long."""
    # A huge text is cut first, with room to spare for the white space that collapses.
    room = limit * 4
    text = printable(" ".join(masked(text[: room + _TOKEN_ROOM])[:room].split()))
    if len(text) > limit:
        return text[: limit - 1] + "…"
    return text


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
    import shlex

    return shlex.quote(printable(text))


def how_to_redact(path: str) -> str:
    """For a token that is in a file. The command does not repeat the token."""
    command = f"{_REDACT} {shell_word(path)}"
    return f"Revoke it, since git and agents keep copies. Then take it out, by hand or with `{command}`."


def token_refusal(name: str) -> str:
    """`name` reads "a GitHub token"."""
    return (
        f"Nothing was written, because the text holds what looks like {name}. "
        "Leave the value out, and say where it is kept, such as the name of its variable. "
        f"`{_REDACT}` takes out one that is in a file already."
    )


def refuse_tokens(*values: object) -> None:
    """Raises `RallyError` if a text that is about to be stored holds a token. Lists and tuples are searched too."""
    for value in values:
        if isinstance(value, list | tuple):
            refuse_tokens(*value)
        elif isinstance(value, str):
            found = tokens_in(value)
            if found:
                raise RallyError(token_refusal(found[0].name))


def time_ago(seconds: float) -> str:
    """`3 hours ago`, in the largest unit that fits."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "a moment ago"
