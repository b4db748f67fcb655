"""Drafts a kind from what a team's documents have in common."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from rally_lint.errors import RallyError
from rally_lint.kinds.catalog import Kind, builtin_catalog
from rally_lint.parse.file import parse
from rally_lint.parse.labels import labels_of
from rally_lint.parse.page import LineType
from rally_lint.resources import Schema
from rally_lint.text import dates, spelling
from rally_lint.text.source import Source
from rally_lint.text.wording import printable
from rally_lint.validation.violations import violations_of

_MAX_LABEL_WORDS = 6


def _labels(source: Source) -> Iterator[tuple[str, str, str]]:
    """Each label's name, role and value. Fields count only above the first section's text, or when bold."""
    parsed = parse(source, builtin_catalog(), Kind("any", team_schema={}))
    if parsed.page is None or parsed.unreadable or parsed.is_broken or parsed.unclosed:
        raise RallyError(f"{printable(source.path)} does not parse as Markdown. Mend it, or leave it out.")
    headings = 0
    for line in parsed.page.lines:
        headings += bool(line.level)
        is_title = line is parsed.page.lines[0] or (line.level == 1 and headings == 1)
        for label in [] if (is_title and line.level) or line.type is LineType.TABLE_HEAD else labels_of(line):
            name = spelling.without_numbering(label.text).partition("(")[0]
            name = name[next((at for at, letter in enumerate(name) if letter.isalpha()), len(name)) :].strip(" *_`:")
            is_section = bool(line.level) or label.stands_alone
            if 0 < len(name.split()) <= _MAX_LABEL_WORDS and (
                is_section or headings <= 1 or (label.strong and not line.depth)
            ):
                yield name, "section" if is_section else "text", label.value


def infer(name: str, sources: Sequence[Source]) -> Schema:
    """What all have is required, and what at least half have is optional."""
    found = [{spelling.label_key(label[0]): label for label in reversed(list(_labels(source)))} for source in sources]
    counts = Counter(key for labels in found for key in reversed(labels))
    properties: dict[str, Any] = {}
    required = []
    for key, count in counts.items():
        seen = [labels[key] for labels in found if key in labels]
        if 2 * count >= len(sources) and (count > 1 or len(sources) == 1):
            label, role = (Counter(one[at] for one in seen).most_common(1)[0][0] for at in (0, 1))
            is_date = role == "text" and all(dates.moment_or_none(value) for _, _, value in seen)
            properties[label] = {
                "type": "string",
                **({"format": "date"} if is_date else {}),
                "x-rally-part": "field" if is_date else role,
            }
            required += [label] * (count == len(sources))
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": name.replace("-", " ").capitalize(),
        "type": "object",
    }
    return _loosened(schema | {"required": required, "properties": properties}, sources)


def _loosened(schema: Schema, sources: Sequence[Source]) -> Schema:
    """Until every document passes, since a label can be there and still be empty."""
    while True:
        kind = Kind("draft", team_schema=dict(schema))
        files = (parse(source, builtin_catalog(), kind) for source in sources)
        faults = [fault for file in files for one in file.of_kind("draft") for fault in violations_of(one, file.source)]
        if not faults:
            return schema
        lacking = {part.name for fault in faults for part in fault.wanted}
        properties = {
            name: {key: value for key, value in one.items() if key != "format" or lacking}
            for name, one in schema["properties"].items()
        }
        schema = schema | {
            "required": [name for name in schema["required"] if name not in lacking],
            "properties": properties,
        }
