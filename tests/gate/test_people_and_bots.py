"""`gate.trusted-authors`, `gate.host-approvals` and `gate.reverts`, and the script that fetches the host's replies."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from rally_lint.errors import RallyError
from rally_lint.report.text import render_text
from tests.gate.conftest import OTHER, TABLE, set_row
from tests.support import CHECKOUT, PROGRAM

SETTINGS = '[gate]\ntrusted-authors = ["dependabot[bot]"]\nhost-approvals = true\nreverts = true\n'
BOT = "dependabot[bot]"


@pytest.fixture
def request_(team, monkeypatch, tmp_path):
    """One unreviewed commit on a base that has all three settings on."""
    team.main = team.branch("main").write("rally-lint.toml", SETTINGS).commit()
    team.head = set_row(team.branch("work"), 10, "mine").commit()

    def github(name="pull_request", author="writer", sender=None, **payload):
        if name == "pull_request":
            request = {"number": 7, "user": {"login": author}, "head": {"sha": team.head}, "base": {"sha": team.main}}
            payload = {
                "action": "synchronize",
                "pull_request": request,
                "sender": {"login": sender or author},
            } | payload
        (tmp_path / "event.json").write_text(json.dumps({"repository": {"default_branch": "main"}, **payload}))
        monkeypatch.setenv("GITHUB_EVENT_NAME", name)
        monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
        return team

    def gitlab():
        variables = {"GITLAB_CI": "true", "CI_MERGE_REQUEST_IID": "7", "CI_MERGE_REQUEST_DIFF_BASE_SHA": team.main}
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return team

    team.github, team.gitlab = github, gitlab
    return team


def review(account, state, commit, association="MEMBER"):
    return {"user": {"login": account}, "state": state, "commit_id": commit, "author_association": association}


@pytest.mark.parametrize(
    ("event", "passes"),
    [
        ({"author": BOT}, True),
        ({"author": BOT, "sender": "writer"}, False),
        ({"author": "writer", "sender": BOT}, False),
        ({"author": BOT, "action": "labeled"}, False),
    ],
)
def test_a_trusted_author_must_have_opened_it_and_pushed_last(request_, event, passes):
    report = request_.github(**event).gate()
    assert (not report.failed(), "`gate.trusted-authors` passed 1 file" in render_text(report)) == (passes, passes)


def test_only_the_bases_settings_count(request_):
    request_.main = request_.git("rev-parse", "main~")
    report = request_.github(author=BOT).gate(host_replies=json.dumps([review("peer", "APPROVED", request_.head)]))
    assert {found.rule for found in report.diagnostics} == {"guard-weakened", "unreviewed-change"}


@pytest.mark.parametrize(
    ("pages", "passes"),
    [
        ([[]], False),
        ([[("peer", "APPROVED", "head")]], True),
        (
            [[("peer", "CHANGES_REQUESTED", "main")], [("peer", "APPROVED", "head"), ("peer", "COMMENTED", "head")]],
            True,
        ),
        ([[("peer", "APPROVED", "main")]], False),
        ([[("peer", "DISMISSED", "head")]], False),
        ([[("Writer", "APPROVED", "head")]], False),
        ([[("passer-by", "APPROVED", "head", "NONE")]], False),
        ([[("peer", "APPROVED", "head")], [("other", "CHANGES_REQUESTED", "head")]], False),
    ],
)
def test_githubs_reviews(request_, pages, passes):
    replies = (
        [review(account, state, getattr(request_, commit), *rest) for account, state, commit, *rest in page]
        for page in pages
    )
    assert request_.github().passes(host_replies="".join(map(json.dumps, replies))) is passes


def gitlab_replies(head, approver, hour):
    approvers = [{"user": {"username": approver}, "approved_at": f"2026-05-04T{hour}:00:00.000Z"}] if approver else []
    return {
        "": {"iid": 7, "sha": head, "state": "opened", "author": {"username": "writer"}},
        "/approvals": {"approved": True, "approved_by": approvers},
        "/versions": [{"head_commit_sha": head, "created_at": "2026-05-04T11:00:00.000Z"}],
    }


@pytest.mark.parametrize(
    ("approver", "hour", "passes"), [("peer", 12, True), ("peer", 10, False), ("writer", 12, False), ("", 12, False)]
)
def test_gitlabs_approvals(request_, approver, hour, passes):
    replies = "\n".join(map(json.dumps, gitlab_replies(request_.head, approver, hour).values()))
    assert request_.gitlab().passes(host_replies=replies) is passes


@pytest.mark.parametrize("text", ["<html>", '{"message": "Bad credentials"}', "[1]"])
def test_a_reply_that_is_none_stops_the_gate(team, text):
    with pytest.raises(RallyError, match="approvals file"):
        team.gate(host_replies=text)


@pytest.fixture
def host():
    """Answers from `host.replies`, in pages."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            reply, query = server.replies.get(address.path), parse_qs(address.query)
            if isinstance(reply, list):
                size, page = int(query["per_page"][0]), int(query["page"][0])
                reply = reply[size * (page - 1) : size * page]
            self.send_response(200 if reply is not None and self.headers["Authorization"] == "Bearer secret" else 403)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.address = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def run_script(team, script, **variables):
    path = f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "no_proxy": "127.0.0.1"} | variables
    return subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], cwd=team.root, env=environment, capture_output=True, text=True
    )


def run_action(team, host, tmp_path, token="secret"):
    (tmp_path / "rally-lint/bin").mkdir(parents=True)
    (tmp_path / "rally-lint/bin/rally-lint").symlink_to(PROGRAM)
    script = yaml.safe_load((CHECKOUT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    github = {"GITHUB_API_URL": host.address, "GITHUB_REPOSITORY": "o/r", "GITHUB_ACTION_PATH": str(CHECKOUT)}
    return run_script(team, script, COMMAND="gate", ARGS="", TOKEN=token, RUNNER_TEMP=str(tmp_path), **github)


@pytest.mark.parametrize("when", ["request", "queue", "push", "no permission"])
def test_the_action_gives_an_approved_request_one_verdict(request_, host, tmp_path, when):
    team = request_
    pull = {"number": 7, "user": {"login": "writer"}, "head": {"sha": team.head}}
    reviews = [review("other", "COMMENTED", team.head)] * 100 + [review("peer", "APPROVED", team.head)]
    host.replies = {"/repos/o/r/pulls/7": pull, "/repos/o/r/pulls/7/reviews": reviews}
    team.github()
    if when in ("queue", "push"):
        before = set_row(team.branch("main", "main"), 12, "main").commit()
        team.git("merge", "-q", "--squash", "work")
        merged = team.commit()
        host.replies[f"/repos/o/r/commits/{merged}/pulls"] = [pull | {"merged_at": "2026", "merge_commit_sha": merged}]
        team.github("push", ref="refs/heads/main", before=before)
    if when == "queue":
        team.github(
            "merge_group", merge_group={"base_sha": before, "head_ref": f"gh-readonly-queue/main/pr-7-{before}"}
        )
    done = run_action(team, host, tmp_path, token="other" if when == "no permission" else "secret")
    if when == "no permission":
        assert (done.returncode, "could not be fetched" in done.stdout) == (1, True)
    else:
        assert (done.returncode, "`gate.host-approvals` passed 1 file: peer approved" in done.stdout) == (0, True)


def test_the_gitlab_job_fetches_the_approvals(request_, host):
    replies = gitlab_replies(request_.head, "peer", 12)
    host.replies = {f"/projects/3/merge_requests/7{end}": reply for end, reply in replies.items()}
    job = yaml.safe_load((CHECKOUT / "docs/templates/ci/gitlab.yml").read_text())["rally-lint"]
    variables = {"CI_API_V4_URL": host.address, "CI_PROJECT_ID": "3", "RALLY_LINT_TOKEN": "secret"}
    done = run_script(request_.gitlab(), job["script"][-1], RALLY_LINT_COMMAND="gate", **variables)
    assert (done.returncode, "`gate.host-approvals` passed" in done.stdout) == (0, True), done.stderr


def test_a_revert_passes_only_if_it_is_whole_and_exact(request_):
    team = request_
    team.write(OTHER, "b = 2\n").squash()
    commit = team.git("rev-parse", "HEAD")
    set_row(team.branch("main", "work"), 30, "since").commit()
    team.branch("back").git("revert", "--no-edit", commit)
    assert f"`gate.reverts` passed 2 files: it reverts commit {commit[:7]}" in render_text(team.gate())
    assert team.write(OTHER, "b = 2\n").states() == {TABLE: "unreviewed"}
    assert team.write(OTHER, "b = 0\n").states() == {TABLE: "unreviewed", OTHER: "unreviewed"}


def test_with_the_setting_off_a_revert_is_named_and_fails(team):
    set_row(team.branch("main"), 10, "mine").commit()
    team.branch("back").git("revert", "--no-edit", "HEAD")
    (found,) = team.gate().diagnostics
    assert "does not set `gate.reverts`" in found.message
