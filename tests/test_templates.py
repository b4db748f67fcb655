import pytest
from jsonschema import Draft202012Validator

from rally_lint import lint_text
from rally_lint.kinds.catalog import BUILTIN_KINDS, builtin_catalog
from rally_lint.parse.file import parse
from rally_lint.project.team_schema import parse_team_schema
from rally_lint.resources import SCHEMAS, load_schema
from rally_lint.templates import templates_of
from rally_lint.text.source import Source

TEMPLATES = [template for kind in BUILTIN_KINDS for template in templates_of(kind)]
each_template = pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.name)


def home_of(template):
    paths = builtin_catalog()[template.kind].paths
    return paths[0].replace("*", "x") if paths else f".ai/messages/x{template.path.suffix}"


def test_every_kind_has_a_template():
    assert {template.kind for template in TEMPLATES} == set(BUILTIN_KINDS)


@each_template
def test_filled_in_it_is_its_kind_and_passes(template):
    assert "{{" not in template.example
    assert lint_text(template.example, home_of(template)) == []
    assert parse(Source(home_of(template), template.example), builtin_catalog()).of_kind(template.kind)


@each_template
def test_unfilled_it_fails_for_its_blanks_alone(template):
    expected = "empty-document" if template.kind in ("guide", "agent", "command") else "unfilled-placeholder"
    assert {found.rule for found in lint_text(template.text, home_of(template))} == {expected}


@pytest.mark.parametrize("path", sorted(SCHEMAS.rglob("*.json")), ids=lambda path: path.stem)
def test_schemas_are_valid(path):
    Draft202012Validator.check_schema(load_schema(path.relative_to(SCHEMAS).as_posix().removesuffix(".json")))


@pytest.mark.parametrize("kind", BUILTIN_KINDS)
def test_a_team_can_start_from_a_built_in_schema(kind):
    assert parse_team_schema(f"{kind}.json", lambda name: (SCHEMAS / name).read_bytes())["title"]
