"""The base, locally and for each CI event, in real clones."""

import json
import os
import subprocess

import pytest
import yaml

from tests.history.test_append_only import FIRST, NEW, OLD
from tests.support import CHECKOUT, MEMORY, PROGRAM, Repo

ZEROS = "0" * 40


class Origin(Repo):
    """`work` branches from main, loses an entry and goes on. Main moves on too, and a request's trial merge exists."""

    def build(self):
        self.start = self.init().write(MEMORY, OLD).commit()
        self.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.git("checkout", "-q", "-b", "work")
        self.loss = self.edit(MEMORY, FIRST, "").commit()
        self.tip = self.write("a.txt", "a").commit()
        self.git("checkout", "-q", "main")
        self.main = self.append(MEMORY, "- Long tests\n").commit()
        self.git("checkout", "-q", "--detach")
        self.git("merge", "-q", "--no-edit", "work")
        self.merge = self.git("rev-parse", "HEAD")
        self.git("update-ref", "refs/pull/1/merge", self.merge)
        self.git("checkout", "-q", "main")
        return self

    def checkout(self, commit, depth=0):
        """As actions/checkout does it."""
        clone = Repo(self.root.parent / "clone").init()
        clone.git("remote", "add", "origin", self.root.as_uri())
        clone.git(
            "fetch",
            "-q",
            "origin",
            commit,
            *([f"--depth={depth}"] if depth else ["+refs/heads/*:refs/remotes/origin/*"]),
        )
        clone.git("checkout", "-q", "--detach", commit)
        return clone

    def github(self, name, ref="work", **payload):
        file = self.root.parent / "event.json"
        file.write_text(json.dumps({"ref": f"refs/heads/{ref}", "repository": {"default_branch": "main"}, **payload}))
        return {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(file)}

    def gitlab(self, **variables):
        return {"GITLAB_CI": "true", "CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BEFORE_SHA": ZEROS, **variables}

    def request(self, name="pull_request"):
        return self.github(name, pull_request={"base": {"sha": self.start, "ref": "main"}, "head": {"sha": self.tip}})


@pytest.fixture
def origin(tmp_path):
    return Origin(tmp_path / "origin").build()


EVENTS = {
    "pull request": lambda o: (o.merge, o.request(), o.main),
    "pull request's head": lambda o: (o.tip, o.request(), o.start),
    "merge queue": lambda o: (o.merge, o.github("merge_group", merge_group={"base_sha": o.main}), o.main),
    "push": lambda o: (o.tip, o.github("push", before=o.start), o.start),
    "first push": lambda o: (o.tip, o.github("push", before=ZEROS, created=True), o.start),
    "force push": lambda o: (o.tip, o.github("push", before="1" * 40, forced=True), o.start),
    "manual": lambda o: (o.tip, o.github("workflow_dispatch"), o.start),
    "merge request": lambda o: (
        o.tip,
        o.gitlab(CI_MERGE_REQUEST_DIFF_BASE_SHA=o.start, CI_MERGE_REQUEST_TARGET_BRANCH_SHA=""),
        o.start,
    ),
    "merge train": lambda o: (
        o.merge,
        o.gitlab(CI_MERGE_REQUEST_DIFF_BASE_SHA=o.start, CI_MERGE_REQUEST_TARGET_BRANCH_SHA=o.main),
        o.main,
    ),
    "GitLab push": lambda o: (o.tip, o.gitlab(CI_COMMIT_BEFORE_SHA=o.start), o.start),
    "GitLab first push": lambda o: (o.tip, o.gitlab(), o.start),
    "GitLab force push": lambda o: (o.tip, o.gitlab(CI_COMMIT_BEFORE_SHA="1" * 40), o.start),
}


def assert_loss_found(report, base):
    assert (report["base"], [found["rule"] for found in report["findings"]]) == (base, ["memory-rewritten"])


@pytest.mark.parametrize("event", EVENTS)
def test_each_event_in_a_full_clone(origin, event):
    commit, environment, base = EVENTS[event](origin)
    assert_loss_found(origin.checkout(commit).json(env=environment), base)


@pytest.mark.parametrize("event", EVENTS)
def test_each_event_in_a_shallow_clone_stops_with_the_remedy(origin, event):
    commit, environment, _ = EVENTS[event](origin)
    done = origin.checkout(commit, depth=1).run(env=environment)
    assert done.returncode == 2
    assert ("GIT_DEPTH" if "GITLAB_CI" in environment else "fetch-depth: 0") in done.stderr


def test_a_depth_of_two_serves_a_pull_request_and_says_what_it_misses(origin):
    report = origin.checkout(origin.merge, depth=2).json(env=origin.request())
    assert_loss_found(report, origin.main)
    assert "shallow" in report["not_checked"][0]


def test_the_default_branchs_first_push_has_no_base(origin):
    report = origin.checkout(origin.main).json(env=origin.github("push", "main", before=ZEROS))
    assert report["base"] is None
    assert "first push" in report["not_checked"][0]


def test_a_force_push_loses_what_it_drops(origin):
    clone = origin.checkout(origin.start)
    assert_loss_found(clone.json(env=origin.github("push", "main", before=origin.main, forced=True)), origin.main)
    done = clone.run(env=origin.github("push", "main", before="1" * 40, forced=True))
    assert (done.returncode, f"git fetch origin {'1' * 40}" in done.stderr) == (2, True)
    dropped = clone.append(MEMORY, f"\n{NEW}").commit()
    clone.git("reset", "-q", "--hard", origin.start)
    assert_loss_found(clone.json(env=origin.github("push", before=dropped, forced=True)), origin.start)


def test_pull_request_target_is_refused(origin):
    done = origin.checkout(origin.main).run(env=origin.request("pull_request_target"))
    assert (done.returncode, "pull_request_target" in done.stderr) == (2, True)


def test_an_event_about_another_repository_is_ignored(origin, ferry):
    assert ferry.run(env=origin.request() | {"GITHUB_WORKSPACE": str(origin.root)}).returncode == 0


def step(name):
    action = yaml.safe_load((CHECKOUT / "action.yml").read_text())
    return next(one["run"] for one in action["runs"]["steps"] if one.get("name") == name)


@pytest.mark.parametrize("event", ["pull request", "first push", "force push"])
def test_the_actions_scripts_get_the_history_and_report(origin, tmp_path, event):
    commit, environment, _ = EVENTS[event](origin)
    clone = origin.checkout(commit, depth=1)
    (tmp_path / "rally-lint/bin").mkdir(parents=True)
    (tmp_path / "rally-lint/bin/rally-lint").symlink_to(PROGRAM)
    summary = tmp_path / "summary.md"
    environment |= {
        "BEFORE": "1" * 40 * (event == "force push"),
        "RUNNER_TEMP": str(tmp_path),
        "COMMAND": "check",
        "ARGS": "",
    }
    script = step("Fetch the history") + step("Check")
    environment = os.environ | environment | {"GITHUB_STEP_SUMMARY": str(summary)}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], cwd=clone.root, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 1, done.stderr
    assert f"::error file={MEMORY}" in done.stdout
    assert "memory-rewritten" in summary.read_text()


def test_the_gitlab_job_gets_the_default_branch_and_reports(origin):
    clone = origin.checkout(origin.tip)
    clone.git("update-ref", "-d", "refs/remotes/origin/main")
    job = yaml.safe_load((CHECKOUT / "docs/templates/ci/gitlab.yml").read_text())["rally-lint"]
    environment = os.environ | origin.gitlab() | {"PATH": f"{os.path.dirname(PROGRAM)}:{os.environ['PATH']}"}
    assert (
        subprocess.run(["bash", "-ec", "\n".join(job["script"][1:])], cwd=clone.root, env=environment).returncode == 1
    )
    assert json.loads(clone.read(job["artifacts"]["reports"]["codequality"]))[0]["check_name"] == "memory-rewritten"


def test_locally_the_remotes_default_branch_comes_first(origin, tmp_path):
    origin.git("branch", "-m", "main", "trunk")
    origin.git("clone", "-q", "-c", "core.autocrlf=true", str(origin.root), str(tmp_path / "local"))
    local = Repo(tmp_path / "local")
    local.git("checkout", "-q", "work")
    local.git("branch", "main")
    assert "\r\n" in local.read(MEMORY)
    assert_loss_found(local.json(), origin.start)


def test_a_worktree_and_a_submodule_each_have_their_own_history(origin, ferry, tmp_path):
    origin.git("worktree", "add", "-q", str(tmp_path / "tree"), "work")
    assert_loss_found(Repo(tmp_path / "tree").json(), origin.start)
    ferry.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "-b", "work", str(origin.root), "vendor")
    assert ferry.json()["findings"] == []
    assert_loss_found(ferry.json(cwd="vendor"), origin.start)
    assert [file["path"] for file in ferry.json("gate")["changed_files"]] == [".gitmodules", "vendor"]


@pytest.mark.parametrize(("revision", "is_offered"), [("topic", True), ("HEAD~5", False)])
def test_a_fetch_is_offered_only_for_a_name_that_a_remote_could_have(ferry, revision, is_offered):
    assert ("git fetch origin" in ferry.run("--base", revision).stderr) is is_offered
