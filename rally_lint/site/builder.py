"""Makes every page of the site, with no site generator."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rally_lint.ops.documents import Documents
from rally_lint.ops.onlooker import Team, team
from rally_lint.site.home_folders import without_home_folders
from rally_lint.site.markup import Html, joined, tag
from rally_lint.site.page import Page, SiteOptions
from rally_lint.site.reference_pages import reference_pages
from rally_lint.site.reports import ReportPage, health, memory, overview, ownership, project, runs, threads
from rally_lint.site.times import moment
from rally_lint.site.view import View, page_of

LIVE = "reports/live.json"
_REPORTS = {
    "overview": overview,
    "threads": threads,
    "runs": runs,
    "ownership": ownership,
    "memory": memory,
    "project": project,
    "health": health,
}
_ASSETS = Path(__file__).with_name("assets")
_TITLE_WORD = r"[^\W_]+(?:-[^\W_]+)*[:,]?"
_MAX_TITLE = 80
_NOT_SEARCHED = r'<(button|nav)\b.*?</\1>|<p[^>]* class="rally-stamp">.*?</p>'


def site_pages(documents: Documents, options: SiteOptions, team_now: Team | None = None) -> Iterator[Page]:
    view = View(documents, team_now or team(documents, with_messages=options.inbox_bodies), options)
    for report, page in _report_pages(view):
        yield _finished(view, report, page)
    for reference in reference_pages(options.templates_folder):
        view.here = reference.path
        if reference.path.startswith(f"{options.templates_folder}/"):
            yield replace(reference, html=tag("div.templates", _assets(view)))
        else:
            yield reference
    for asset in sorted(_ASSETS.iterdir()):
        yield Page(f"assets/{asset.name}", asset.read_text("utf-8"))


def live_body(documents: Documents, team_now: Team, options: SiteOptions, path: str) -> Html | None:
    """One page of a report, or None if there is no such page."""
    view = View(documents, team_now, options)
    return next((_body(view, page) for _, page in _report_pages(view) if page.path == path), None)


def searchable(html: str) -> str:
    """A report's headings and words, without its other markup. A search plugin indexes that several times faster."""
    return re.sub(r"(?:<(?!/?h[23]\b)[^>]*>)+", " ", re.sub(_NOT_SEARCHED, "", html))


def version_of(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:16]


def _report_pages(view: View) -> Iterator[tuple[str, ReportPage]]:
    for report, module in _REPORTS.items():
        if report in view.options.reports:
            yield from ((report, page) for page in module.build(view))


def _finished(view: View, report: str, page: ReportPage) -> Page:
    body = _body(view, page)
    live = {}
    if view.options.is_live:
        live = {"data_live": view.address(LIVE), "data_page": page.path, "data_version": version_of(body)}
    # A screen reader is told through this what a button did.
    announcer = tag("span.unseen.announcer", aria_live="polite")
    html = tag("div.report", _assets(view), _freshness(view), tag("div.body", body, **live), announcer)
    # Themes print a title as it is, so it keeps only its words.
    title = " ".join(re.findall(_TITLE_WORD, page.title))[:_MAX_TITLE] or "Untitled"
    nav = ("Reports", title) if page.path == page_of(report) else ()
    return Page(page.path, f"# {title}\n", nav, html)


def _body(view: View, page: ReportPage) -> Html:
    view.here = page.path
    body = page.make_body()
    return body if view.options.home_paths else without_home_folders(body)


def _assets(view: View) -> Html:
    scripts = ("rally.js", "live.js") if view.options.is_live else ("rally.js",)
    return joined(
        tag("link", rel="stylesheet", href=view.address("assets/rally.css")),
        (tag("script", src=view.address(f"assets/{name}"), defer="") for name in scripts),
    )


def _freshness(view: View) -> Html:
    documents = view.documents
    if view.options.is_live:
        return tag("p.stamp", "Live", role="status")
    origin = ["from commit ", tag("code", documents.commit[:7])] if documents.commit else "outside git's history"
    return tag("p.stamp", "Built ", moment(documents.made_at, "exact"), " ", origin, ". It does not update.")
