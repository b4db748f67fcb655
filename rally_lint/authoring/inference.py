"""Drafts a kind from what a team's documents have in common."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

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


class _Part(NamedTuple):
    """A section or a field, as one document has it."""

    name: str
    is_section: bool
    value: str


def infer(name: str, sources: Sequence[Source]) -> Schema:
    """What all have is required, and what at least half have is optional."""
    by_key: dict[str, list[_Part]] = {}
    for source in sources:
        first_of_each: dict[str, _Part] = {}
        for part in _parts_of(source):
            first_of_each.setdefault(spelling.label_key(part.name), part)
        for key, part in first_of_each.items():
            by_key.setdefault(key, []).append(part)
    properties, required = {}, []
    for parts in by_key.values():
        is_shared = len(parts) > 1 or len(sources) == 1
        if is_shared and 2 * len(parts) >= len(sources):
            label = _commonest(part.name for part in parts)
            properties[label] = _property(parts)
            if len(parts) == len(sources):
                required.append(label)
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": name.replace("-", " ").capitalize(),
        "type": "object",
        "required": required,
        "properties": properties,
    }
    return _loosened(schema, sources)


def _parts_of(source: Source) -> Iterator[_Part]:
    """A field counts only above the first section, or when it is bold and in no list."""
    parsed = parse(source, builtin_catalog(), Kind("any", team_schema={}))
    if parsed.page is None or parsed.unreadable or parsed.is_broken or parsed.unclosed:
        raise RallyError(f"{printable(source.path)} does not parse as Markdown. Mend it, or leave it out.")
    headings = 0
    for line in parsed.page.lines:
        if line.level:
            headings += 1
            is_title = line is parsed.page.lines[0] or (line.level == 1 and headings == 1)
            if is_title:
                continue
        if line.type is LineType.TABLE_HEAD:
            continue
        for label in labels_of(line):
            part = _Part(_bare_name(label.text), bool(line.level) or label.stands_alone, label.value)
            counts = part.is_section or headings <= 1 or (label.strong and not line.depth)
            if counts and 0 < len(part.name.split()) <= _MAX_LABEL_WORDS:
                yield part


def _bare_name(label: str) -> str:
    """Without its number, emoji, emphasis or remark."""
    name = spelling.without_numbering(label).partition("(")[0]
    first_letter = next((at for at, letter in enumerate(name) if letter.isalpha()), len(name))
    return name[first_letter:].strip(" *_`:")


def _commonest(values: Iterable[str]) -> str:
    return Counter(values).most_common(1)[0][0]


def _property(parts: list[_Part]) -> dict[str, Any]:
    role = _commonest("section" if part.is_section else "text" for part in parts)
    if role == "text" and all(dates.moment_or_none(part.value) for part in parts):
        return {"type": "string", "format": "date", "x-rally-part": "field"}
    return {"type": "string", "x-rally-part": role}


def _loosened(schema: Schema, sources: Sequence[Source]) -> Schema:
    """Until every document passes, since a label can be there and still be empty."""
    while True:
        kind = Kind("draft", team_schema=dict(schema))
        files = [parse(source, builtin_catalog(), kind) for source in sources]
        documents = [(document, file.source) for file in files for document in file.of_kind("draft")]
        violations = [violation for document, source in documents for violation in violations_of(document, source)]
        if not violations:
            return schema
        lacking = {part.name for violation in violations for part in violation.wanted}
        if lacking:
            schema["required"] = [name for name in schema["required"] if name not in lacking]
        else:
            for part in schema["properties"].values():
                part.pop("format", None)
