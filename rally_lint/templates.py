"""The templates, and an example for each of their blanks."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import ascii_uppercase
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
        """An example for each blank. The template's own win over its kind's, and those over the common ones."""
        examples = _examples()
        return examples["any"] | examples.get(self.kind, {}) | examples.get(self.name, {})

    @property
    def example(self) -> str:
        return fill(self.text, self.values)


def blank_for(label: str) -> str:
    """`Next steps` gives `{{NEXT_STEPS}}`."""
    name = re.sub("[^A-Z]+", "_", label.upper()).strip("_")
    if not name:
        # A label in another script still needs a blank of its own, so its first characters each choose a letter.
        letters = [ascii_uppercase[ord(character) % len(ascii_uppercase)] for character in label[:6]]
        name = "TEXT_" + "".join(letters)
    return "{{" + name + "}}"


def fill(text: str, values: Mapping[str, str]) -> str:
    """A blank with no value stays."""
    return BLANK.sub(lambda found: values.get(found[1], found[0]), text)


def templates_of(kind: str) -> list[Template]:
    """A kind has one template, or a folder of them."""
    folder = TEMPLATES / kind
    paths = folder.iterdir() if folder.is_dir() else TEMPLATES.glob(f"{kind}.*")
    return [Template(kind, path) for path in sorted(paths)]


@cache
def _examples() -> dict[str, dict[str, str]]:
    return toml.loads((TEMPLATES / "examples.toml").read_text("utf-8"))
