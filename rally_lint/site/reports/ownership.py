"""Paths against agents."""

from collections.abc import Iterator, Sequence
from functools import partial

from rally_lint.ops.holdings import HeldPath, Hold, holdings
from rally_lint.site.markup import Html, badge, heading, joined, quiet, separated, table, tag
from rally_lint.site.reports import ReportPage
from rally_lint.site.reports.warnings import collisions, unowned_in_the_way
from rally_lint.site.view import View, page_of

_MAX_OTHERS = 5
_MAX_DIRTY_FILES = 300


def build(view: View) -> Iterator[ReportPage]:
    yield ReportPage(page_of("ownership"), "Ownership", partial(_body, view))


def _body(view: View) -> Html:
    overlaps = list(collisions(view))
    return joined(
        tag("ul.list.card", overlaps) if overlaps else None, _owners(view), heading("Dirty files"), _dirty_files(view)
    )


def _owners(view: View) -> Html:
    held = holdings(view.documents, view.team)
    if not held.paths:
        return quiet("No session or unfinished piece owns a path.")
    rows = ([tag("code", path.hold.pattern), _holder(path.hold), _state(path)] for path in held.paths)
    parts = [table("Owners", ["Path", "Held by", "State"], rows)]
    if held.left_out:
        parts.append(quiet(f"{held.left_out} more paths are not shown."))
    return joined(parts)


def _holder(hold: Hold) -> Html:
    return joined(tag("strong", hold.agent), " ", tag("span.quiet", f"({', '.join(hold.reasons)})"))


def _state(path: HeldPath) -> Html:
    if path.overlaps:
        return joined(badge("warn", "overlaps"), " ", _others(path.overlaps))
    if path.shared_with:
        return joined(badge("idle", "overlaps"), " ", _others(path.shared_with), ", but they are not at work together")
    return badge("good", "one writer")


def _others(holds: Sequence[Hold]) -> Html:
    named = [joined(tag("code", hold.pattern), f" of {hold.agent}") for hold in holds[:_MAX_OTHERS]]
    more = f"{len(holds) - _MAX_OTHERS} more" if len(holds) > _MAX_OTHERS else None
    return separated(*named, more)


def _dirty_files(view: View) -> Html:
    if not view.status.dirty:
        return quiet("None is known.")
    unowned = set(view.status.unowned)
    unowned_first = sorted(view.status.dirty, key=lambda path: path not in unowned)
    tone = "warn" if unowned_in_the_way(view) else "idle"
    rows = (
        [tag("code", path), badge(tone, "unowned") if path in unowned else badge("good", "owned or shared")]
        for path in unowned_first[:_MAX_DIRTY_FILES]
    )
    left_out = len(unowned_first) - _MAX_DIRTY_FILES
    more = quiet(f"{left_out:,} more are not shown.") if left_out > 0 else None
    return joined(table("Dirty files", ["File", "State"], rows), more)
