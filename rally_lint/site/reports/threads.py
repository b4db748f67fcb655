"""Each review thread, on the five-step cycle."""

from collections.abc import Iterator
from functools import partial

from rally_lint.site.markup import Html, badge, heading, joined, moment, quiet, table, tag
from rally_lint.site.reports import Sheet
from rally_lint.site.thread_states import STEPS, ThreadState
from rally_lint.site.view import View, anchor_of, page_of
from rally_lint.text.wording import counted

_PER_PAGE = 50


def _page(number: int) -> str:
    return f"reports/threads-{number + 1}.md" if number else page_of("threads")


def thread_link(view: View, state: ThreadState) -> Html:
    at = next(index for index, other in enumerate(view.documents.threads) if other is state)
    return view.link(state.title, "threads", _page(at // _PER_PAGE), anchor_of(state.turns[0].path))


def build(view: View) -> Iterator[Sheet]:
    pages = max(1, -(-len(view.documents.threads) // _PER_PAGE))
    for number in range(pages):
        yield _page(number), f"Threads, page {number + 1}" if number else "Threads", partial(_body, view, number, pages)


def _body(view: View, number: int, pages: int) -> Html:
    states = view.documents.threads[number * _PER_PAGE : (number + 1) * _PER_PAGE]
    links = (
        [tag("strong", at + 1) if at == number else view.link(at + 1, "threads", _page(at)), " "] for at in range(pages)
    )
    cards = [_card(view, state) for state in states]
    return joined(
        cards or quiet("There are no threads. A handoff in .ai/handoffs/ starts one."),
        tag("p", "Pages: ", links) if pages > 1 else None,
    )


def _step(at: int, name: str, state: ThreadState) -> Html:
    is_done = at < state.step and state.turns[-1].status != "Rejected"
    if at == state.step:
        return tag("li.now", f"▸ {name}", aria_current="step")
    return tag("li.done", f"✓ {name}") if is_done else tag("li", name)


def _card(view: View, state: ThreadState) -> Html:
    turn = badge("busy", f"{state.whose_turn}'s turn") if state.step < len(STEPS) else None
    rows = (
        [one.heading, one.author or one.recipient, one.status, moment(one.moment.timestamp()) if one.moment else ""]
        for one in state.turns
    )
    return tag(
        "div.card",
        heading(state.title, anchor=anchor_of(state.turns[0].path)),
        tag(
            "p",
            turn,
            " ",
            badge(*state.approval) if state.approval else None,
            " ",
            tag("span.quiet", counted(state.rounds, "round"), " of review · ", view.source(state.turns[0].path)),
        ),
        tag("ol.cycle", (_step(at, name, state) for at, name in enumerate(STEPS))),
        tag(
            "ul.list",
            (
                tag("li", view.source(path) if mark[0] == "good" else tag("code", path), " ", badge(*mark))
                for path, mark in state.claims
            ),
        )
        if state.claims
        else None,
        table(f"Documents of {state.title}", ["Document", "Agent", "Status", "When"], rows),
        view.findings(*(one.path for one in state.turns)),
    )
