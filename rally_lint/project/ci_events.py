"""What GitHub's and GitLab's events say about the change that a job is to check."""

import json
import os
import re
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rally_lint.disk.git import Git
from rally_lint.errors import RallyError

_GITLAB_TARGETS = (
    "CI_MERGE_REQUEST_PIPELINE_BASE_SHA",
    "CI_MERGE_REQUEST_TARGET_BRANCH_SHA",
    "CI_MERGE_REQUEST_DIFF_BASE_SHA",
)
# On a request's other events, such as a label or a review, the sender has pushed nothing.
_PUSHING_ACTIONS = ("opened", "synchronize", "")


class Event(NamedTuple):
    sort: Literal["request", "push", "new", "other"]
    # How to get the whole history on this service.
    full_history: str
    # A request's target, or what a push replaced. A `new` branch had nothing before.
    commit: str = ""
    # The commit that the job is about. For a request, that may be the service's trial merge.
    head: str = ""
    target_branch: str = ""
    # The request's own last commit, and whether HEAD may be the service's trial merge of it.
    request_head: str = ""
    may_be_trial_merge: bool = False
    # The job runs in the target branch's context, so a usual checkout lacks the request's code.
    runs_on_target: bool = False
    default_branch: str = ""
    on_default_branch: bool = False
    # A request's number, who opened it, and who made the push that started this job, as far as the event says.
    number: str = ""
    opened_by: str = ""
    pushed_by: str = ""
    is_merge_queue: bool = False


def ci_event(root: Path, git: Git | None) -> Event | None:
    """None outside CI, and for a project other than the one that the job is about."""
    env = os.environ
    is_gitlab = any(map(env.get, ("GITLAB_CI", "CI_COMMIT_BEFORE_SHA", *_GITLAB_TARGETS)))
    if not (env.get("GITHUB_EVENT_NAME") or is_gitlab) or not _is_the_jobs_project(root, git):
        return None
    if env.get("GITHUB_EVENT_NAME"):
        return _github(env["GITHUB_EVENT_NAME"], _payload(env.get("GITHUB_EVENT_PATH", "")))
    return _gitlab()


def _is_the_jobs_project(root: Path, git: Git | None) -> bool:
    # The event is about the repository that holds a submodule, and not about the submodule.
    if git and git.answer("rev-parse", "--show-superproject-working-tree"):
        return False
    workspace = os.environ.get("GITHUB_WORKSPACE") or os.environ.get("CI_PROJECT_DIR")
    if not workspace or root.is_relative_to(Path(workspace).resolve()):
        return True
    # In a container the checkout has another path, and the workspace's own is not there.
    commit = os.environ.get("GITHUB_SHA") or os.environ.get("CI_COMMIT_SHA")
    if git and commit:
        return git.commit(commit) is not None
    return not Path(workspace).exists()


def _payload(path: str) -> Any:
    try:
        return json.loads(Path(path).read_bytes())
    except (OSError, ValueError):
        raise RallyError("The event file at GITHUB_EVENT_PATH cannot be read. Mount it, or pass `--base`.") from None


def text_at(payload: Any, *keys: str) -> str:
    """A value inside a service's JSON, or nothing if it has none there."""
    for key in keys:
        if not isinstance(payload, dict):
            return ""
        payload = payload.get(key)
    return str(payload or "")


def _sha(text: str) -> str:
    """Both services write zeros for no commit."""
    return text if text.strip("0") else ""


def _github(name: str, payload: Any) -> Event:
    default = text_at(payload, "repository", "default_branch")
    branch = (text_at(payload, "ref") or os.environ.get("GITHUB_REF", "")).removeprefix("refs/heads/")
    event = Event(
        sort="other",
        full_history="Set `fetch-depth: 0` on actions/checkout.",
        head=os.environ.get("GITHUB_SHA", ""),
        default_branch=default,
        on_default_branch=branch == default if default else branch in ("main", "master"),
    )
    if name.startswith("pull_request"):
        return _pull_request(event, name, payload)
    if name == "merge_group":
        number = re.search(r"/pr-(\d+)-\w+$", text_at(payload, "merge_group", "head_ref"))
        return event._replace(
            sort="request",
            commit=text_at(payload, "merge_group", "base_sha"),
            head=text_at(payload, "merge_group", "head_sha") or event.head,
            number=number[1] if number else "",
            is_merge_queue=True,
        )
    if name != "push":
        return event
    before = _sha(text_at(payload, "before"))
    head = _sha(text_at(payload, "after")) or event.head
    return event._replace(sort="push" if before else "new", commit=before, head=head)


def _pull_request(event: Event, name: str, payload: Any) -> Event:
    if text_at(payload, "action") in _PUSHING_ACTIONS:
        event = event._replace(pushed_by=text_at(payload, "sender", "login"))
    if name == "pull_request_target":
        event = event._replace(runs_on_target=True, head="")
    return event._replace(
        sort="request",
        commit=text_at(payload, "pull_request", "base", "sha"),
        target_branch=os.environ.get("GITHUB_BASE_REF") or text_at(payload, "pull_request", "base", "ref"),
        request_head=text_at(payload, "pull_request", "head", "sha"),
        may_be_trial_merge=True,
        number=text_at(payload, "pull_request", "number"),
        opened_by=text_at(payload, "pull_request", "user", "login"),
    )


def _gitlab() -> Event:
    env = os.environ
    default = env.get("CI_DEFAULT_BRANCH", "")
    event = Event(
        sort="other",
        full_history='Set `GIT_DEPTH: "0"` for the job.',
        head=env.get("CI_COMMIT_SHA", ""),
        default_branch=default,
        on_default_branch=bool(default) and default in (env.get("CI_COMMIT_BRANCH"), env.get("CI_COMMIT_REF_NAME")),
    )
    for name in _GITLAB_TARGETS:
        target = _sha(env.get(name, ""))
        if target:
            return event._replace(
                sort="request",
                commit=target,
                # It is set only where the job's commit is a trial merge.
                request_head=env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", ""),
                number=env.get("CI_MERGE_REQUEST_IID", ""),
                pushed_by=env.get("GITLAB_USER_LOGIN", ""),
            )
    before = _sha(env.get("CI_COMMIT_BEFORE_SHA", ""))
    if before:
        return event._replace(sort="push", commit=before)
    if env.get("CI_PIPELINE_SOURCE", "push") == "push":
        return event._replace(sort="new")
    return event
