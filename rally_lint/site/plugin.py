"""The MkDocs plugin `rally`."""

import logging
import os
from pathlib import Path
from typing import Any

from mkdocs.config import config_options as options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page as MkDocsPage

from rally_lint.errors import RallyError
from rally_lint.ops.documents import read_documents
from rally_lint.ops.project import open_project
from rally_lint.report.text import render_concise
from rally_lint.site import navigation
from rally_lint.site.builder import LIVE, searchable, site_pages
from rally_lint.site.languages import place_in_language
from rally_lint.site.live import LiveSite, OneBuildAtATime
from rally_lint.site.page import REPORTS, Page, SiteOptions, as_prefix

# mkdocs-static-i18n and mkdocs-literate-nav run at -100, and cannot handle a file that is not in `docs_dir`.
_AFTER_THE_OTHERS = -200


class RallyConfig(Config):
    root = options.Type(str, default=".")
    section = options.Type(str, default="Rally")
    path = options.Type(str, default="rally")
    reports = options.ListOfItems(options.Choice(REPORTS), default=list(REPORTS))
    fail_on_errors = options.Type(bool, default=False)
    inbox_bodies = options.Type(bool, default=False)
    home_paths = options.Type(bool, default=False)
    source_url = options.Type(str, default="")


class RallyPlugin(BasePlugin[RallyConfig]):
    is_serving = False
    live: LiveSite | None = None

    @property
    def prefix(self) -> str:
        return "".join(f"{part}/" for part in self.config.path.split("/") if part.strip("."))

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.is_serving = command == "serve"

    @event_priority(_AFTER_THE_OTHERS)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        try:
            pages = self._pages(config)
        except RallyError as error:
            raise PluginError(f"rally: {error}") from None
        self.html: dict[str, str] = {}
        self.trails = {self.prefix + page.path: page.nav for page in pages if page.nav}
        for page in pages:
            self._add(page, files, config)
        return files

    # After the plugins that make the navigation, and before mkdocs-static-i18n translates its titles.
    @event_priority(-75)
    def _add_to_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> Navigation:
        above = (self.config.section,) if self.config.section else ()
        listed = []
        for path, trail in self.trails.items():
            file = files.get_file_from_path(path)
            assert file is not None
            listed.append(((*above, *trail), file.page or MkDocsPage(None, file, config)))
        self.sections = navigation.sections_of(listed)
        navigation.add(nav, self.sections)
        return nav

    # With a folder for each language, mkdocs-static-i18n drops the sections that are outside those folders.
    @event_priority(_AFTER_THE_OTHERS)
    def _keep_in_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> Navigation:
        navigation.add(nav, self.sections)
        self._keep_reports_open(files)
        return nav

    on_nav = CombinedEvent(_add_to_nav, _keep_in_nav)

    def on_page_content(self, html: str, /, *, page: MkDocsPage, config: MkDocsConfig, files: Files) -> str:
        return html + self.html.get(page.file.src_uri, "")

    # A search plugin reads the page between these two.
    @event_priority(1)
    def _show_words_only(self, context: Any, /, *, page: MkDocsPage, config: MkDocsConfig, nav: Navigation) -> None:
        html = self.html.get(page.file.src_uri)
        self.whole_content = page.content if html else None
        if html and page.content:
            page.content = page.content.replace(html, searchable(html))

    @event_priority(-1)
    def _show_all(self, context: Any, /, *, page: MkDocsPage, config: MkDocsConfig, nav: Navigation) -> None:
        if self.whole_content:
            page.content = self.whole_content

    on_page_context = CombinedEvent(_show_words_only, _show_all)

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> LiveReloadServer:
        if self.live:
            # MkDocs reloads every open page after a build that it starts itself, so ours go round it.
            builds = OneBuildAtATime(builder)
            server.builder = builds.build
            server.set_app(self.live.wrapped(builds.wrapped(server.serve_request), f"/{self.prefix}{LIVE}"))
            logging.getLogger("mkdocs.livereload").addFilter(lambda record: LIVE not in record.getMessage())
            self.live.start(rebuild=builds.build)
        return server

    def on_shutdown(self) -> None:
        if self.live:
            self.live.stop()

    def _keep_reports_open(self, files: Files) -> None:
        """A run's page is not listed. With the reports' section as its parent, a theme shows that section on it."""
        found = (files.get_file_from_path(path) for path, html in self.html.items() if _is_report(html))
        reports = [file.page for file in found if file and file.page]
        for page in reports:
            page.parent = page.parent or reports[0].parent

    def _pages(self, config: MkDocsConfig) -> list[Page]:
        ours = self.config
        folder = Path(os.path.dirname(config.config_file_path or "."), ours.root).resolve()
        if not folder.is_dir():
            raise RallyError(f"`root` is {folder}, which is not a folder.")
        chosen = self._options(config)
        if self.is_serving:
            if self.live is None:
                self.live = LiveSite(folder, chosen)
            return self.live.pages(chosen)
        documents = read_documents(open_project(folder), folder)
        if ours.fail_on_errors and (documents.report.errors or documents.problems):
            raise RallyError(f"`fail_on_errors` is set.\n{render_concise(documents.report)}")
        return list(site_pages(documents, chosen))

    def _options(self, config: MkDocsConfig) -> SiteOptions:
        source_url = self.config.source_url
        if not source_url and config.repo_url:
            source_url = f"{config.repo_url.rstrip('/').removesuffix('.git')}/blob/HEAD"
        return SiteOptions(
            reports=tuple(self.config.reports),
            inbox_bodies=self.config.inbox_bodies,
            home_paths=self.config.home_paths,
            directory_urls=config.use_directory_urls,
            source_url=as_prefix(source_url),
            is_live=self.is_serving,
        )

    def _add(self, page: Page, files: Files, config: MkDocsConfig) -> None:
        """A page of the site's own, at the same path, takes the place of ours."""
        path = self.prefix + page.path
        if existing := files.get_file_from_path(path):
            if existing.inclusion.is_included():
                if page.nav:
                    existing.inclusion = InclusionLevel.NOT_IN_NAV
                return
            files.remove(existing)
        content = page.content
        if path.endswith(".md"):
            content = _front_matter(page) + content
        # No other plugin lists it, since we put it into the navigation ourselves.
        file = File.generated(config, path, content=content, inclusion=InclusionLevel.NOT_IN_NAV)
        place_in_language(file, config)
        files.append(file)
        self.html[path] = page.html


def _is_report(html: str) -> bool:
    return html.startswith('<div class="rally-report">')


def _front_matter(page: Page) -> str:
    # The macros plugin would take a template's blanks for its own.
    settings = "render_macros: false\n"
    if _is_report(page.html):
        # A report has no Markdown headings to list.
        settings += "hide: [toc]\n"
    return f"---\n{settings}---\n"
