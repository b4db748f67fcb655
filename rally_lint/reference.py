"""Reference text in Markdown, made from the schemas and the rules, for `explain` and for the site."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rally_lint.kinds.catalog import Kind
from rally_lint.kinds.shape import Part, Shape
from rally_lint.resources import Schema
from rally_lint.rules.base import Rule
from rally_lint.templates import templates_of
from rally_lint.text.patterns import lazy

_ROLE_NAMES = {
    "field": "field",
    "text": "field",
    "section": "section",
    "heading": "in the heading",
    "body": "text",
    "phrase": "phrase",
}
_MAX_TABLE_DEPTH = 3
_TEMPLATE_LINK = lazy(r"\]\((?P<folder>(?:\.\./)?templates/)(?:(?P<kind>[\w-]+)(?:/|\.yaml))?\)")
# Not every Markdown renderer knows a fence's `title`.
_CAPTION = lazy(r'^(`{3,}\w+) title="([^" ]+)([^"]*)"$', re.MULTILINE)


def with_links_to_template_pages(markdown: str) -> str:
    """A page links to a template's file or folder, which a code host can show. A site has a page for it instead."""
    return _TEMPLATE_LINK.sub(lambda link: f"]({link['folder']}{link['kind'] or 'index'}.md)", markdown)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    divider = ["---"] * len(head)
    return "\n".join(_table_line(cells) for cells in [head, divider, *rows])


def _table_line(cells: Sequence[str]) -> str:
    escaped = [cell.replace("|", "\\|") for cell in cells]
    on_one_line = [" ".join(cell.split()) for cell in escaped]
    return "| " + " | ".join(on_one_line) + " |"


def fenced(text: str, language: str) -> str:
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _as_code(names: Iterable[object], joiner: str = ", ") -> str:
    return joiner.join(f"`{name}`" for name in names)


def rule_text(rule: Rule[Any]) -> str:
    summary, _, rest = rule.doc.partition("\n\n")
    rest = _CAPTION.sub(r"`\2`\3\n\n\1", rest)
    return f"# {rule.name}\n\n{summary}\n\nDefault level: {rule.severity}.\n\n{rest}\n"


def kind_text(kind: Kind, *, examples: bool = False) -> str:
    blocks = [f"# {kind.title}", f"Kind `{kind.name}`. {kind.description}".strip(), *kind_fields(kind)]
    if kind.builtin_schema:
        for template in templates_of(kind.name):
            blocks.append("## Template" if template.name == kind.name else f"## Template: {template.name}")
            blocks.append(fenced(template.text, template.language))
            if examples:
                blocks += ["Filled in:", fenced(template.example, template.language)]
    return "\n\n".join(blocks) + "\n"


def kind_fields(kind: Kind) -> Iterator[str]:
    """Where the kind is found, and tables of its parts."""
    if paths := (*kind.paths, *kind.team_paths):
        yield f"Path: {_as_code(paths)}"
    if kind.name == "message":
        for form in kind.schemas[0]["$defs"].values():
            yield f"## {form['title']}"
            yield table(["Key", "Required", "Meaning"], _key_rows(form))
    elif kind.name == "ownership-map":
        root = kind.schemas[0]
        teammate = Shape([(root["additionalProperties"], root)], kind.aliases)
        yield _parts_table(teammate)
    else:
        *named_forms, general = kind.shapes
        for shape in (general, *named_forms):
            if shape.headings:
                yield f"Heading: {_as_code((form.text for form in shape.headings), ' or ')}"
            if shape.parts:
                yield _parts_table(shape)


def _parts_table(shape: Shape) -> str:
    return table(["Part", "Is", "Required", "Meaning"], _part_rows(shape, depth=0))


def _part_rows(shape: Shape, depth: int) -> Iterator[list[str]]:
    indent = "› " * depth
    for part in shape.parts.values():
        if part.name != "Subject":
            yield [f"{indent}`{part.name}`", _ROLE_NAMES[part.role], _requirement(shape, part), meaning(part)]
        if part.shape and depth < _MAX_TABLE_DEPTH:
            yield from _part_rows(part.shape, depth + 1)


def _requirement(shape: Shape, part: Part) -> str:
    for schema, _ in shape.schemas:
        if part.name in schema.get("required", []):
            return "yes"
        for branch in (schema, *schema.get("allOf", [])):
            names = _one_of_which_is_required(branch)
            if part.name in names:
                others = [name for name in names if name != part.name]
                return "this or " + _as_code(others, " or ")
    if part.name in shape.required:
        return "yes"
    if part.name in shape.sometimes_required:
        return "sometimes"
    return ""


def _one_of_which_is_required(schema: Schema | bool) -> list[str]:
    if isinstance(schema, bool):
        return []
    names = []
    for choice in schema.get("anyOf", []):
        names += choice.get("required", [])
    return names


def meaning(part: Part) -> str:
    sentences = [part.description]
    if part.shape and part.shape.headings:
        sentences.append(f"Each is headed `{part.shape.headings[0].text}`.")
    if "enum" in part.schema:
        sentences.append(f"One of {_as_code(part.schema['enum'])}.")
    if part.aliases:
        sentences.append(f"Also spelt {_as_code(part.aliases)}.")
    return " ".join(sentences)


def _key_rows(form: Schema) -> Iterator[list[str]]:
    for name, schema in form["properties"].items():
        yield [f"`{name}`", _key_requirement(form, name), meaning(Part(name, schema, form, {}))]


def _key_requirement(form: Schema, name: str) -> str:
    """Whether a message needs the key: always, or for some values of its `type`."""
    if name in form["required"]:
        return "yes"
    cases = [case for case in form.get("allOf", []) if name in case["then"]["required"]]
    if not cases:
        return ""
    return "for " + _as_code(case["if"]["properties"]["type"]["const"] for case in cases)


def schema_rows(schema: Schema, prefix: str = "") -> Iterator[list[str]]:
    """A row for each key of a plain data schema, such as the configuration's."""
    for name, inner in schema.get("properties", {}).items():
        member = _member_schema(inner)
        if "properties" in inner:
            yield from schema_rows(inner, f"{prefix}{name}.")
        elif "properties" in member:
            any_member = "[]" if "items" in inner else ".NAME"
            yield from schema_rows(member, f"{prefix}{name}{any_member}.")
        else:
            yield [f"`{prefix}{name}`", _setting_text(inner)]


def _member_schema(schema: Schema) -> Schema:
    """The schema of each value in a table, or of each item in a list."""
    for keyword in ("additionalProperties", "items"):
        if schema.get(keyword):
            return dict(schema[keyword])
    return {}


def _setting_text(schema: Schema) -> str:
    sentences = [schema["description"]]
    if values := schema.get("enum", _member_schema(schema).get("enum")):
        sentences.append(f"One of {_as_code(values)}.")
    if "default" in schema:
        sentences.append(f"Default: `{schema['default']}`.")
    return " ".join(sentences)
