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

_ROLES = {
    "field": "field",
    "text": "field",
    "section": "section",
    "heading": "in the heading",
    "body": "text",
    "phrase": "phrase",
}
# Not every Markdown renderer knows a fence's `title`.
_CAPTION = lazy(r'^(`{3,}\w+) title="([^" ]+)([^"]*)"$', re.MULTILINE)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(cell.replace("|", "\\|").split()) for cell in line) + " |" for line in lines
    )


def fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _codes(names: Iterable[object], joiner: str = ", ") -> str:
    return joiner.join(f"`{name}`" for name in names)


def rule_text(rule: Rule[Any]) -> str:
    summary, _, rest = rule.doc.partition("\n\n")
    rest = _CAPTION.sub(r"`\2`\3\n\n\1", rest)
    return f"# {rule.name}\n\n{summary}\n\nDefault level: {rule.severity}.\n\n{rest}\n"


def kind_text(kind: Kind, *, examples: bool = False) -> str:
    parts = [f"# {kind.title}", f"Kind `{kind.name}`. {kind.description}".strip(), *kind_fields(kind)]
    for template in templates_of(kind.name) if kind.builtin_schema else []:
        parts += ["## Template" if template.name == kind.name else f"## Template: {template.name}"]
        parts += [fenced(template.text, template.language)]
        parts += ["Filled in:", fenced(template.example, template.language)] if examples else []
    return "\n\n".join(parts) + "\n"


def kind_fields(kind: Kind) -> Iterator[str]:
    """Where the kind is found, and tables of its parts."""
    if paths := (*kind.paths, *kind.team_paths):
        yield f"Path: {_codes(paths)}"
    if kind.name == "message":
        for form in kind.schemas[0]["$defs"].values():
            yield from (f"## {form['title']}", table(["Key", "Required", "Meaning"], _key_rows(form)))
    elif kind.name == "ownership-map":
        yield _parts_table(Shape([(kind.schemas[0]["additionalProperties"], kind.schemas[0])], kind.aliases))
    else:
        for shape in (kind.shape, *kind.shapes[:-1]):
            if shape.headings:
                yield f"Heading: {_codes((form.text for form in shape.headings), ' or ')}"
            if shape.parts:
                yield _parts_table(shape)


def _parts_table(shape: Shape) -> str:
    return table(["Part", "Is", "Required", "Meaning"], _part_rows(shape, ""))


def _part_rows(shape: Shape, within: str) -> Iterator[list[str]]:
    for part in shape.parts.values():
        if part.name != "Subject":
            yield [f"{within}`{part.name}`", _ROLES[part.role], _requirement(shape, part), meaning(part)]
        if part.shape and within.count("›") < 3:
            yield from _part_rows(part.shape, f"{within}› ")


def _requirement(shape: Shape, part: Part) -> str:
    for schema, _ in shape.schemas:
        if part.name in schema.get("required", []):
            return "yes"
        for holder in (schema, *schema.get("allOf", [])):
            names = (
                [name for branch in holder.get("anyOf", []) for name in branch.get("required", [])]
                if holder is not True
                else []
            )
            if part.name in names:
                return "this or " + _codes((name for name in names if name != part.name), " or ")
    return "yes" if part.name in shape.required else "sometimes" if part.name in shape.sometimes_required else ""


def meaning(part: Part) -> str:
    sentences = [part.description]
    if part.shape and part.shape.headings:
        sentences.append(f"Each is headed `{part.shape.headings[0].text}`.")
    if "enum" in part.schema:
        sentences.append(f"One of {_codes(part.schema['enum'])}.")
    if part.aliases:
        sentences.append(f"Also spelt {_codes(part.aliases)}.")
    return " ".join(sentences)


def _key_rows(form: Schema) -> Iterator[list[str]]:
    for name, schema in form["properties"].items():
        types = [
            case["if"]["properties"]["type"]["const"]
            for case in form.get("allOf", [])
            if name in case["then"]["required"]
        ]
        required = "yes" if name in form["required"] else f"for {_codes(types)}" if types else ""
        yield [f"`{name}`", required, meaning(Part(name, schema, form, {}))]


def schema_rows(schema: Schema, prefix: str = "") -> Iterator[list[str]]:
    """A row for each key of a plain data schema, such as the configuration's."""
    for name, inner in schema.get("properties", {}).items():
        nested = inner.get("additionalProperties") or inner.get("items") or {}
        if "properties" in inner:
            yield from schema_rows(inner, f"{prefix}{name}.")
        elif "properties" in nested:
            yield from schema_rows(nested, f"{prefix}{name}{'[]' if 'items' in inner else '.NAME'}.")
        else:
            values = inner.get("enum") or nested.get("enum")
            default = f" Default: `{inner['default']}`." if "default" in inner else ""
            yield [
                f"`{prefix}{name}`",
                inner["description"] + (f" One of {_codes(values)}." if values else "") + default,
            ]
