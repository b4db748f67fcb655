"""A job is never green without having checked, and what `init` offers keeps what is there."""

import json
import shutil

import pytest
import yaml

from rally_lint.errors import RallyError
from rally_lint.ops.check import check
from rally_lint.ops.init import init
from rally_lint.ops.project import open_project
from tests.gate.conftest import OTHER
from tests.gate.support import Team


@pytest.fixture
def pushed(team, monkeypatch, tmp_path):
    before = team.git("rev-parse", "HEAD")
    after = team.branch("main").write(OTHER, "b = 2\n").commit()
    (tmp_path / "event.json").write_text(json.dumps({"ref": "refs/heads/main", "before": before}))
    variables = {"EVENT_NAME": "push", "EVENT_PATH": tmp_path / "event.json", "SHA": after, "WORKSPACE": team.root}
    for name, value in variables.items():
        monkeypatch.setenv(f"GITHUB_{name}", str(value))
    return team


@pytest.mark.parametrize("problem", ["not a git repository", "sparse checkout", "this CI job is about"])
def test_history_that_should_be_there_stops_the_job(pushed, problem):
    if "repository" in problem:
        shutil.rmtree(pushed.root / ".git")
    else:
        pushed.git(*(["sparse-checkout", "set", "src"] if "sparse" in problem else ["switch", "-q", "work"]))
    with pytest.raises(RallyError, match=problem):
        check(open_project(pushed.root))


def test_a_checkout_in_a_container_is_known_by_its_commit(pushed, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path / "on-the-host"))
    assert pushed.states() == {OTHER: "unreviewed"}


def test_an_orphan_branch_has_no_base(team):
    team.git("checkout", "-q", "--orphan", "fresh")
    team.commit()
    team.write(OTHER, "b = 2\n").git("commit", "-qa", "--amend", "--no-edit")
    with pytest.raises(RallyError, match="Pass `--base`"):
        team.gate()


def test_a_clone_of_a_working_copy_is_judged_against_main(team, tmp_path):
    team.write(OTHER, "b = 2\n").commit()
    team.git("clone", "-q", ".", str(tmp_path / "clone"))
    assert Team(tmp_path / "clone").states() == {OTHER: "unreviewed"}


def with_advice(team, path, present, **options):
    notes = init(open_project(team.write(path, present).root), source="https://example.com/r@v1", **options).notes
    return yaml.safe_load(present + "".join(f"{note[4:]}\n" for note in notes if note.startswith("    ")))


@pytest.mark.parametrize("indent", ["", "  "])
def test_the_pre_commit_lines_keep_the_other_hooks(team, indent):
    present = f"repos:\n{indent}- repo: local\n{indent}  hooks: [{{id: theirs}}]\n"
    config = with_advice(team, ".pre-commit-config.yaml", present, pre_commit=True)
    assert [repo["hooks"][0]["id"] for repo in config["repos"]] == ["theirs", "rally-lint"]


def test_the_gitlab_job_needs_no_stage_and_keeps_a_projects_workflow(team):
    config = with_advice(team, ".gitlab-ci.yml", "stages: [build]\n", ci="gitlab")
    assert (config["rally-lint"]["stage"], config["workflow"]["rules"][-1]) == (".post", {"when": "always"})
    assert with_advice(team, ".gitlab-ci.yml", "workflow: {name: ours}\n", ci="gitlab")["workflow"] == {"name": "ours"}


def test_a_new_project_asks_for_bound_approvals(team):
    drafts = {draft.path: draft.source.text for draft in init(open_project(team.root)).drafts}
    assert drafts["rally-lint.toml"] == "[gate]\nbound = true\n"
