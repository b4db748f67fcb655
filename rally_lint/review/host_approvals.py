"""People and bots: the requests that pass on the code host's word, if the base's configuration allows that."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rally_lint.project.ci_events import Event
from rally_lint.review.approval import Approval
from rally_lint.review.change import Change
from rally_lint.review.host_replies import Request
from rally_lint.review.patches import Patch, version_of
from rally_lint.text.wording import shorten

TRUSTED_AUTHORS = "gate.trusted-authors"
HOST_APPROVALS = "gate.host-approvals"


class _Consent(NamedTuple):
    setting: str
    account: str
    caveat: str = ""


def host_approvals(change: Change, replies: Sequence[Request] | None, not_checked: list[str]) -> Iterator[Approval]:
    """Each covers a file's change as the request's head has it, so a merge queue and a push give the same verdict."""
    settings, event = change.project.base_settings, change.history.base.event
    if not (settings.gate_trusted_authors or settings.gate_host_approvals):
        return
    if settings.gate_host_approvals and replies is None:
        not_checked.append("approvals on the code host (no `--approvals` file was given)")
    for request, pushed_by in _requests(change, event, replies or []):
        consent = _trust(request, pushed_by, settings.gate_trusted_authors)
        if consent is None and settings.gate_host_approvals:
            consent = _approval(request, pushed_by)
        if consent is None:
            continue
        patches = _patches(change, request.head)
        if patches is None:
            not_checked.append(f"request {shorten(request.number, 20)} (its head is not in this clone; fetch it)")
            continue
        for path, patch in patches.items():
            yield Approval(
                path,
                patch,
                change.contents,
                setting=consent.setting,
                on_word_of=consent.account,
                caveat=consent.caveat,
                is_last_word=consent.setting == HOST_APPROVALS,
            )


def _requests(change: Change, event: Event | None, replies: Sequence[Request]) -> Iterator[tuple[Request, str | None]]:
    """The requests that this change is made of, each with who pushed last. That is None once it is queued or merged."""
    head = change.history.base.heads[0]
    if event and event.sort == "request" and not event.is_merge_queue:
        numbered = [request for request in replies if request.number and request.number == event.number]
        request = numbered[-1] if numbered else next(iter(replies), Request())
        yield (
            replace(request, head=event.request_head or head, author=event.opened_by or request.author),
            event.pushed_by,
        )
        return
    for request in replies:
        is_queued = event is not None and event.is_merge_queue and request.number == event.number
        is_merged_here = not request.merged_as.isdisjoint(change.graph.step_of)
        if request.head and (is_queued or is_merged_here):
            yield request, None
        elif event is None and request.head == head:
            # Outside CI, as when somebody tries the gate with a file that they fetched.
            yield request, ""


def _trust(request: Request, pushed_by: str | None, trusted: Sequence[str]) -> _Consent | None:
    accounts = {account.casefold() for account in trusted}
    if request.author.casefold() not in accounts:
        return None
    if pushed_by is None:
        return _Consent(TRUSTED_AUTHORS, request.author, "only the request's own run can tell who last pushed to it")
    return _Consent(TRUSTED_AUTHORS, request.author) if pushed_by.casefold() in accounts else None


def _approval(request: Request, pushed_by: str | None) -> _Consent | None:
    if any(decision.state == "CHANGES_REQUESTED" for decision in request.decisions.values()):
        return None
    # GitLab's event does not name the author. With no word on it, whoever started the job is taken for it.
    author = request.author or pushed_by or ""
    undated = None
    for account, decision in request.decisions.items():
        if decision.state != "APPROVED" or account.casefold() == author.casefold():
            continue
        if decision.commit:
            if decision.commit == request.head:
                return _Consent(HOST_APPROVALS, account)
        elif decision.moment and request.pushed_at:
            if request.head in request.pushed_at and decision.moment >= request.pushed_at[request.head]:
                return _Consent(HOST_APPROVALS, account)
        else:
            undated = _Consent(HOST_APPROVALS, account, "the host's replies do not say that it is of the present head")
    return undated


def _patches(change: Change, head: str) -> dict[str, Patch] | None:
    """What the request changes, of the files that need review."""
    git = change.history.git
    commit = git.commit(head)
    fork = git.merge_base(commit, change.history.base.commit) if commit else None
    if commit is None or fork is None:
        return None
    before, after = change.graph.tree(fork), change.graph.tree(commit)
    paths = (path for path in change.to_review if before.get(path) != after.get(path))
    return {path: Patch(version_of(before.get(path)), version_of(after.get(path))) for path in paths}
