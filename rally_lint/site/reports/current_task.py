"""The overview's card for the work in hand."""

import re

from rally_lint.parse.node import Node
from rally_lint.site.markup import Html, heading, joined, quiet, tag
from rally_lint.site.view import View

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
    return joined(heading("Current task"), parts or quiet("No active task."))


def _work(work: Node) -> Html:
    facts = (work.string("Owner"), work.string("Priority").title(), work.string("Started"))
    parts = [tag("p", tag("strong", work.string("Name") or work.text)), quiet(" · ".join(filter(None, facts)))]
    steps = re.findall(_CHECKBOX, work.string("Status"), re.MULTILINE)
    left = [text for box, text in steps if box not in _TICKED]
    if steps:
        done = len(steps) - len(left)
        bar = tag("progress", value=done, max=len(steps), aria_label="Steps done")
        parts.append(tag("p.progress", bar, f"{done} of {len(steps)} done"))
    parts.append(tag("ul", (tag("li", text) for text in left[:_MAX_STEPS])))
    return joined(parts)
