"""Paths against agents."""

from collections.abc import Iterator
from functools import partial

from rally_lint.ops.onlooker import HeldPath, holdings
from rally_lint.site.markup import Html, badge, heading, joined, quiet, table, tag
from rally_lint.site.reports import ReportPage
from rally_lint.site.view import View, page_of

_MAX_DIRTY_FILES = 300


def build(view: View) -> Iterator[ReportPage]:
    yield ReportPage(page_of("ownership"), "Ownership", partial(_body, view))


def _body(view: View) -> Html:
    return joined(_owners(view), heading("Dirty files"), _dirty_files(view))


def _owners(view: View) -> Html:
    held = holdings(view.documents, view.status)
    if not held.paths:
        return quiet("No session or unfinished piece owns a path.")
    rows = (
        [tag("code", path.pattern), *(_cell(path, key) for key in held.agents), _state(path)] for path in held.paths
    )
    parts = [table("Owners", ["Path", *held.agents.values(), "State"], rows)]
    if held.left_out:
        parts.append(quiet(f"{held.left_out} more paths are not shown."))
    return joined(parts)


def _cell(path: HeldPath, agent_key: str) -> str:
    reasons = path.reasons.get(agent_key)
    return f"● {', '.join(reasons)}" if reasons else ""


def _state(path: HeldPath) -> Html:
    if not path.overlaps:
        return badge("good", "one writer")
    other = next((pattern for pattern in path.overlaps if pattern != path.pattern), "itself")
    return badge("bad", f"overlaps {other}")


def _dirty_files(view: View) -> Html:
    if not view.status.dirty:
        return quiet("None is known.")
    unowned = set(view.status.unowned)
    unowned_first = sorted(view.status.dirty, key=lambda path: path not in unowned)
    rows = (
        [tag("code", path), badge("warn", "unowned") if path in unowned else badge("good", "owned or shared")]
        for path in unowned_first[:_MAX_DIRTY_FILES]
    )
    return table("Dirty files", ["File", "State"], rows)
