"""The overview's card for the work in hand."""

import re

from rally_lint.ops.open_work import open_work
from rally_lint.parse.node import Node
from rally_lint.site.findings import findings_in
from rally_lint.site.markup import Html, heading, joined, quiet, separated, tag
from rally_lint.site.view import View, anchor_of

_CHECKBOX = r"^(\[.?\]|[✅☑☐⬜])\s*(.*)"
_TICKED = ("[x]", "[X]", "✅", "☑")
_MAX_STEPS = 6
_MAX_TEXT = 3000


def current_task(view: View) -> Html:
    parts: list[Html] = []
    for parsed, document in view.documents.of_kind("current-task"):
        works = document.root.entries("Active Work")
        if works:
            parts += map(_work, works)
        else:
            parts.append(view.prose(parsed.source.text[:_MAX_TEXT], parsed.source.path))
    elsewhere = _in_other_conventions(view)
    title = "Current state" if elsewhere and not parts else "Current task"
    return joined(heading(title), [*parts, *elsewhere] or quiet("No active task."))


def _in_other_conventions(view: View) -> list[Html]:
    parts = []
    for state in view.documents.current_states:
        whole_file = view.link(state.path, "project", anchor=anchor_of(state.path))
        parts += [view.prose(state.summary[:_MAX_TEXT], state.path), quiet("From ", whole_file)]
        parts.append(findings_in(view, state.path))
    works = open_work(view.documents.foreign_files)
    if works and works[0].is_finished:
        parts.append(quiet("Every task list is ticked off. This is the last."))
    for work in works[:_MAX_STEPS]:
        parts.append(tag("p", tag("strong", work.title)))
        parts += [quiet(separated(work.status, view.source(work.path))), _progress(work.done, work.steps)]
    if len(works) > _MAX_STEPS:
        parts.append(quiet(f"{len(works) - _MAX_STEPS:,} more are unfinished."))
    return parts


def _progress(done: int, steps: int) -> Html:
    if not steps:
        return Html("")
    return tag("p.progress", tag("progress", value=done, max=steps, aria_label="Steps done"), f"{done} of {steps} done")


def _work(work: Node) -> Html:
    facts = (work.string("Owner"), work.string("Priority").title(), work.string("Started"))
    parts = [tag("p", tag("strong", work.string("Name") or work.text)), quiet(" · ".join(filter(None, facts)))]
    steps = re.findall(_CHECKBOX, work.string("Status"), re.MULTILINE)
    left = [text for box, text in steps if box not in _TICKED]
    parts.append(_progress(len(steps) - len(left), len(steps)))
    parts.append(tag("ul", (tag("li", text) for text in left[:_MAX_STEPS])))
    return joined(parts)
