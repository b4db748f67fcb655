"""Documents that are alike must get the same verdict from jsonschema."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rally_lint.kinds.catalog import builtin_catalog
from rally_lint.parse.file import parse
from rally_lint.text.source import Source
from rally_lint.validation.keys import validation_key
from rally_lint.validation.validator import errors_of
from tests.support import HANDOFF, THREAD
from tests.test_templates import TEMPLATES

TEXTS = st.sampled_from(["", " ", "x", "Codex", "2026-05-04", "Approved", "message", "- [ ] a", "1 of 2"])


def with_one_text_changed(value, text):
    if isinstance(value, str):
        yield text
    elif isinstance(value, dict):
        yield from (value | {key: new} for key, old in value.items() for new in with_one_text_changed(old, text))
    elif isinstance(value, list):
        for at, old in enumerate(value):
            yield from ([*value[:at], new, *value[at + 1 :]] for new in with_one_text_changed(old, text))


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.name)
@given(text=TEXTS)
def test_no_change_of_text_that_matters_goes_unseen(template, text):
    catalog = builtin_catalog()
    (document, *_) = parse(Source(template.path.name, template.example), catalog, catalog[template.kind]).documents
    data, ((schema, root),) = document.root.plain(), document.shape.schemas
    assert not any(errors_of(data, schema, root))
    for changed in with_one_text_changed(data, text):
        assert validation_key(changed, schema, root) != validation_key(data, schema, root) or not any(
            errors_of(changed, schema, root)
        )


@pytest.mark.parametrize(
    "schema",
    [
        {"properties": {"a": {"pattern": "x"}}},
        {"additionalProperties": {"const": "x"}},
        {"properties": {"a": {"$ref": "#/$defs/b"}}, "$defs": {"b": {"enum": ["x"]}}},
        {"properties": {"a": {"$ref": "#/properties/b"}, "b": {"enum": ["x"]}}},
        {"enum": [{"a": "x"}]},
    ],
)
def test_any_other_keyword_is_taken_to_look_at_text(schema):
    assert validation_key({"a": "x"}, schema, schema) != validation_key({"a": "y"}, schema, schema)


def test_rewording_a_document_does_not_load_the_validator(repo):
    def loads_it(text):
        command = [sys.executable, "-X", "importtime", "-m", "rally_lint"]
        done = subprocess.run(command, cwd=repo.write(THREAD, text).root, capture_output=True, text=True, check=False)
        return "jsonschema" in done.stderr

    texts = (HANDOFF, HANDOFF.replace("centimetres", "metres"), HANDOFF.replace("Codex", "Cursor"))
    assert list(map(loads_it, texts)) == [True, False, True]
