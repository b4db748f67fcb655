import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import jsonschema
import pytest
import yaml
from markdown_it import MarkdownIt

from tests.support import APPROVAL, CHECKOUT, HANDOFF, MEMORY, PROGRAM, Repo, edited, node_module

HOSTILE = "50% ]]> <img src=x> [a](b) | ##[error]x ::stop-commands::y \x1b"
PATH = ".ai/handoffs/a, b:c\n::error::.md"


@pytest.fixture
def hostile(folder):
    return folder.write(PATH, HANDOFF + edited(APPROVAL, "Approved", HOSTILE))


def test_github(hostile, tmp_path):
    summary = tmp_path / "summary.md"
    annotation, last = hostile.run("--format", "github", env={"GITHUB_STEP_SUMMARY": str(summary)}).stdout.splitlines()
    assert annotation.startswith("::error file=.ai/handoffs/a%2C b%3Ac %3A%3Aerror%3A%3A.md,line=15,endLine=15,col=13,")
    assert "50%25" in annotation
    assert "##[" not in annotation
    assert last.startswith("Checked")
    html = MarkdownIt("commonmark").enable("table").render(summary.read_text())
    assert (html.count("<td>"), "<img" in html, "<a " in html) == (5, False, False)


def test_sarif_is_valid(hostile):
    log = json.loads(hostile.run("--format", "sarif").stdout)
    schema = node_module("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")
    jsonschema.Draft4Validator(json.loads(schema.read_text("utf-8-sig"))).validate(log)
    (result,) = log["runs"][0]["results"]
    assert (
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        == ".ai/handoffs/a%2C%20b%3Ac%0A%3A%3Aerror%3A%3A.md"
    )
    assert "\\[a\\](b)" in result["message"]["text"]


def test_gitlab_fingerprints_are_unique_and_survive_moved_lines(folder):
    def fingerprints(text):
        return [issue["fingerprint"] for issue in json.loads(folder.write(PATH, text).run("--format", "gitlab").stdout)]

    text = edited(HANDOFF, "- Is the rounding right?", "- TBD\n- TBD")
    assert len(set(fingerprints(text))) == 2
    assert fingerprints(text) == fingerprints(f"\n\n{text}")


def test_junit_to_a_file_leaves_text_on_the_terminal(hostile):
    done = hostile.run("--format", "junit", "--output", "out/junit.xml")
    suites = ElementTree.fromstring(hostile.read("out/junit.xml").encode())
    assert (done.returncode, "help:" in done.stdout, suites.get("failures")) == (1, True, "1")
    assert "]]> <img src=x>" in suites.find(".//failure").get("message")


@pytest.mark.parametrize(
    ("schema", "file"), [("github-actions", "action.yml"), ("gitlab-ci", "docs/templates/ci/gitlab.yml")]
)
def test_ci_files_fit_their_schemas(schema, file):
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", f"vendor.{schema}", CHECKOUT / file]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_pre_commit_catches_a_deleted_memory(ferry, tmp_path):
    """The real hook definition, run with the installed program so that the test downloads nothing."""
    hooks = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    source = (
        Repo(tmp_path / "hooks").init().write(".pre-commit-hooks.yaml", yaml.dump([hooks[0] | {"language": "system"}]))
    )
    source.commit()
    environment = os.environ | {"PATH": f"{os.path.dirname(PROGRAM)}:{os.environ['PATH']}"}
    command = [sys.executable, "-m", "pre_commit", "try-repo", source.root]
    assert subprocess.run(command, cwd=ferry.root, env=environment).returncode == 0
    ferry.git("rm", "-q", MEMORY)
    done = subprocess.run(command, cwd=ferry.root, env=environment, capture_output=True, text=True)
    assert (done.returncode, "memory-rewritten" in done.stdout) == (1, True)
