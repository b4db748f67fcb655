"""Finds access tokens in a text, and masks them. `tokens.json` has their shapes.

All output passes through here, the hook's too, so it imports little and compiles a pattern only when its sign is seen.
"""

import json
import os
import re
from collections import namedtuple
from functools import cache

from rally_lint.text.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What takes a token's place in a file.
REDACTED = "[redacted]"
# No prefix with a piece of a body is shorter.
_SHORTEST = 10
# A run of this many characters from a token's body counts as repeating it.
_TELLING_RUN = lazy(r"[A-Za-z0-9+/]{10,}")
_BODY_CHARACTER = lazy(r"\\+[nr]|([A-Za-z0-9+/=_-])")
# A letter or digit, unless it ends an escape such as `\n` or `%3D`.
_ENDS_IN_WORD = lazy(r"(?<!\\)(?<!%[0-9A-F])[A-Za-z0-9]\Z")
_SAMPLE_WORDS = lazy(r"(?i)example|placeholder|redacted|x{6}|0{8}|abcdefgh|12345678|(?<![a-z])your[_-]")
_PLAIN_WORDS = lazy(r"[a-z_-]+")
_FEWEST_DIFFERENT_CHARACTERS = 4


class Token(namedtuple("Token", "name start body_start body_end end is_whole is_public", defaults=[False])):
    """`name` reads "a GitHub token". One that is not whole, or is public, is masked but not reported."""

    __slots__ = ()


def tokens_in(text: str) -> list[Token]:
    """The whole tokens that are secret, in order."""
    return [token for token in redactable_in(text) if not token.is_public]


def redactable_in(text: str) -> list[Token]:
    """The whole tokens, public ones too, since only its owner knows what else such a key opens."""
    return [token for token in _pieces_in(text) if token.is_whole]


def added_tokens(before: str, after: str) -> list[Token]:
    """The tokens of `after` that `before` does not have. So keeping, moving or removing one adds none."""
    found = tokens_in(after)
    if not found:
        return []
    old = {_body_of(token, before) for token in tokens_in(before)}
    return [token for token in found if _body_of(token, after) not in old]


def masked(text: str) -> str:
    """With a star for each character of a token's body, so that lines and columns stay true."""
    pieces = _pieces_in(text)
    if not pieces:
        return text
    parts, done = [], 0
    for token in pieces:
        parts.append(text[done : token.body_start])
        parts.append(_BODY_CHARACTER.sub(_starred, text[token.body_start : token.body_end]))
        done = token.body_end
    return "".join([*parts, text[done:]])


def masked_as_in(text: str, original: str) -> str:
    """For a text that quotes `original`. It also masks a part of a token that has lost its prefix or its capitals."""
    bodies = _bodies_in(original)

    def hide(run: re.Match[str]) -> str:
        return "*" * len(run[0]) if run[0].lower() in bodies else run[0]

    return _TELLING_RUN.sub(hide, masked(text))


def redacted(text: str) -> str:
    """With `REDACTED` in place of each whole token."""
    parts, done = [], 0
    for token in redactable_in(text):
        parts += [text[done : token.start], REDACTED]
        done = token.end
    return "".join([*parts, text[done:]])


# The last text and its bodies, since a file's findings come one after another.
_last_bodies = ["", ""]


def _bodies_in(text: str) -> str:
    if _last_bodies[0] is not text:
        _last_bodies[:] = text, " ".join(_body_of(token, text).lower() for token in _pieces_in(text))
    return _last_bodies[1]


def _starred(character: re.Match[str]) -> str:
    """An escaped line break stays, so that JSON stays valid."""
    return "*" if character[1] else character[0]


def _body_of(token: Token, text: str) -> str:
    return "".join(_BODY_CHARACTER.findall(text, token.body_start, token.body_end))


def _pieces_in(text: str) -> list[Token]:
    """Whole tokens and the beginnings of tokens, in order. None overlaps another."""
    if len(text) < _SHORTEST:
        return []
    found: list[Token] = []
    for sign, shapes in _shapes_by_sign():
        if sign in text:
            for shape in shapes:
                found += _pieces_of_shape(shape, text)
    apart: list[Token] = []
    for token in sorted(found, key=lambda token: (token.start, -token.end)):
        if not apart or apart[-1].end <= token.start:
            apart.append(token)
    return apart


def _pieces_of_shape(shape: "dict[str, Any]", text: str) -> list[Token]:
    pieces = []
    for found in re.finditer(f"{shape['prefix']}(?P<body>{shape['body']})(?:{shape.get('suffix', '')})?", text):
        token = Token(shape["name"], found.start(), *found.span("body"), found.end(), is_whole=False)
        body = _body_of(token, text)
        is_long_enough = len(body) >= shape["length"]
        # Such as `task-…`, or a prefix that chance has put in encoded data.
        is_inside_word = bool(_ENDS_IN_WORD.search(text, max(0, token.start - 1), token.start))
        if _is_sample(body) or (is_inside_word and not is_long_enough):
            continue
        is_whole = is_long_enough and not is_inside_word
        pieces.append(token._replace(is_whole=is_whole, is_public=_is_public(shape, text, token)))
    return pieces


def _is_public(shape: "dict[str, Any]", text: str, token: Token) -> bool:
    """A Firebase web key has the shape of any Google key, so only its label tells."""
    if "public-after" not in shape:
        return False
    before, after = text[max(0, token.start - 80) : token.start], text[token.end : token.end + 80]
    return bool(re.search(shape["public-after"], before) or re.match(shape["public-before"], after))


def _is_sample(body: str) -> bool:
    """Whether it is what documentation writes in place of a token."""
    if len(set(body)) < _FEWEST_DIFFERENT_CHARACTERS or _PLAIN_WORDS.fullmatch(body):
        return True
    # A long key holds any short word by chance, so only its two ends are read.
    return bool(_SAMPLE_WORDS.search(f"{body[:60]} {body[-20:]}"))


@cache
def _shapes_by_sign() -> "list[tuple[str, list[dict[str, Any]]]]":
    with open(os.path.join(os.path.dirname(__file__), "tokens.json"), "rb") as file:
        shapes = json.load(file)["tokens"]
    by_sign: dict[str, list[dict[str, Any]]] = {}
    for shape in shapes:
        for sign in shape["signs"]:
            by_sign.setdefault(sign, []).append(shape)
    return list(by_sign.items())
