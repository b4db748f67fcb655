"""The templates, and an example for each of their blanks."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rally_lint.resources import TEMPLATES
from rally_lint.text import toml
from rally_lint.text.patterns import lazy

BLANK = lazy(r"\{\{([A-Z_]+)\}\}")


class Template(NamedTuple):
    kind: str
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def language(self) -> str:
        return "markdown" if self.path.suffix == ".md" else "yaml"

    @property
    def text(self) -> str:
        return self.path.read_text("utf-8")

    @property
    def values(self) -> dict[str, str]:
        examples = _examples()
        return examples["any"] | examples.get(self.kind, {}) | examples.get(self.name, {})

    @property
    def example(self) -> str:
        return fill(self.text, self.values)


def blank_for(label: str) -> str:
    name = re.sub("[^A-Z]+", "_", label.upper()).strip("_")
    # A label in another script still needs a blank of its own.
    return "{{" + (name or "TEXT_" + "".join(chr(ord("A") + ord(letter) % 26) for letter in label[:6])) + "}}"


def fill(text: str, values: Mapping[str, str]) -> str:
    """A blank with no value stays."""
    return BLANK.sub(lambda found: values.get(found[1], found[0]), text)


def templates_of(kind: str) -> list[Template]:
    """A kind has one template, or a folder of them."""
    folder = TEMPLATES / kind
    return [
        Template(kind, path) for path in sorted(folder.iterdir() if folder.is_dir() else TEMPLATES.glob(f"{kind}.*"))
    ]


@cache
def _examples() -> dict[str, dict[str, str]]:
    return toml.loads((TEMPLATES / "examples.toml").read_text("utf-8"))
