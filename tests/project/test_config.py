import json
import re

import pytest

from rally_lint import RallyError
from tests.support import CHECKOUT, HANDOFF, THREAD, edited

OWN = '[kinds.note]\npaths = ["notes/*.md"]\nschema = "note.json"\n'


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ('profil = "relaxed"', "Did you mean `profile`"),
        ('profile = "relax"', "Did you mean `relaxed`"),
        ('exclude = "vendor"', "`exclude` is not a list"),
        ('[rules]\nself-reveiw = "off"', "Did you mean `self-review`"),
        ("[rules]\nself-review = false", "`off`, `info`, `warning` or `error`"),
        ("[summary]\nmin-words = 9\nmax-words = 3", "is above"),
        ("[summary", "not valid TOML"),
        ('[kinds.handof]\npaths = ["a"]', "Did you mean `handoff`"),
        ('[kinds.handoff]\naliases = {Form = ["Von"]}', "Did you mean `From`"),
        (OWN, "does not exist"),
        (OWN.replace("note.json", "../note.json"), "out of the repository"),
    ],
)
def test_a_bad_configuration_names_its_cause(folder, config, said):
    with pytest.raises(RallyError, match=re.escape(said)):
        folder.write("rally-lint.toml", config).check()


@pytest.mark.parametrize(
    ("schema", "said"),
    [
        ("{", "not valid JSON"),
        ("[]", "not a JSON object"),
        ('{"required": "a"}', "at `required`"),
        ('{"properties": {"a": {"pattern": "("}}}', "properties/a/pattern"),
        ('{"$ref": "other.json"}', "copy it into `$defs`"),
        ('{"$ref": "#/$defs/a", "$defs": {"a": {"$ref": "#/$defs/a"}}}', "refers to itself"),
        ('{"$ref": "#/$defs/a"}', "is not in it"),
        ('{"x-rally-headng": "a"}', "Did you mean `x-rally-heading`"),
        ('{"properties": {"a": {"x-rally-part": "chapter"}}}', "x-rally-part"),
        ('{"x-rally-heading": [{"text": "a", "pattern": "("}]}', "does not compile"),
    ],
)
def test_a_bad_schema_names_its_cause(folder, schema, said):
    with pytest.raises(RallyError, match=re.escape(said)):
        folder.write("rally-lint.toml", OWN).write("note.json", schema).check()


def test_pyproject(folder):
    folder.write(THREAD, "## Handoff: a\n").write("pyproject.toml", '[tool.rally-lint]\nprofile = "relaxed"\n')
    assert folder.rules() == []
    assert "missing-field" in folder.rules(profile="protocol")


def test_another_tools_broken_pyproject_is_not_our_fault(folder):
    assert folder.write("pyproject.toml", "[tool.other").write(THREAD, HANDOFF).rules() == []


def test_levels_and_summary_length(folder):
    folder.write(".ai/messages/a.yaml", "to: a\nmessage: b\nsummary: one two three four\n")
    folder.write("rally-lint.toml", '[summary]\nmax-words = 3\n[rules]\nsummary-too-long = "info"\n')
    assert [(found.rule, found.severity) for found in folder.check().diagnostics] == [("summary-too-long", "info")]


def test_paths_and_aliases_extend_a_kind(folder):
    text = edited(edited(HANDOFF, "Changes Made", "Что сделано"), "Handoff: Tides", "Session notes")
    folder.write("notes/a.md", text).write("rally-lint.toml", '[kinds.handoff]\npaths = ["notes/*.md"]\n')
    assert folder.rules() == ["missing-section"]
    assert folder.append("rally-lint.toml", 'aliases = {"Changes Made" = ["что сделано"]}').rules() == []


def test_a_teams_schema_adds_to_a_kind_and_outlasts_the_relaxed_profile(folder):
    folder.write("rally-lint.toml", '[kinds.handoff]\nschema = "ours.json"').write(
        "ours.json", '{"required": ["Ticket"]}'
    )
    folder.write(THREAD, edited(HANDOFF, "**To:** Claude Code\n", ""))
    assert len(folder.rules()) == 2
    (found,) = folder.check(profile="relaxed").diagnostics
    assert "`Ticket`" in found.message


def test_a_plain_schema_reads_typed_values(folder):
    properties = {
        "Hours": {"type": "integer", "maximum": 8},
        "Tags": {"type": "array", "minItems": 2},
        "Id": {"pattern": "^T-"},
    }
    folder.write("rally-lint.toml", OWN).write(
        "note.json", json.dumps({"required": ["Goal"], "properties": properties})
    )
    assert folder.write("notes/a.md", "# Monday\nHours: 7\nTags: a, b\nId: `T-1`\n## Goal\nShip.").rules() == []
    assert folder.write("notes/a.md", "Hours: 9\nTags: a\nId: 1\n").rules() == ["missing-field", *["invalid-value"] * 3]


def test_the_manuals_own_kind(folder):
    page = (CHECKOUT / "docs/own-kinds.md").read_text("utf-8").partition("## A new kind")[2]
    config, schema, document = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    folder.write("rally-lint.toml", config).write("schemas/incident.json", schema).write("a.md", document)
    assert (folder.check().documents, folder.rules()) == (1, [])
    assert folder.edit("a.md", "High", "Huge").rules() == ["invalid-value"]
    assert "What went wrong" in folder.run("explain", "incident").stdout


def test_the_manuals_configuration(folder):
    config = re.findall(r"```toml\n(.*?)```", (CHECKOUT / "docs/configuration.md").read_text("utf-8"), re.DOTALL)[0]
    assert folder.write("rally-lint.toml", config).write(THREAD, HANDOFF).rules() == []
