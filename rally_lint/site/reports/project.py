"""The system rules, guides, agents, commands, reports and message files."""

from collections.abc import Iterator
from functools import partial

from rally_lint.parse.document import ParsedFile
from rally_lint.site.markup import Html, heading, joined, quiet, tag
from rally_lint.site.reports import ReportPage
from rally_lint.site.view import View, anchor_of, page_of

_GROUPS = {
    "system": "System rules",
    "current-task": "Current task",
    "guide": "Guides",
    "agent": "Agents",
    "command": "Commands",
    "completion-report": "Reports",
    "failure-report": "Reports",
    "question": "Reports",
    "answer": "Reports",
    "message": "Messages",
    "ownership-map": "Messages",
    "task-start": "Messages",
}
_IN_OTHER_REPORTS = ("memory", "coord", "task", "handoff", "review")
_OTHER = "Other documents"
_MAX_DATA = 100_000


def build(view: View) -> Iterator[ReportPage]:
    yield ReportPage(page_of("project"), "Project", partial(_body, view))


def _body(view: View) -> Html:
    groups: dict[str, list[Html]] = {title: [] for title in (*_GROUPS.values(), _OTHER)}
    for parsed in view.documents.files:
        kinds = [kind for kind in _kinds_in(parsed) if kind not in _IN_OTHER_REPORTS]
        if kinds:
            groups[_GROUPS.get(kinds[0], _OTHER)].append(_card(view, parsed))
    sections = [[heading(title), cards] for title, cards in groups.items() if cards]
    return joined(sections or quiet("There are no project files."))


def _kinds_in(parsed: ParsedFile) -> list[str]:
    if parsed.documents:
        return [document.kind.name for document in parsed.documents]
    return [parsed.kind.name if parsed.kind else ""]


def _card(view: View, parsed: ParsedFile) -> Html:
    path, text = parsed.source.path, parsed.source.text
    parts = [tag("h3", view.source(path), id=anchor_of(path)), view.findings(path)]
    # Front matter, and the whole of a YAML or JSON file, is shown as it is.
    prose_start = parsed.page.body_start if parsed.page else len(text)
    if prose_start:
        parts.append(tag("pre.plain", text[:prose_start].strip()[:_MAX_DATA]))
    return tag("div.card", parts, view.prose(text[prose_start:], path))
