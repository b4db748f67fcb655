"""Each thread as a conversation, beside the state of its files."""

import math
from collections.abc import Iterator
from functools import partial

from rally_lint.ops.conversations import Conversation, Remark
from rally_lint.ops.threads import Step, ThreadState, Verdict
from rally_lint.site.findings import findings_in
from rally_lint.site.items import item_list, place_of
from rally_lint.site.markup import Html, badge, heading, joined, quiet, separated, tag
from rally_lint.site.reports import ReportPage
from rally_lint.site.reports.file_states import files_of_thread, gate_verdict
from rally_lint.site.thread_wording import STEPS, VERDICTS
from rally_lint.site.times import written
from rally_lint.site.view import THREADS_PER_PAGE, View, page_of_threads
from rally_lint.text.wording import counted

# What comes back to an author is set in from the margin, as the other side of a conversation.
_REPLIES = ("review", "answer")


def build(view: View) -> Iterator[ReportPage]:
    pages = max(1, math.ceil(len(view.team.conversations.all) / THREADS_PER_PAGE))
    for number in range(1, pages + 1):
        title = "Threads" if number == 1 else f"Threads, page {number}"
        yield ReportPage(page_of_threads(number), title, partial(_body, view, number, pages))


def _body(view: View, number: int, pages: int) -> Html:
    everything = view.team.conversations.all
    places = range((number - 1) * THREADS_PER_PAGE, min(number * THREADS_PER_PAGE, len(everything)))
    not_checked = [quiet(f"Not checked: {reason}.") for reason in view.team.not_checked]
    if not places:
        how = quiet(f"There are no threads. A handoff in {view.layout.folder_for('handoff')}/ starts one.")
        # A project with no protocol documents has not asked for a gate.
        return joined(gate_verdict(view) if view.documents.files else None, how, not_checked)
    parts = [gate_verdict(view) if number == 1 else None, *not_checked]
    if len(places) > 1:
        parts.append(_contents(view, places))
    parts += [_card(view, everything[place], view.conversation_links[place][1]) for place in places]
    if pages > 1:
        parts.append(_page_links(view, number, pages))
    return joined(parts)


def _contents(view: View, places: range) -> Html:
    items = []
    for place in places:
        conversation = view.team.conversations.all[place]
        link = tag("a", conversation.title, href=f"#{view.conversation_links[place][1]}")
        items.append(tag("li", link, " ", _standing(conversation)))
    return tag("nav.card.contents", tag("ul.list", items), aria_label="Threads on this page")


def _page_links(view: View, current: int, pages: int) -> Html:
    links = []
    for number in range(1, pages + 1):
        link = tag("strong", number) if number == current else view.link(number, "threads", page_of_threads(number))
        links.append([link, " "])
    return tag("nav", "Pages: ", links, aria_label="Pages of threads")


def _card(view: View, conversation: Conversation, anchor: str) -> Html:
    state, is_here = conversation.state, conversation.is_here
    rounds = f"{counted(state.rounds, 'round')} of review" if state else None
    source = view.source(conversation.paths[0]) if is_here else tag("code", conversation.paths[0])
    facts = separated(rounds, source, place_of(conversation.branch, conversation.worktree))
    parts: list[object] = [
        heading(conversation.title, anchor=anchor),
        tag("p", _standing(conversation), " ", tag("span.quiet", facts)),
    ]
    if state and state.step is not Step.DONE:
        parts.append(_cycle(state))
    files = files_of_thread(view, state, is_here=is_here) if state else None
    parts.append(tag("div.talk", tag("ol.remarks", (_remark(view, one) for one in conversation.remarks)), files))
    if conversation.items:
        parts.append(item_list(view, conversation.items, with_links=False))
    if is_here:
        parts.append(findings_in(view, *conversation.paths))
    return tag("div.card.thread", parts, data_key=anchor)


def _standing(conversation: Conversation) -> Html:
    """Whose turn it is, as `next` says, and what its approval is worth, as the gate does."""
    turns = dict.fromkeys(item.waits_on for item in conversation.items)
    badges = [badge("busy", f"{name}'s turn") for name in turns]
    if conversation.state and conversation.state.verdict:
        badges.append(badge(*VERDICTS[conversation.state.verdict]))
    return Html(" ".join(badges)) or badge("idle", "Nothing waits")


def _cycle(state: ThreadState) -> Html:
    # `next` asks for another approval then, and for no correction.
    current = Step.APPROVE if state.verdict in (Verdict.STALE, Verdict.NOT_COUNTED) else state.step
    steps = []
    for step, name in STEPS.items():
        if step is current:
            steps.append(tag("li.now", f"▸ {name}", aria_current="step"))
        elif step < current:
            steps.append(tag("li.done", f"✓ {name}"))
        else:
            steps.append(tag("li", name))
    return tag("ol.cycle", steps)


def _remark(view: View, remark: Remark) -> Html:
    who = joined(
        tag("strong", remark.author) if remark.author else None, remark.recipient and f" to {remark.recipient}"
    )
    # The status is what its writer said. What that is worth now stands at the top of the thread.
    facts = separated(who, remark.status and f"Status: {remark.status}", written(remark.written))
    text = view.prose(remark.text, remark.path) if remark.is_markdown else tag("pre.plain", remark.text)
    style = "li.reply" if remark.kind in _REPLIES else "li"
    return tag(style, tag("h3", remark.heading), tag("p.quiet", facts) if facts else None, text)
