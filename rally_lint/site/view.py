"""All that a report is made from, and the links between pages."""

import hashlib
import posixpath
from urllib.parse import quote

from rally_lint.ops.documents import Documents
from rally_lint.ops.onlooker import Team
from rally_lint.results import Diagnostic
from rally_lint.site.markup import Html, badge, slug, tag
from rally_lint.site.page import SiteOptions
from rally_lint.site.prose import prose

TONES = {"error": "bad", "warning": "warn", "info": "idle"}
_MAX_FINDINGS = 20


def page_of(report: str) -> str:
    return "index.md" if report == "overview" else f"reports/{report}.md"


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
        if not page.endswith(".md"):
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

    def findings(self, *paths: str) -> Html | None:
        found = [one for path in dict.fromkeys(paths) for one in self.documents.findings.get(path, ())]
        if not found:
            return None
        items = [self._finding(one) for one in found[:_MAX_FINDINGS]]
        if len(found) > _MAX_FINDINGS:
            items.append(tag("li", f"{len(found) - _MAX_FINDINGS} more"))
        return tag("ul.list.findings", items)

    def _finding(self, found: Diagnostic) -> Html:
        level = badge(TONES[found.severity], found.severity)
        rule = tag("a", found.rule, href=self.address(f"rules/{found.rule}.md"))
        return tag("li", level, " ", rule, f", line {found.line}: {found.message}", tag("div.quiet", found.help))
