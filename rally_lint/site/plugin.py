"""The MkDocs plugin `rally`."""

from mkdocs.config import config_options as options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files, InclusionLevel

from rally_lint.site import navigation
from rally_lint.site.page import Page
from rally_lint.site.reference_pages import reference_pages

# The macros plugin would take a template's blanks for its own.
_META = "---\nrender_macros: false\n---\n"


class RallyConfig(Config):
    section = options.Type(str, default="Rally")
    path = options.Type(str, default="rally")


class RallyPlugin(BasePlugin[RallyConfig]):
    @property
    def prefix(self) -> str:
        return "".join(f"{part}/" for part in self.config.path.split("/") if part.strip("."))

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        pages = list(reference_pages())
        own = [file.src_uri for file in files.documentation_pages(inclusion=InclusionLevel.is_in_nav)]
        nav = navigation.nav_of_paths(own) if config.nav is None else config.nav
        config.nav = navigation.merged(nav, navigation.nav_of(pages, self.prefix), self.config.section)
        for page in pages:
            self._add(page, files, config)
        return files

    def _add(self, page: Page, files: Files, config: MkDocsConfig) -> None:
        """A page of the site's own, at the same path, takes the place of ours."""
        path = self.prefix + page.path
        if existing := files.get_file_from_path(path):
            if existing.inclusion.is_included():
                return
            files.remove(existing)
        is_markdown = path.endswith(".md")
        inclusion = InclusionLevel.INCLUDED if page.nav or not is_markdown else InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, path, content=_META * is_markdown + page.content, inclusion=inclusion))
