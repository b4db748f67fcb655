"""The system rules, guides, agents, commands, reports and message files."""

from collections.abc import Iterator
from functools import partial

from rally_lint.parse.document import ParsedFile
from rally_lint.site.markup import Html, heading, joined, quiet, tag
from rally_lint.site.reports import Sheet
from rally_lint.site.view import View, anchor_of, page_of

_GROUPS = {
    "system": "System rules",
    "current-task": "Current task",
    "guide": "Guides",
    "agent": "Agents",
    "command": "Commands",
}
_GROUPS |= dict.fromkeys(("completion-report", "failure-report", "question"), "Reports") | dict.fromkeys(
    ("message", "ownership-map", "task-start"), "Messages"
)
_ELSEWHERE = ("memory", "coord", "task", "handoff", "review")
_OTHER = "Other documents"


def build(view: View) -> Iterator[Sheet]:
    yield page_of("project"), "Project", partial(_body, view)


def _body(view: View) -> Html:
    groups: dict[str, list[ParsedFile]] = {title: [] for title in (*_GROUPS.values(), _OTHER)}
    for parsed in view.documents.files:
        kinds = [one.kind.name for one in parsed.documents] or [parsed.kind.name if parsed.kind else ""]
        if shown := [kind for kind in kinds if kind not in _ELSEWHERE]:
            groups[_GROUPS.get(shown[0], _OTHER)].append(parsed)
    sections = [[heading(title), (_file(view, parsed) for parsed in files)] for title, files in groups.items() if files]
    return joined(sections or quiet("There are no project files."))


def _file(view: View, parsed: ParsedFile) -> Html:
    path, text = parsed.source.path, parsed.source.text
    start = parsed.page.body_start if parsed.page else len(text)
    body = [tag("pre.plain", text[:start].strip()[:100_000]) if start else None, view.prose(text[start:], path)]
    return tag("div.card", tag("h3", view.source(path), id=anchor_of(path)), view.findings(path), body)
