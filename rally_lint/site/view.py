"""All that a report is made from, and the links between pages."""

import hashlib
import posixpath
from collections import Counter
from functools import cached_property
from urllib.parse import quote

from rally_lint.ops.documents import Documents
from rally_lint.ops.onlooker import Team
from rally_lint.site.markup import Html, slug, tag
from rally_lint.site.page import SiteOptions
from rally_lint.site.prose import prose

THREADS_PER_PAGE = 50


def page_of(report: str) -> str:
    return "index.md" if report == "overview" else f"reports/{report}.md"


def page_of_threads(number: int) -> str:
    return page_of("threads") if number == 1 else f"reports/threads-{number}.md"


def page_of_run(path: str) -> str:
    return f"reports/runs/{anchor_of(path)}.md"


def anchor_of(path: str) -> str:
    stem = posixpath.basename(path).rpartition(".")[0]
    return f"{slug(stem)}-{hashlib.sha256(ascii(path).encode()).hexdigest()[:6]}"


class View:
    def __init__(self, documents: Documents, team: Team, options: SiteOptions) -> None:
        self.documents = documents
        self.team = team
        self.status = team.status
        self.options = options
        self.layout = documents.project.layout
        # The page that is being built. Addresses are relative to it.
        self.here = "index.md"

    def _url(self, page: str) -> str:
        if self.options.links_to_markdown or not page.endswith(".md"):
            return page
        stem = page.removesuffix(".md")
        if not self.options.directory_urls:
            return f"{stem}.html"
        return stem.removesuffix("index") if posixpath.basename(stem) == "index" else f"{stem}/"

    def address(self, page: str, anchor: str = "") -> str:
        up = "../" * self._url(self.here).count("/")
        address = up + quote(self._url(page)) or "./"
        return f"{address}#{anchor}" if anchor else address

    def link(self, text: object, report: str, page: str | None = None, anchor: str = "") -> Html:
        """Plain text if that report is not published."""
        if report not in self.options.reports:
            return tag("span", text)
        return tag("a", text, href=self.address(page or page_of(report), anchor))

    def source_address(self, path: str) -> str | None:
        if not self.options.source_url or path.startswith(("..", "/")):
            return None
        return self.options.source_url + quote(path, errors="replace")

    def source(self, path: str, line: int | None = None) -> Html:
        code = tag("code", f"{path}:{line}" if line else path)
        address = self.source_address(path)
        if address is None:
            return code
        return tag("a", code, href=f"{address}#L{line}" if line else address)

    def prose(self, text: str, path: str) -> Html:
        """Markdown from the file at `path`."""

        def address_of(target: str) -> str | None:
            file = posixpath.join(posixpath.dirname(path), target.partition("#")[0])
            return self.source_address(posixpath.normpath(file))

        return prose(text, address_of)

    def rule(self, name: str) -> Html:
        return tag("a", name, href=self.address(f"rules/{name}.md"))

    @cached_property
    def conversation_links(self) -> list[tuple[str, str]]:
        """The page and the anchor of each conversation. Two branches may each have their own in one file."""
        links, seen = [], Counter[str]()
        for place, conversation in enumerate(self.team.conversations.all):
            anchor = anchor_of(conversation.paths[0])
            seen[anchor] += 1
            if seen[anchor] > 1:
                anchor += f"-{seen[anchor]}"
            links.append((page_of_threads(place // THREADS_PER_PAGE + 1), anchor))
        return links

    @cached_property
    def conversation_of_item(self) -> dict[str, int]:
        """For an item's id, the place of its conversation among all."""
        return {item.id: place for place, one in enumerate(self.team.conversations.all) for item in one.items}
