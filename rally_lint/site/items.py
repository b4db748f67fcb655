"""The items of `next` on a page: what waits, on whom, since when and where, with the command that deals with it."""

from collections.abc import Sequence

from rally_lint.ops.onlooker import Item
from rally_lint.site.home_folders import command_without_home
from rally_lint.site.markup import Html, badge, joined, separated, tag, with_code
from rally_lint.site.times import moment, written
from rally_lint.site.view import View, page_of_run
from rally_lint.text.written_time import written_time

_TONES = {"escalation": "bad", "verdict": "bad", "question": "warn", "failure": "warn", "revise": "warn"}


def item_list(view: View, items: Sequence[Item], *, with_links: bool = True) -> Html:
    """Without links it is for the page that the items would lead to, which also says how to read a change."""
    return tag("ul.list.card.items", (_item(view, item, with_links) for item in items))


def place_of(branch: str | None, worktree: str | None) -> Html:
    on_branch = ["on ", tag("code", branch)] if branch else None
    in_worktree = [" in the worktree ", tag("code", worktree)] if worktree else None
    return joined(on_branch, in_worktree)


def command(view: View, text: str, purpose: str) -> Html:
    if not view.options.home_paths:
        text = command_without_home(text)
    button = tag("button.copy", "Copy", type="button", aria_label=f"Copy the command {purpose}")
    return tag("div.command", tag("code", text), button)


def _item(view: View, item: Item, with_links: bool) -> Html:
    subject = _subject(view, item)
    title = _link(view, item, subject) if with_links else subject
    since = _since(view, item)
    place = place_of(item.branch, item.worktree)
    parts = [
        tag("p", tag("strong", title), " ", tag("span.who", f"waits on {item.waits_on}")),
        tag("p.quiet", separated(since and ["Since ", since], item.sender and f"from {item.sender}", place)),
    ]
    if item.kind == "review" and item.read and not with_links:
        parts += [tag("p.quiet", "To read the change:"), command(view, item.read, f"that shows {subject}")]
        parts.append(tag("p.quiet", "To deal with it:"))
    parts.append(command(view, item.command, f"for {subject}"))
    if item.help:
        parts.append(tag("p.quiet", with_code(item.help)))
    kind = badge(_TONES.get(item.kind, "busy"), item.kind.title())
    return tag("li.item", kind, tag("div", parts), data_key=item.id, data_for=_agent_keys(view, item))


def _subject(view: View, item: Item) -> str:
    """`next` cuts a long reason short, and no other page has an escalation."""
    for event in view.status.escalations:
        if event.revision == item.revision:
            return event.reason
    return item.subject or f"A {item.kind}"


def _link(view: View, item: Item, subject: str) -> object:
    place = view.conversation_of_item.get(item.id)
    if place is not None:
        return view.link(subject, "threads", *view.conversation_links[place])
    if item.path and any(file.path == item.path and not file.is_closed for file in view.team.runs):
        return view.link(subject, "runs", page_of_run(item.path))
    return subject


def _since(view: View, item: Item) -> Html:
    """`next` takes a bare date for midnight, and a time with no zone for UTC. A reader is shown neither guess."""
    place = view.conversation_of_item.get(item.id)
    if place is not None:
        for remark in view.team.conversations.all[place].remarks:
            if (remark.path, remark.line) == (item.path, item.line) and remark.written:
                return written(remark.written, "since")
    return _time_of_verdict(view, item) or moment(item.since, "since")


def _time_of_verdict(view: View, item: Item) -> Html | None:
    for file in view.team.runs:
        if file.path == item.path and item.line and item.line in file.verdict_lines:
            return written(written_time(file.verdict_lines[item.line].node.text), "since")
    return None


def _agent_keys(view: View, item: Item) -> str:
    """For the filter. A star stands for any agent that the page does not know."""
    keys = [member.key for member in view.team.members if item.id in member.item_ids]
    if item.id in view.team.everyones_item_ids:
        keys.append("*")
    return " ".join(keys)
