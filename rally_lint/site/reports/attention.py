"""The overview's list of what waits on someone, with the most urgent first."""

from collections.abc import Iterator

from rally_lint.ops.documents import unanswered, waiting_since
from rally_lint.ops.threads import Verdict
from rally_lint.site.markup import Html, badge, heading, joined, moment, quiet, tag
from rally_lint.site.reports.threads import thread_link
from rally_lint.site.thread_wording import VERDICTS, whose_turn
from rally_lint.site.view import View, anchor_of
from rally_lint.text import spelling
from rally_lint.text.wording import counted, shorten

_MAX_ITEMS = 25
_MAX_DETAIL = 240
# The kinds that ask for help, each with its badge and the section that says what is needed.
_REQUESTS = (("failure-report", "Failure", "Help Needed"), ("question", "Question", "Question"))


def needs_attention(view: View) -> Html:
    items = [*_blocking(view), *_overlaps(view), *_requests(view), *_threads(view), *_errors(view)]
    if len(items) > _MAX_ITEMS:
        items[_MAX_ITEMS:] = [tag("li", f"{len(items) - _MAX_ITEMS} more")]
    return joined(heading("Needs attention"), tag("ul.list.card", items) if items else quiet("Nothing is waiting."))


def _item(tone: str, word: str, title: object, detail: object) -> Html:
    return tag("li.item", badge(tone, word), tag("div", tag("strong", title), tag("div.quiet", detail)))


def _blocking(view: View) -> Iterator[Html]:
    for event in view.status.escalations:
        command = tag("code", f"rally-lint coord ack {event.revision}")
        detail = [f"From {event.name}, ", moment(event.ts), ". Settle it with ", command]
        yield _item("bad", "Escalation", event.reason, detail)
    for blocker in view.team.blockers:
        title = view.link(f"{blocker.actor} holds {blocker.step or 'the run'}", "runs")
        yield _item("bad", blocker.verdict.title(), title, blocker.requested_action)


def _overlaps(view: View) -> Iterator[Html]:
    for one, other, path in view.team.overlaps:
        title = view.link(f"{one.name} and {other.name}", "ownership")
        yield _item("warn", "Overlap", title, ["Both may write ", tag("code", path)])


def _requests(view: View) -> Iterator[Html]:
    for kind, word, section in _REQUESTS:
        for parsed, document in unanswered(view.documents, kind):
            task = document.root.string("Task") or document.root.text
            title = view.link(task, "project", anchor=anchor_of(parsed.source.path))
            yield _item("warn", word, title, shorten(document.root.string(section), _MAX_DETAIL))


def _threads(view: View) -> Iterator[Html]:
    for place, state in enumerate(view.documents.threads):
        if state.awaits_review:
            sender = ", ".join(spelling.agent_names(state.last.author)) or "Someone"
            detail = [f"{sender} waits on {whose_turn(state)}. Asked ", moment(waiting_since(view.documents, state))]
            yield _item("busy", "Review", thread_link(view, place), detail)
        elif state.verdict in (Verdict.STALE, Verdict.NOT_COUNTED):
            _, words = VERDICTS[state.verdict]
            yield _item("warn", "Approval", thread_link(view, place), words)


def _errors(view: View) -> Iterator[Html]:
    errors = view.documents.report.errors
    if errors:
        yield _item("warn", "Lint", view.link(counted(errors, "error"), "health"), "In the protocol's documents")
