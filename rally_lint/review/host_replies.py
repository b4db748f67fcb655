"""Reads a code host's own JSON about requests and their approvals.

A file holds any number of replies, one after another, as paging gives them. Each item is known by its keys.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from rally_lint.errors import RallyError
from rally_lint.project.ci_events import text_at
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import shorten

_NOT_SPACE = lazy(r"\S")
# On a public GitHub repository anybody can approve. These have never had anything to do with it.
_STRANGERS = ("NONE", "FIRST_TIMER", "FIRST_TIME_CONTRIBUTOR", "MANNEQUIN")
# A comment, or a review that has not been sent, leaves its author's last decision as it was.
_DECISIONS = ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")


class Decision(NamedTuple):
    state: str
    # GitHub says which commit it is about. GitLab says only when it was made.
    commit: str = ""
    moment: datetime | None = None


@dataclass
class Request:
    number: str = ""
    author: str = ""
    head: str = ""
    # The commits that merging it made. Empty if it is not merged.
    merged_as: set[str] = field(default_factory=set)
    # Each account's last.
    decisions: dict[str, Decision] = field(default_factory=dict)
    # When each head was first pushed, from GitLab's list of versions.
    pushed_at: dict[str, datetime] = field(default_factory=dict)


def requests_in(text: str) -> list[Request]:
    """A request's own object comes before the replies about it. Replies with none before them make a request too."""
    requests = [Request()]
    for item in _items(text):
        if "commit_id" in item and "state" in item:
            _add_github_review(requests[-1], item)
        elif "approved_by" in item:
            _add_gitlab_approvals(requests[-1], item)
        elif "head_commit_sha" in item:
            _add_gitlab_version(requests[-1], item)
        elif "number" in item and "head" in item:
            requests.append(_pull_request(item))
        elif "iid" in item and "sha" in item:
            requests.append(_merge_request(item))
        else:
            said = shorten(text_at(item, "message") or text_at(item, "error") or json.dumps(item), 80)
            raise RallyError(f"The approvals file has a reply that is no request or review ({said}). Fetch it again.")
    return requests


def _items(text: str) -> Iterator[dict[str, Any]]:
    decoder, position = json.JSONDecoder(), 0
    while start := _NOT_SPACE.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise RallyError(f"The approvals file is not JSON: {shorten(str(error), 100)}. Fetch it again.") from None
        waiting = [value]
        while waiting:
            item = waiting.pop()
            if isinstance(item, list):
                waiting += reversed(item)
            elif isinstance(item, dict):
                yield item
            else:
                raise RallyError("The approvals file has a value that is no object or list. Fetch it again.")


def _pull_request(item: dict[str, Any]) -> Request:
    request = Request(text_at(item, "number"), text_at(item, "user", "login"), text_at(item, "head", "sha"))
    # An open request has the id of its trial merge there.
    if item.get("merged_at"):
        request.merged_as = {text_at(item, "merge_commit_sha")}
    return request


def _merge_request(item: dict[str, Any]) -> Request:
    request = Request(text_at(item, "iid"), text_at(item, "author", "username"), text_at(item, "sha"))
    if item.get("state") == "merged":
        request.merged_as = {text_at(item, key) for key in ("merge_commit_sha", "squash_commit_sha", "sha")}
    return request


def _add_github_review(request: Request, item: dict[str, Any]) -> None:
    """GitHub lists them oldest first. A deleted account's has no user."""
    account, state = text_at(item, "user", "login"), text_at(item, "state").upper()
    if account and state in _DECISIONS and item.get("author_association") not in _STRANGERS:
        request.decisions[account] = Decision(state, commit=text_at(item, "commit_id") or "unknown")


def _add_gitlab_approvals(request: Request, item: dict[str, Any]) -> None:
    """Its `approved` is true with no approver at all where no rule applies, so only the list counts."""
    approvers = item["approved_by"]
    if not isinstance(approvers, list):
        return
    for approver in approvers:
        if account := text_at(approver, "user", "username"):
            request.decisions[account] = Decision("APPROVED", moment=_moment(text_at(approver, "approved_at")))


def _add_gitlab_version(request: Request, item: dict[str, Any]) -> None:
    head, moment = text_at(item, "head_commit_sha"), _moment(text_at(item, "created_at"))
    # A head gets a new version when its target moves, too.
    if moment:
        request.pushed_at[head] = min(moment, request.pushed_at.get(head, moment))


def _moment(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        return None
