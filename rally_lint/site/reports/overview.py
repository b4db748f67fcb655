"""What is blocked, who owns what, and who waits on whom."""

import re
from collections.abc import Iterator
from functools import partial

from rally_lint.channel.types import Json
from rally_lint.parse.node import Node
from rally_lint.site.markup import Html, badge, heading, joined, moment, quiet, tag
from rally_lint.site.reports import Sheet
from rally_lint.site.reports.activity import activity_item
from rally_lint.site.reports.threads import thread_link
from rally_lint.site.view import View, anchor_of, page_of
from rally_lint.text import spelling
from rally_lint.text.wording import counted, listed, shorten

_MAX_ITEMS = 25


def build(view: View) -> Iterator[Sheet]:
    yield page_of("overview"), "Overview", partial(_body, view)


def _body(view: View) -> Html:
    if not view.documents.files and not view.has_channel:
        command = tag(
            "pre.plain",
            'rally-lint memory add "First decision" --decision "..." --rationale "..."\nrally-lint coord '
            'init TOPIC "What the run does"',
        )
        templates = tag("a", "a template", href=view.address("templates/index.md"))
        return tag(
            "div.card",
            heading("How to start"),
            tag(
                "p",
                "This project has no protocol documents yet. Copy ",
                templates,
                " into ",
                tag("code", ".ai/"),
                ", or run:",
            ),
            command,
        )
    items = list(_attention(view))
    more = tag("li", f"{len(items) - _MAX_ITEMS} more") if len(items) > _MAX_ITEMS else None
    return joined(
        _banner(view),
        heading("Needs attention"),
        tag("ul.list.card", items[:_MAX_ITEMS], more) if items else quiet("Nothing is waiting."),
        tag(
            "div.grid",
            tag("div.card", heading("Current task"), list(_tasks(view)) or quiet("No active task.")),
            tag("div.card", _team(view)),
        ),
        heading("Recent activity"),
        tag("ul.list.activity", map(activity_item, reversed(view.activity[-12:])))
        if view.activity
        else quiet("Nothing has been posted."),
        _inbox(view) if view.options.inbox_bodies else None,
    )


def _banner(view: View) -> Html:
    status = view.status
    blocks = [
        (len(status.escalations), "open escalation"),
        (max(len(status.verdicts), len(_live_verdicts(view))), "blocking verdict"),
    ]
    warns = [
        (len(view.peer_overlaps), "ownership overlap"),
        (len(status.unowned) * bool(status.peers), "unowned dirty file"),
    ]
    blocking, warning = ([counted(number, noun) for number, noun in reasons if number] for reasons in (blocks, warns))
    gaps = [f"Not read: {problem}." for problem in status.problems] + [f"{note}." for note in status.location.notes]
    gaps += (
        [] if view.has_channel else ["There was no channel to read, so escalations, the lead and peers are unknown."]
    )
    if blocking:
        tone, word, why = "bad", "Blocked", f"By {listed(blocking, 'and')}."
    elif warning or status.problems:
        tone, word, why = "warn", "Warning", f"{listed(warning, 'and')}." if warning else ""
    else:
        tone, word, why = (
            ("good", "Clear", "Nothing blocks the run.")
            if view.has_channel
            else ("idle", "No channel", "No verdict blocks.")
        )
    return tag(f"div.banner.{tone}", badge(tone, word), tag("span", " ".join([why, *gaps])))


def _live_verdicts(view: View) -> list[Json]:
    """The status knows the root's runs in every worktree. A package's own are known from its documents."""
    own = [
        {
            "verdict": entry.verdict,
            "step": ", ".join(entry.steps),
            "actor": entry.verifier,
            "requested_action": entry.node.string("Requested action"),
        }
        for parsed, run in view.documents.runs
        if "/archived/" not in parsed.source.path and parsed.source.path not in view.status.run_paths
        for entry in run.open_verdicts
    ]
    return [verdict.entry._asdict() for verdict in view.status.verdicts] + own


def _item(tone: str, sort: str, title: object, detail: object) -> Html:
    return tag("li.item", badge(tone, sort), tag("div", tag("strong", title), tag("div.quiet", detail)))


def _attention(view: View) -> Iterator[Html]:
    documents = view.documents
    for event in view.status.escalations:
        detail = [
            f"From {event.tool}, ",
            moment(event.ts),
            ". Settle it with ",
            tag("code", f"rally-lint coord ack {event.revision}"),
        ]
        yield _item("bad", "Escalation", event.reason, detail)
    for one in _live_verdicts(view):
        yield _item(
            "bad",
            one["verdict"].title(),
            view.link(f"{one['actor']} holds {one['step'] or 'the run'}", "runs"),
            one["requested_action"],
        )
    for a, b, path in view.peer_overlaps:
        yield _item(
            "warn", "Overlap", view.link(f"{a.tool} and {b.tool}", "ownership"), ["Both may write ", tag("code", path)]
        )
    done = {tuple(spelling.words(one.root.string("Task"))) for _, one in documents.of_kind("completion-report")}
    for kind, sort, section in (("failure-report", "Failure", "Help Needed"), ("question", "Question", "Question")):
        for parsed, document in documents.of_kind(kind):
            if tuple(spelling.words(task := document.root.string("Task"))) not in done:
                title = view.link(task or document.root.text, "project", anchor=anchor_of(parsed.source.path))
                yield _item("warn", sort, title, shorten(document.root.string(section), 240))
    for state in documents.threads:
        last = state.turns[-1]
        if state.awaits_review:
            since = last.moment.timestamp() if last.moment else documents.changed_at(last.path)
            sender = ", ".join(spelling.agent_names(last.author)) or "Someone"
            yield _item(
                "busy",
                "Review",
                thread_link(view, state),
                [f"{sender} waits on {state.whose_turn}. Asked ", moment(since)],
            )
        elif state.approval and state.approval[0] == "bad" and last.status != "Rejected":
            yield _item("warn", "Approval", thread_link(view, state), state.approval[1])
    if documents.report.errors:
        yield _item(
            "warn",
            "Lint",
            view.link(counted(documents.report.errors, "error"), "health"),
            "In the protocol's documents",
        )


def _tasks(view: View) -> Iterator[Html]:
    for parsed, document in view.documents.of_kind("current-task"):
        works = document.root.entries("Active Work")
        yield from map(_work, works)
        yield from [] if works else [view.prose(parsed.source.text[:3000], parsed.source.path)]


def _work(work: Node) -> Html:
    boxes = re.findall(r"^(\[.?\]|[✅☑☐⬜])\s*(.*)", work.string("Status"), re.MULTILINE)
    left = [text for box, text in boxes if box not in ("[x]", "[X]", "✅", "☑")]
    done = len(boxes) - len(left)
    return joined(
        tag("p", tag("strong", work.string("Name") or work.text)),
        quiet(
            " · ".join(filter(None, (work.string("Owner"), work.string("Priority").title(), work.string("Started"))))
        ),
        tag(
            "p.progress",
            tag("progress", value=done, max=len(boxes), aria_label="Steps done"),
            f"{done} of {len(boxes)} done",
        )
        if boxes
        else None,
        tag("ul", (tag("li", text) for text in left[:6])),
    )


def _team(view: View) -> Html:
    lease, peers = view.status.lease, view.status.peers
    lead = quiet("Nobody leads.")
    if lease:
        holder = lease.shown["lead"]
        state = (
            badge("good", "lease held", data_until=lease.until, data_expired="lease expired")
            if lease.is_valid
            else badge("warn", "lease expired")
        )
        lead = tag("p", tag("strong", holder["tool"]), " ", state, " ", tag("span.quiet", moment(lease.until, "end")))
    rows = (
        tag(
            "li",
            tag("strong", peer.tool),
            " ",
            badge("good", "live", data_until=peer.until, data_expired="gone"),
            " ",
            ([tag("code", path), " "] for path in peer.paths[:6]),
        )
        for peer in peers[:_MAX_ITEMS]
    )
    return joined(heading("Lead"), lead, heading("Peers"), tag("ul.list", rows) if peers else quiet("Nobody is live."))


def _inbox(view: View) -> Html:
    messages = sorted((sent.message for sent in view.channel.messages()), key=lambda one: -(one.ts or 0))
    rows = (
        tag(
            "li",
            tag("span.quiet", moment(one.ts)),
            tag("span", tag("strong", f"{one.sender} to {one.to}"), " ", one.text),
        )
        for one in messages[:_MAX_ITEMS]
    )
    return joined(heading("Inbox"), tag("ul.list.activity", rows))
