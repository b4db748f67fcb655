"""Writes commands for a POSIX shell from words that may hold anything."""

import os
import shlex

from rally_lint.text.wording import printable


def command(*words: str) -> str:
    return " ".join(map(exact_word, words))


def exact_word(text: str) -> str:
    """One word that is safe to print, and that the shell reads back as `text` unless that ends in a line break."""
    if all(map(_is_shown_as_it_is, text)):
        return shlex.quote(text)
    # Not every shell has `$'...'`, but all have printf.
    return f"\"$(printf '{''.join(map(_for_printf, text))}')\""


def _is_shown_as_it_is(character: str) -> bool:
    return character.isprintable() and printable(character) == character


def _for_printf(character: str) -> str:
    if character.isascii() and (character.isalnum() or character in "./_"):
        return character
    return "".join(f"\\{byte:03o}" for byte in os.fsencode(character))
