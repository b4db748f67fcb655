"""Rewrites the tables in docs/conventions.md from the conventions and their schema.

Run it as `python -m tests.conventions.manual`.
"""

from itertools import groupby

from rally_lint.conventions import loader
from rally_lint.reference import table
from rally_lint.resources import load_schema
from tests.support import CHECKOUT

PAGE = CHECKOUT / "docs" / "conventions.md"
MARK = "<!-- `python -m tests.conventions.manual` writes all that follows. -->"


def updated(text):
    others = [convention for convention in loader.built_in() if not convention.get("is-protocol")]
    traits = load_schema("convention")["$defs"]["traits"]["properties"]
    blocks = [
        "## The built-in conventions",
        "They are in the order in which they claim a file. Within one, the first path that matches decides.",
        *(block for convention in others for block in section(convention)),
        "## Traits",
        table(
            ["Trait", "Value", "Meaning"], ([f"`{key}`", value(one), one["description"]] for key, one in traits.items())
        ),
    ]
    return "\n\n".join([text.partition(MARK)[0] + MARK, *blocks]) + "\n"


def section(convention):
    yield f"### {convention['title']}"
    sentences = [f"Its name is `{convention['name']}`."]
    if "detect" in convention:
        sentences.append(f"It is detected by {' or '.join(map(path, convention['detect']))}.")
    if "reads" in convention:
        sentences.append(f"It reads settings from {' and '.join(path(one['file']) for one in convention['reads'])}.")
    if "skip" in convention:
        sentences.append(f"It skips {', '.join(map(path, convention['skip']))}.")
    if "source" in convention:
        sentences.append(f"See [its own documentation]({convention['source']}).")
    yield " ".join(sentences)
    by_role = groupby(convention["files"], key=lambda entry: entry["role"])
    yield table(["Role", "Paths"], ([role, "; ".join(map(path, entries))] for role, entries in by_role))


def path(entry):
    if isinstance(entry, str):
        return f"`{entry}`"
    words = [path(entry["path"])]
    if "beside" in entry:
        words += ["beside", " or ".join(map(path, entry["beside"]))]
    if "needs" in entry:
        words += ["if there is", " or ".join(map(path, entry["needs"]))]
    if entry.get("match-case"):
        words.append("in this letter case")
    return " ".join(words)


def value(schema):
    if "enum" in schema:
        return " or ".join(f"`{choice}`" for choice in schema["enum"])
    if "properties" in schema:
        return "A table of " + ", ".join(f"`{key}`" for key in schema["properties"])
    return {"boolean": "`true`", "string": "Text", "array": "A list"}[schema["type"]]


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text("utf-8")), "utf-8")
