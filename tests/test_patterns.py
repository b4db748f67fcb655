"""Keeps out the regular expressions that Python 3.11.2, which is Debian 12's, gets wrong.

There, a possessive repeat of a group, as in `(?:a(?=b))*+`, keeps the text that its last, failed try consumed. A
possessive repeat of one character or class, as in `[ab]*+`, is counted by other code, and is sound. Atomic groups are
kept out too, so that one simple rule holds: a group may always backtrack.
"""

import ast
import itertools
import json
import re

import pytest

from tests.support import CHECKOUT

ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]")
UNSOUND = re.compile(r"\)(?:[*+?]|\{[\d,]+\})\+|\(\?>")


def is_unsound(pattern):
    return bool(UNSOUND.search(ESCAPE_OR_CLASS.sub("x", pattern)))


def strings_in_python(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.JoinedStr):
            # What an f-string puts in may be a group.
            yield "".join(part.value if isinstance(part, ast.Constant) else "(x)" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif isinstance(node, ast.Constant) and isinstance(node.value, bytes):
            yield node.value.decode("latin-1")


def strings_in(file):
    text = file.read_text("utf-8")
    if file.suffix == ".py":
        return strings_in_python(text)
    return [json.loads(literal) for literal in re.findall(r'"(?:[^"\\]|\\.)*"', text)]


def test_no_pattern_has_a_possessive_or_atomic_group():
    files = [
        file
        for glob in ("rally_lint/**/*.py", "rally_lint/**/*.json", "schemas/**/*.json")
        for file in CHECKOUT.glob(glob)
    ]
    assert len(files) > 100
    assert [(file.name, text) for file in files for text in strings_in(file) if is_unsound(text)] == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('r"(?:a|b)*+"', True),
        ('rb"(ab)?+"', True),
        ('r"(?>a)"', True),
        ('rf"{PART}{{0,24}}+"', True),
        (r'r"[ab]*+\s++\)*+"', False),
        ('r"[)*+]"', False),
    ],
)
def test_the_search_tells_the_forms_apart(source, expected):
    assert any(is_unsound(text) for text in strings_in_python(source)) == expected


@pytest.mark.parametrize("one", ["a", "[ab]", "[^a]", ".", r"\w"])
def test_a_possessive_repeat_of_one_character_is_sound_on_this_python(one):
    texts = ["".join(letters) for length in range(5) for letters in itertools.product("ab ", repeat=length)]
    frames = ["{}", "{}a", "{}$", "(?:{}b|a)* ", "(?:(?={}b).)*"]
    for repeat, frame in itertools.product(["*", "+", "?", "{0,2}"], frames):
        possessive = re.compile(frame.format(f"{one}{repeat}+"))
        spelt_out = re.compile(frame.format(rf"(?=({one}{repeat}))\1"))
        assert [possessive.sub("#", text) for text in texts] == [spelt_out.sub("#", text) for text in texts]
