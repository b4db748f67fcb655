import pytest

from rally_lint.conventions import loader
from rally_lint.resources import load_schema
from rally_lint.validation.validator import errors_of
from tests.conventions import manual
from tests.conventions.samples import SAMPLES

WAYS_TO_SAVE = {
    "plain": (str, str.encode),
    "crlf": (str, lambda text: text.replace("\n", "\r\n").encode()),
    "bom": (str, lambda text: text.encode("utf-8-sig")),
    "utf-16": (str, lambda text: text.encode("utf-16")),
    "capitals": (str.upper, str.encode),
    "lower-case": (str.lower, str.encode),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("name", SAMPLES)
def test_the_defects_are_found_and_nothing_else(name, way, folder):
    renamed, encoded = WAYS_TO_SAVE[way]
    for path, text in SAMPLES[name].files.items():
        folder.write(renamed(path), encoded(text))
    report = folder.check()
    found = [(one.path, one.line, one.rule) for one in report.diagnostics]
    assert found == sorted((renamed(path), line, rule) for path, line, rule in SAMPLES[name].defects)
    assert (report.conventions, report.errors) == ((name,), 0)


def test_every_convention_has_a_sample():
    assert {one["name"] for one in loader.built_in() if not one.get("is-protocol")} == SAMPLES.keys()


@pytest.mark.parametrize("convention", loader.built_in(), ids=lambda convention: convention["name"])
def test_every_convention_passes_the_schema(convention):
    assert [error.message for error in errors_of(convention, load_schema("convention"))] == []


def test_the_manual_lists_the_conventions_as_they_are():
    text = manual.PAGE.read_text("utf-8")
    assert text == manual.updated(text), "Run `python -m tests.conventions.manual`."
