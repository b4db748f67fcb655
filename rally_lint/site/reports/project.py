"""The system rules, guides, agents, commands, reports and message files, and those of other conventions."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from rally_lint.parse.document import ParsedFile
from rally_lint.site.findings import findings_in
from rally_lint.site.markup import Html, heading, joined, quiet, separated, tag
from rally_lint.site.reports import ReportPage
from rally_lint.site.view import View, anchor_of, page_of
from rally_lint.text.wording import shorten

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
# Another convention's files of these roles are shown whole. Its logs are on the timeline, and its records are listed.
_FOREIGN_GROUPS = {"current": "Current state", "instructions": "Instructions"}
_MAX_WHOLE = 40
_MAX_LISTED = 500
_FIRST_HEADING = r"(?m)^#{1,2}[ \t]+(.+)"


def build(view: View) -> Iterator[ReportPage]:
    yield ReportPage(page_of("project"), "Project", partial(_body, view))


def _body(view: View) -> Html:
    groups: dict[str, list[Html]] = {title: [] for title in (*_GROUPS.values(), _OTHER)}
    in_conversations = {path for one in view.team.conversations.all if one.state is None for path in one.paths}
    if "threads" not in view.options.reports:
        in_conversations.clear()
    for parsed in view.documents.files:
        kinds = [kind for kind in _kinds_in(parsed) if kind not in _IN_OTHER_REPORTS]
        if kinds and parsed.source.path not in in_conversations:
            groups[_GROUPS.get(kinds[0], _OTHER)].append(_card(view, parsed))
    sections = [[heading(title), cards] for title, cards in groups.items() if cards]
    return joined(sections, _other_conventions(view)) or quiet("There are no project files.")


def _other_conventions(view: View) -> Html:
    files = sorted(view.documents.foreign_files, key=lambda parsed: parsed.source.path.count("/"))
    on_overview = {state.path for state in view.documents.current_states}
    files.sort(key=lambda parsed: parsed.source.path not in on_overview)
    parts: list[object] = []
    for role, title in _FOREIGN_GROUPS.items():
        of_role = [parsed for parsed in files if parsed.classification.role == role]
        if of_role:
            parts += [heading(title), [_card(view, parsed) for parsed in of_role[:_MAX_WHOLE]]]
            parts.append(_listed(view, of_role[_MAX_WHOLE:]))
    on_timeline = {decision.path for decision in view.documents.memory.decisions if decision.line == 1}
    on_timeline.update(view.documents.memory.paths)
    rest = [one for one in files if one.classification.role not in _FOREIGN_GROUPS]
    rest = sorted((one for one in rest if one.source.path not in on_timeline), key=lambda one: one.source.path)
    if rest:
        parts += [heading("Records"), _listed(view, rest)]
    return joined(parts)


def _listed(view: View, files: Sequence[ParsedFile]) -> Html | None:
    items = []
    for parsed in files[:_MAX_LISTED]:
        title = re.search(_FIRST_HEADING, parsed.source.text[:_MAX_DATA])
        items.append(tag("li", separated(view.source(parsed.source.path), shorten(title[1], 120) if title else "")))
    if len(files) > _MAX_LISTED:
        items.append(tag("li", f"{len(files) - _MAX_LISTED:,} more are not listed."))
    return tag("ul.list", items) if items else None


def _kinds_in(parsed: ParsedFile) -> list[str]:
    if parsed.documents:
        return [document.kind.name for document in parsed.documents]
    return [parsed.kind.name if parsed.kind else ""]


def _card(view: View, parsed: ParsedFile) -> Html:
    path, text = parsed.source.path, parsed.source.text
    parts = [tag("h3", view.source(path), id=anchor_of(path)), findings_in(view, path)]
    # Front matter, and the whole of a YAML or JSON file, is shown as it is.
    prose_start = parsed.page.body_start if parsed.page else len(text)
    if prose_start:
        parts.append(tag("pre.plain", text[:prose_start].strip()[:_MAX_DATA]))
    return tag("div.card", parts, view.prose(text[prose_start:], path), data_key=anchor_of(path))
