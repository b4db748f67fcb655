"""The MkDocs plugin `rally`."""

import logging
import os
import tempfile
from pathlib import Path
from typing import Any

from mkdocs.config import config_options as options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page as MkDocsPage

from rally_lint.errors import RallyError
from rally_lint.ops.documents import read_documents
from rally_lint.ops.project import open_project
from rally_lint.report.text import render_concise
from rally_lint.site import navigation
from rally_lint.site.builder import LIVE, site_pages
from rally_lint.site.live import LiveSite
from rally_lint.site.page import REPORTS, Page, SiteOptions, as_prefix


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
    trigger: tempfile.TemporaryDirectory[str] | None = None

    @property
    def prefix(self) -> str:
        return "".join(f"{part}/" for part in self.config.path.split("/") if part.strip("."))

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.is_serving = command == "serve"

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        try:
            pages = self._pages(config)
        except RallyError as error:
            raise PluginError(f"rally: {error}") from None
        own = [file.src_uri for file in files.documentation_pages(inclusion=InclusionLevel.is_in_nav)]
        nav = navigation.nav_of_paths(own) if config.nav is None else config.nav
        config.nav = navigation.merged(nav, navigation.nav_of(pages, self.prefix), self.config.section)
        self.html: dict[str, str] = {}
        for page in pages:
            self._add(page, files, config)
        return files

    def on_page_content(self, html: str, /, *, page: MkDocsPage, config: MkDocsConfig, files: Files) -> str:
        return html + self.html.get(page.file.src_uri, "")

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> LiveReloadServer:
        if self.live:
            # MkDocs's watcher has no filter, so it gets one file that only we touch.
            self.trigger = tempfile.TemporaryDirectory(prefix="rally-site-")
            trigger = Path(self.trigger.name, "rebuild")
            server.watch(self.trigger.name)
            server.set_app(self.live.wrapped(server.serve_request, server.mount_path + self.prefix + LIVE))
            logging.getLogger("mkdocs.livereload").addFilter(lambda record: LIVE not in record.getMessage())
            self.live.start(rebuild=trigger.touch)
        return server

    def on_shutdown(self) -> None:
        if self.live:
            self.live.stop()
        if self.trigger:
            self.trigger.cleanup()

    def _pages(self, config: MkDocsConfig) -> list[Page]:
        ours = self.config
        folder = Path(os.path.dirname(config.config_file_path or "."), ours.root).resolve()
        if not folder.is_dir():
            raise RallyError(f"`root` is {folder}, which is not a folder.")
        chosen = self._options(config)
        if self.is_serving:
            if self.live is None:
                self.live = LiveSite(folder, chosen)
            self.live.options = chosen
            return list(site_pages(self.live.documents, chosen))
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
                return
            files.remove(existing)
        content, inclusion = page.content, InclusionLevel.INCLUDED
        if path.endswith(".md"):
            content = _front_matter(page) + content
            if not page.nav:
                inclusion = InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, path, content=content, inclusion=inclusion))
        self.html[path] = page.html


def _front_matter(page: Page) -> str:
    # The macros plugin would take a template's blanks for its own.
    settings = "render_macros: false\n"
    if "rally-body" in page.html:
        # A report has no Markdown headings to list.
        settings += "hide: [toc]\n"
    return f"---\n{settings}---\n"
