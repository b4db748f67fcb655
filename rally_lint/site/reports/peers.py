"""The overview's card for the lead and the live sessions."""

from rally_lint.site.markup import Html, badge, heading, joined, quiet, tag
from rally_lint.site.times import moment
from rally_lint.site.view import View

_MAX_PEERS = 25
_MAX_PATHS = 6


def lead_and_peers(view: View) -> Html:
    return joined(heading("Lead"), _lead(view), heading("Peers"), _peers(view))


def _lead(view: View) -> Html:
    lease = view.status.lease
    if lease is None:
        return quiet("Nobody leads.")
    if lease.is_valid:
        state = badge("good", "lease held", data_until=lease.until, data_expired="lease expired")
    else:
        state = badge("warn", "lease expired")
    return tag("p", tag("strong", lease.name), " ", state, " ", tag("span.quiet", moment(lease.until, "end")))


def _peers(view: View) -> Html:
    items = []
    for peer in view.status.peers[:_MAX_PEERS]:
        state = badge("good", "live", data_until=peer.until, data_expired="gone")
        paths = ([tag("code", path), " "] for path in peer.paths[:_MAX_PATHS])
        items.append(tag("li", tag("strong", view.team.name_of(peer)), " ", state, " ", paths))
    return tag("ul.list", items) if items else quiet("Nobody is live.")
