"""Each review thread, on the five-step cycle."""

import math
from collections.abc import Iterator
from functools import partial

from rally_lint.ops.threads import ClaimState, Step, ThreadState, Verdict
from rally_lint.site.markup import Html, badge, heading, joined, moment, quiet, table, tag
from rally_lint.site.reports import ReportPage
from rally_lint.site.thread_wording import CLAIMS, STEPS, VERDICTS, whose_turn
from rally_lint.site.view import View, anchor_of, page_of
from rally_lint.text.wording import counted

_PER_PAGE = 50


def build(view: View) -> Iterator[ReportPage]:
    pages = max(1, math.ceil(len(view.documents.threads) / _PER_PAGE))
    for number in range(1, pages + 1):
        title = "Threads" if number == 1 else f"Threads, page {number}"
        yield ReportPage(_page(number), title, partial(_body, view, number, pages))


def thread_link(view: View, place: int) -> Html:
    """To the thread at that place among all."""
    state = view.documents.threads[place]
    return view.link(state.title, "threads", _page(place // _PER_PAGE + 1), anchor_of(state.turns[0].path))


def _page(number: int) -> str:
    return page_of("threads") if number == 1 else f"reports/threads-{number}.md"


def _body(view: View, number: int, pages: int) -> Html:
    states = view.documents.threads[(number - 1) * _PER_PAGE : number * _PER_PAGE]
    if not states:
        return quiet(f"There are no threads. A handoff in {view.layout.folder_for('handoff')}/ starts one.")
    parts = [_card(view, state) for state in states]
    if pages > 1:
        parts.append(_page_links(view, number, pages))
    return joined(parts)


def _page_links(view: View, current: int, pages: int) -> Html:
    links = []
    for number in range(1, pages + 1):
        link = tag("strong", number) if number == current else view.link(number, "threads", _page(number))
        links.append([link, " "])
    return tag("p", "Pages: ", links)


def _card(view: View, state: ThreadState) -> Html:
    parts = [
        heading(state.title, anchor=anchor_of(state.turns[0].path)),
        _summary(view, state),
        tag("ol.cycle", (_step(step, state) for step in STEPS)),
    ]
    if state.claims:
        parts.append(tag("ul.list", (_claim(view, path, claim) for path, claim in state.claims)))
    return tag("div.card", parts, _turns(state), view.findings(*(turn.path for turn in state.turns)))


def _summary(view: View, state: ThreadState) -> Html:
    turn = None if state.step is Step.DONE else badge("busy", f"{whose_turn(state)}'s turn")
    verdict = badge(*VERDICTS[state.verdict]) if state.verdict else None
    rounds = tag("span.quiet", counted(state.rounds, "round"), " of review · ", view.source(state.turns[0].path))
    return tag("p", turn, " ", verdict, " ", rounds)


def _step(step: Step, state: ThreadState) -> Html:
    name = STEPS[step]
    if step is state.step:
        return tag("li.now", f"▸ {name}", aria_current="step")
    if step < state.step and state.verdict is not Verdict.REJECTED:
        return tag("li.done", f"✓ {name}")
    return tag("li", name)


def _claim(view: View, path: str, claim: ClaimState) -> Html:
    name = view.source(path) if claim is ClaimState.MATCHES_GIT else tag("code", path)
    return tag("li", name, " ", badge(*CLAIMS[claim]))


def _turns(state: ThreadState) -> Html:
    rows = []
    for turn in state.turns:
        when = moment(turn.moment.timestamp()) if turn.moment else ""
        rows.append([turn.heading, turn.author or turn.recipient, turn.status, when])
    return table(f"Documents of {state.title}", ["Document", "Agent", "Status", "When"], rows)
