"""Saves what the code host says about this job's request, for `rally-lint gate --approvals FILE`.

Usage: python fetch_approvals.py FILE, in the checkout. The token is in RALLY_LINT_TOKEN.

The GitHub action and the GitLab job run this script, so that rally-lint itself needs no network. For a push it saves
the requests that the push merged. If the host does not answer, FILE is left empty and the gate sees no approval.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

PAGE_SIZE = 100
# For a longer push, the requests of its older commits are not looked up.
MAX_COMMITS = 100
TIMEOUT_SECONDS = 30
# Leaves a checkout's own credentials aside, and gives git the token with no trace of it in a command line.
WITH_TOKEN = (
    *("-c", "credential.helper="),
    *("-c", 'credential.helper=!f() { echo username=x-access-token; echo "password=$RALLY_LINT_TOKEN"; }; f'),
)


def get(address: str) -> Any:
    request = Request(address, headers={"Accept": "application/json", "User-Agent": "rally-lint"})
    if token := os.environ.get("RALLY_LINT_TOKEN"):
        # A redirect may lead to another host, which must not get the token.
        request.add_unredirected_header("Authorization", f"Bearer {token}")
    with urlopen(request, timeout=TIMEOUT_SECONDS) as reply:
        return json.load(reply)


def get_all(address: str) -> list[Any]:
    """Both hosts take the same paging parameters."""
    items: list[Any] = []
    page = 1
    while True:
        found = get(f"{address}?per_page={PAGE_SIZE}&page={page}")
        items += found
        if len(found) < PAGE_SIZE:
            return items
        page += 1


def git(*arguments: str) -> str | None:
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    done = subprocess.run(["git", *arguments], capture_output=True, text=True, env=environment, check=False)
    return None if done.returncode else done.stdout


def fetch_head(commit: str, ref: str) -> None:
    """After a squash or a rebase, no branch leads to the commit that was approved."""
    if git("cat-file", "-e", f"{commit}^{{commit}}") is not None:
        return
    fetch = ("fetch", "--quiet", "--no-tags", "origin", ref)
    if git(*fetch) is None:
        git(*WITH_TOKEN, *fetch)


def pushed_commits(before: str) -> list[str]:
    if not before.strip("0"):
        return []
    return (git("rev-list", "--first-parent", f"--max-count={MAX_COMMITS}", f"{before}..HEAD", "--") or "").split()


def github() -> Iterator[Any]:
    api = f"{os.environ.get('GITHUB_API_URL', 'https://api.github.com')}/repos/{os.environ['GITHUB_REPOSITORY']}"
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if "pull_request" in event:
        requests = [event["pull_request"]]
    elif "merge_group" in event:
        numbers = re.findall(r"/pr-(\d+)-\w+$", event["merge_group"]["head_ref"])
        requests = [get(f"{api}/pulls/{number}") for number in numbers]
    else:
        commits = pushed_commits(event.get("before", ""))
        requests = [request for commit in commits for request in get_all(f"{api}/commits/{commit}/pulls")]
    for number, request in {request["number"]: request for request in requests}.items():
        fetch_head(request["head"]["sha"], f"refs/pull/{number}/head")
        yield request
        yield get_all(f"{api}/pulls/{number}/reviews")


def gitlab() -> Iterator[Any]:
    # A request from a fork belongs to the project that it is to be merged into.
    project = os.environ.get("CI_MERGE_REQUEST_PROJECT_ID") or os.environ["CI_PROJECT_ID"]
    api = f"{os.environ['CI_API_V4_URL']}/projects/{project}"
    if number := os.environ.get("CI_MERGE_REQUEST_IID"):
        requests = [get(f"{api}/merge_requests/{number}")]
    else:
        commits = pushed_commits(os.environ.get("CI_COMMIT_BEFORE_SHA", ""))
        requests = [one for commit in commits for one in get_all(f"{api}/repository/commits/{commit}/merge_requests")]
    for iid, request in {request["iid"]: request for request in requests}.items():
        fetch_head(request["sha"], f"refs/merge-requests/{iid}/head")
        yield request
        yield get(f"{api}/merge_requests/{iid}/approvals")
        yield get_all(f"{api}/merge_requests/{iid}/versions")


def main(file: Path) -> None:
    file.write_text("")
    try:
        replies = list(gitlab() if os.environ.get("GITLAB_CI") else github())
    except (OSError, ValueError, KeyError) as error:
        print(
            f"The approvals could not be fetched ({error}), so none on the code host will count. "
            "That matters only under `gate.host-approvals` or `gate.trusted-authors`: let the token read requests."
        )
        return
    file.write_text("".join(f"{json.dumps(reply)}\n" for reply in replies))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
