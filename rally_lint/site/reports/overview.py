"""What is blocked, who owns what, and who waits on whom."""

from collections.abc import Iterator
from functools import partial

from rally_lint.site.markup import Html, heading, joined, tag
from rally_lint.site.reports import ReportPage
from rally_lint.site.reports.activity import inbox, recent_activity
from rally_lint.site.reports.attention import needs_attention
from rally_lint.site.reports.banner import banner
from rally_lint.site.reports.current_task import current_task
from rally_lint.site.reports.peers import lead_and_peers
from rally_lint.site.view import View, page_of

_FIRST_COMMANDS = (
    'rally-lint memory add "First decision" --decision "..." --rationale "..."\n'
    'rally-lint coord init TOPIC "What the run does"'
)


def build(view: View) -> Iterator[ReportPage]:
    yield ReportPage(page_of("overview"), "Overview", partial(_body, view))


def _body(view: View) -> Html:
    if not view.documents.files and not view.status.has_channel:
        return _how_to_start(view)
    cards = tag("div.grid", tag("div.card", current_task(view)), tag("div.card", lead_and_peers(view)))
    parts = [banner(view), needs_attention(view), cards, recent_activity(view)]
    if view.options.inbox_bodies:
        parts.append(inbox(view))
    return joined(parts)


def _how_to_start(view: View) -> Html:
    template = tag("a", "a template", href=view.address("templates/index.md"))
    home = tag("code", view.layout.home())
    advice = tag("p", "This project has no protocol documents yet. Copy ", template, " into ", home, ", or run:")
    return tag("div.card", heading("How to start"), advice, tag("pre.plain", _FIRST_COMMANDS))
