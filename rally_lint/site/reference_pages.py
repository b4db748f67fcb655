"""The pages that every site gets from the installed package: protocol, templates, rules and schemas."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rally_lint import reference
from rally_lint.kinds.catalog import builtin_catalog
from rally_lint.ops.rules import all_rules
from rally_lint.resources import PROTOCOL_PAGES, SCHEMAS, load_schema
from rally_lint.site.page import Page

_DATA_SCHEMAS = ("config", "report", "baseline", "annotations")


def reference_pages(templates_folder: str) -> Iterator[Page]:
    for page in _protocol():
        yield replace(page, content=page.content.replace("](../templates/", f"](../{templates_folder}/"))
    yield from _templates(templates_folder)
    yield from _rules()
    yield from _schemas()


def _protocol_text(name: str) -> str:
    return reference.with_links_to_template_pages((PROTOCOL_PAGES / name).read_text("utf-8"))


def _protocol() -> Iterator[Page]:
    """In the order in which the index links to them."""
    index = _protocol_text("index.md")
    yield Page("protocol/index.md", index, ("Protocol", "Overview"))
    for title, name in re.findall(r"\[([^\]]+)\]\(([\w-]+\.md)\)", index):
        yield Page(f"protocol/{name}", _protocol_text(name), ("Protocol", title))


def _templates(folder: str) -> Iterator[Page]:
    kinds = list(builtin_catalog())
    rows = ([f"[{kind.title}]({kind.name}.md)", f"`{kind.name}`", kind.description] for kind in kinds)
    intro = "Blanks look like `{{NAME}}`. `rally-lint explain KIND` prints a kind's page in the terminal."
    listing = reference.table(["Template", "Kind", "Purpose"], rows)
    yield Page(f"{folder}/index.md", f"# Templates\n\n{intro}\n\n{listing}\n", ("Templates", "All templates"))
    for kind in kinds:
        text = f"{reference.kind_text(kind, examples=True)}\nSchema: [{kind.name}.json](../schemas/{kind.name}.json)\n"
        yield Page(f"{folder}/{kind.name}.md", text, ("Templates", kind.title))


def _rules() -> Iterator[Page]:
    rows = ([f"[{rule.name}]({rule.name}.md)", rule.severity, rule.summary] for rule in all_rules())
    intro = "One fault gives one finding, at the place to edit. `rally-lint explain RULE` prints a rule's page."
    listing = reference.table(["Rule", "Default", "Reports"], rows)
    yield Page("rules/index.md", f"# Rules\n\n{intro}\n\n{listing}\n", ("Rules", "All rules"))
    for rule in sorted(all_rules(), key=lambda rule: rule.name):
        yield Page(f"rules/{rule.name}.md", reference.rule_text(rule), ("Rules", rule.name))


def _schemas() -> Iterator[Page]:
    names = sorted(path.relative_to(SCHEMAS).as_posix().removesuffix(".json") for path in SCHEMAS.rglob("*.json"))
    rows = ([f"[{name}.json]({name}.json)", load_schema(name)["description"]] for name in names)
    listing = reference.table(["Schema", "Describes"], rows)
    yield Page(
        "schemas/index.md", f"# Schemas\n\nAll are JSON Schema 2020-12.\n\n{listing}\n", ("Schemas", "All schemas")
    )
    for name in names:
        yield Page(f"schemas/{name}.json", (SCHEMAS / f"{name}.json").read_text("utf-8"))
    for name in _DATA_SCHEMAS:
        schema = load_schema(name)
        keys = reference.table(["Key", "Meaning"], reference.schema_rows(schema))
        yield Page(
            f"schemas/{name}.md",
            f"# {schema['title']}\n\n{schema['description']}\n\n{keys}\n",
            ("Schemas", schema["title"]),
        )
