"""Makes every page of the site, with no site generator."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rally_lint.site.documents import Documents
from rally_lint.site.markup import Html, escaped, joined, moment, tag
from rally_lint.site.page import Page, SiteOptions
from rally_lint.site.reference_pages import reference_pages
from rally_lint.site.reports import Sheet, health, memory, overview, ownership, project, runs, threads
from rally_lint.site.view import View, page_of

LIVE = "reports/live.json"
_BUILDERS = {
    "overview": overview,
    "threads": threads,
    "runs": runs,
    "ownership": ownership,
    "memory": memory,
    "project": project,
    "health": health,
}
_ASSETS = Path(__file__).with_name("assets")
_HOME = r"(?<![\w.~-])(?:/home/|/Users/|[A-Za-z]:\\{1,2}Users\\{1,2})[^/\\\s<&\"]+"


def _sheets(view: View) -> Iterator[tuple[str, Sheet]]:
    return (
        (name, sheet)
        for name, module in _BUILDERS.items()
        if name in view.options.reports
        for sheet in module.build(view)
    )


def _body(view: View, sheet: Sheet) -> Html:
    view.here = sheet[0]
    body, home = sheet[2](), os.path.expanduser("~").rstrip("/")
    own = rf"(?<![\w.~-]){re.escape(escaped(home))}(?![\w.-])|" if home else ""
    return body if view.options.home_paths else Html(re.sub(own + _HOME, "~", body))


def version_of(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:16]


def live_body(documents: Documents, options: SiteOptions, path: str) -> Html | None:
    """One report as it is now."""
    view = View(documents, options)
    return next((_body(view, sheet) for _, sheet in _sheets(view) if sheet[0] == path), None)


def _assets(view: View) -> Html:
    return joined(
        tag("link", rel="stylesheet", href=view.address("assets/rally.css")),
        tag("script", src=view.address("assets/rally.js"), defer=""),
    )


def _stamp(view: View) -> Html:
    documents = view.documents
    if view.options.is_live:
        return tag("p.stamp", "Live", role="status")
    origin = ["from commit ", tag("code", documents.commit[:7])] if documents.commit else "outside git's history"
    return tag("p.stamp", "Built ", moment(documents.made_at, "exact"), " ", origin, ". It does not update.")


def site_pages(documents: Documents, options: SiteOptions) -> Iterator[Page]:
    view = View(documents, options)
    for name, sheet in _sheets(view):
        path, title, _ = sheet
        body = _body(view, sheet)
        live = (
            {"data_live": view.address(LIVE), "data_page": path, "data_version": version_of(body)}
            if options.is_live
            else {}
        )
        # Themes print a title as it is.
        title = " ".join(re.findall(r"[^\W_]+(?:-[^\W_]+)*[:,]?", title))[:80] or "Untitled"
        html = tag("div.report", _assets(view), _stamp(view), tag("div.body", body, **live))
        yield Page(path, f"# {title}\n", ("Reports", title) if path == page_of(name) else (), html)
    for page in reference_pages():
        view.here = page.path
        yield replace(page, html=tag("div.templates", _assets(view))) if page.path.startswith("templates/") else page
    for asset in sorted(_ASSETS.iterdir()):
        yield Page(f"assets/{asset.name}", asset.read_text("utf-8"))
