"""What is blocked, what waits on whom, and who is at work."""

from collections.abc import Iterator
from functools import partial

from rally_lint.site.markup import Html, heading, joined, quiet, tag
from rally_lint.site.reports import ReportPage
from rally_lint.site.reports.activity import inbox, recent_activity
from rally_lint.site.reports.banner import state_banner
from rally_lint.site.reports.current_task import current_task
from rally_lint.site.reports.health import health_banner
from rally_lint.site.reports.memory import latest_decisions
from rally_lint.site.reports.peers import lead_and_peers
from rally_lint.site.reports.waiting import waiting
from rally_lint.site.reports.warnings import warnings
from rally_lint.site.view import View, page_of
from rally_lint.text.wording import listed

_FIRST_COMMANDS = (
    'rally-lint memory add "First decision" --decision "..." --rationale "..."\n'
    'rally-lint coord init TOPIC "What the run does"'
)


def build(view: View) -> Iterator[ReportPage]:
    yield ReportPage(page_of("overview"), "Overview", partial(_body, view))


def _body(view: View) -> Html:
    documents, team = view.documents, view.team
    has_team = view.status.has_channel or view.status.state != "clear" or team.waiting.items or team.not_checked
    if documents.files or has_team:
        return _of_a_team(view)
    if documents.foreign_files or documents.problems:
        return _of_another_convention(view)
    return _how_to_start(view)


def _of_a_team(view: View) -> Html:
    cards = tag("div.grid", tag("div.card", current_task(view)), tag("div.card", lead_and_peers(view)))
    parts = [state_banner(view), waiting(view), warnings(view), cards, recent_activity(view)]
    if view.options.inbox_bodies:
        parts.append(inbox(view))
    return joined(parts)


def _of_another_convention(view: View) -> Html:
    titles = [convention["title"] for convention in view.layout.conventions_in_use]
    in_use = quiet(f"Conventions in use: {listed(titles, 'and')}.") if titles else None
    cards = tag("div.grid", tag("div.card", current_task(view)), tag("div.card", latest_decisions(view)))
    return joined(health_banner(view), in_use, warnings(view), cards)


def _how_to_start(view: View) -> Html:
    template = tag("a", "a template", href=view.address(f"{view.options.templates_folder}/index.md"))
    home = tag("code", view.layout.home())
    advice = tag("p", "This project has no protocol documents yet. Copy ", template, " into ", home, ", or run:")
    return tag("div.card", heading("How to start"), advice, tag("pre.plain", _FIRST_COMMANDS))
