"""What GitHub's and GitLab's events say about the base."""

import json
import os
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rally_lint.errors import RallyError

_GITLAB_TARGETS = (
    "CI_MERGE_REQUEST_PIPELINE_BASE_SHA",
    "CI_MERGE_REQUEST_TARGET_BRANCH_SHA",
    "CI_MERGE_REQUEST_DIFF_BASE_SHA",
)


class Event(NamedTuple):
    """`commit` is a request's target, or what a push replaced. A `new` branch had nothing before."""

    sort: Literal["request", "push", "new", "other"]
    full_history: str
    commit: str = ""
    target_branch: str = ""
    # The request's own last commit, and whether HEAD may be the service's trial merge of it.
    request_head: str = ""
    may_be_trial_merge: bool = False
    forced: bool = False
    default_branch: str = ""
    on_default_branch: bool = False


def ci_event(root: Path) -> Event | None:
    """None outside CI, and for a repository other than the one that the job is about."""
    env = os.environ
    workspace = env.get("GITHUB_WORKSPACE") or env.get("CI_PROJECT_DIR")
    if workspace and not root.is_relative_to(Path(workspace).resolve()):
        return None
    if env.get("GITHUB_EVENT_NAME"):
        return _github(env["GITHUB_EVENT_NAME"], _payload(env.get("GITHUB_EVENT_PATH", "")))
    if any(map(env.get, ("GITLAB_CI", "CI_COMMIT_BEFORE_SHA", *_GITLAB_TARGETS))):
        return _gitlab()
    return None


def _payload(path: str) -> Any:
    try:
        return json.loads(Path(path).read_bytes())
    except (OSError, ValueError):
        raise RallyError("The event file at GITHUB_EVENT_PATH cannot be read. Mount it, or pass `--base`.") from None


def _at(payload: Any, *keys: str) -> str:
    for key in keys:
        payload = payload.get(key) if isinstance(payload, dict) else None
    return str(payload or "")


def _sha(text: str) -> str:
    """Both services write zeros for no commit."""
    return text if text.strip("0") else ""


def _github(name: str, payload: Any) -> Event:
    env = os.environ
    default = _at(payload, "repository", "default_branch")
    branch = (_at(payload, "ref") or env.get("GITHUB_REF", "")).removeprefix("refs/heads/")
    common: dict[str, Any] = {
        "full_history": "Set `fetch-depth: 0` on actions/checkout.",
        "default_branch": default,
        "on_default_branch": branch == default if default else branch in ("main", "master"),
    }
    if name.startswith("pull_request"):
        return Event(
            sort="request",
            commit=_at(payload, "pull_request", "base", "sha"),
            target_branch=env.get("GITHUB_BASE_REF") or _at(payload, "pull_request", "base", "ref"),
            request_head=_at(payload, "pull_request", "head", "sha"),
            may_be_trial_merge=True,
            forced=name == "pull_request_target",
            **common,
        )
    if name == "merge_group":
        return Event(sort="request", commit=_at(payload, "merge_group", "base_sha"), **common)
    before = _sha(_at(payload, "before"))
    if name != "push":
        return Event(sort="other", commit=before, **common)
    return Event(sort="push" if before else "new", commit=before, forced=bool(_at(payload, "forced")), **common)


def _gitlab() -> Event:
    env = os.environ
    default = env.get("CI_DEFAULT_BRANCH", "")
    common: dict[str, Any] = {
        "full_history": 'Set `GIT_DEPTH: "0"` for the job.',
        "default_branch": default,
        "on_default_branch": bool(default) and default in (env.get("CI_COMMIT_BRANCH"), env.get("CI_COMMIT_REF_NAME")),
    }
    if target := next(filter(None, (_sha(env.get(name, "")) for name in _GITLAB_TARGETS)), ""):
        return Event(
            sort="request", commit=target, request_head=env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", ""), **common
        )
    before = _sha(env.get("CI_COMMIT_BEFORE_SHA", ""))
    if before:
        return Event(sort="push", commit=before, **common)
    is_push = env.get("CI_PIPELINE_SOURCE", "push") == "push"
    return Event(sort="new" if is_push else "other", **common)
