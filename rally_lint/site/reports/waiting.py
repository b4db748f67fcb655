"""The overview's list of what waits on anyone, which the reader can narrow to one agent."""

from collections.abc import Iterator

from rally_lint.site.items import item_list
from rally_lint.site.markup import Html, heading, joined, quiet, tag, with_code
from rally_lint.site.times import moment
from rally_lint.site.view import View

_MAX_ITEMS = 300


def waiting(view: View) -> Html:
    items = view.team.waiting.items
    if items:
        nothing_left = tag("p.quiet.none-left", hidden="")
        listing = joined(_filter(view), item_list(view, items[:_MAX_ITEMS]), nothing_left)
    elif view.team.not_checked or view.team.waiting.not_checked:
        listing = quiet("Nothing waits in what could be checked.")
    else:
        listing = quiet("Nothing is waiting.")
    return tag("div.waiting", heading("What waits"), listing, map(quiet, _notes(view)))


def _filter(view: View) -> Html:
    """It is hidden until the script, which makes it work, shows it."""
    buttons = [_button("Everyone", "", len(view.team.waiting.items))]
    buttons += [_button(member.name, member.key, len(member.item_ids)) for member in view.team.members]
    return tag("div.filter", buttons, role="group", aria_label="Show what waits on", hidden="")


def _button(name: str, key: str, count: int) -> Html:
    return tag("button", name, " ", tag("span.count", count), type="button", data_agent=key, data_key=f"agent-{key}")


def _notes(view: View) -> Iterator[object]:
    found = view.team.waiting
    if len(found.items) > _MAX_ITEMS:
        yield with_code(
            f"These are the first {_MAX_ITEMS}. `rally-lint next --all --json` lists all {len(found.items):,}."
        )
    for reason in found.not_checked[len(found.problems) :]:
        yield f"Not checked: {reason}."
    if found.fetched_at:
        yield ["Other machines' branches are as of the last fetch, ", moment(found.fetched_at), "."]
    elif found.has_remote:
        yield "No fetch is on record, so other machines' branches may have moved on."
    for path in found.unpushed:
        yield ["Other machines cannot see the latest of ", tag("code", path), " until it is committed and pushed."]
