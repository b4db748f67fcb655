"""The decisions, newest first, and the memory's other topics."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from rally_lint.ops.decisions import Decision
from rally_lint.site.findings import findings_in
from rally_lint.site.markup import Html, badge, heading, joined, quiet, separated, slug, tag, with_code
from rally_lint.site.reports import ReportPage
from rally_lint.site.times import written
from rally_lint.site.view import View, page_of
from rally_lint.text.wording import shorten
from rally_lint.text.written_time import written_time

_MAX_LATEST = 6
_MAX_TITLE = 120


def build(view: View) -> Iterator[ReportPage]:
    yield ReportPage(page_of("memory"), "Memory", partial(_body, view))


def _body(view: View) -> Html:
    memory = view.documents.memory
    anchors = _anchors(memory.decisions)
    if memory.decisions:
        timeline = tag("ol.timeline", (_item(view, place, anchors) for place in range(len(anchors))))
    else:
        timeline = quiet("None yet. Add one with ", tag("code", "rally-lint memory add"), ".")
    topics = (
        [heading(topic.heading, anchor=f"topic-{place}"), view.prose(topic.body, topic.path)]
        for place, topic in enumerate(memory.topics)
    )
    return joined(findings_in(view, *memory.paths), heading("Decisions"), timeline, topics)


def _anchors(decisions: Sequence[Decision]) -> list[str]:
    """Made from the headings and numbered from the oldest, so that a link outlasts archiving and new entries."""
    anchors, seen = [], Counter[str]()
    for decision in reversed(decisions):
        name = slug(decision.heading)
        seen[name] += 1
        anchors.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return anchors[::-1]


def _item(view: View, place: int, anchors: Sequence[str]) -> Html:
    decisions = view.documents.memory.decisions
    decision = decisions[place]
    marks: list[str] = []
    if decision.is_archived:
        marks += [badge("idle", "archived"), " "]
    newer = decision.superseded_by
    if newer is not None:
        marks += [badge("warn", "superseded"), " by ", tag("a", decisions[newer].heading, href=f"#{anchors[newer]}")]
    return tag(
        "li",
        tag(
            "div.quiet",
            separated(
                written(written_time(decision.stamp)) or decision.date, view.source(decision.path, decision.line)
            ),
        ),
        tag("h3", tag("a", with_code(decision.title), href=f"#{anchors[place]}"), id=anchors[place]),
        tag("p", marks) if marks else None,
        view.prose(decision.body, decision.path),
        data_key=anchors[place],
    )


def latest_decisions(view: View) -> Html:
    """For the overview."""
    decisions = view.documents.memory.decisions
    items = []
    for decision, anchor in zip(decisions[:_MAX_LATEST], _anchors(decisions), strict=False):
        date = None if decision.date in decision.title else tag("span.quiet.date", decision.date)
        # A cut may fall between two backticks.
        title = shorten(decision.title.replace("`", ""), _MAX_TITLE)
        items.append(tag("li", view.link(title, "memory", anchor=anchor), " ", date))
    return joined(heading("Latest decisions"), tag("ul.list", items) if items else quiet("None is recorded."))
