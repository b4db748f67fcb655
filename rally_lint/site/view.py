"""All that a report is made from, and the links between pages."""

import hashlib
import posixpath
from functools import cached_property
from urllib.parse import quote

from rally_lint.channel.types import ChannelUnavailable, Event, Session
from rally_lint.errors import UnreadableError
from rally_lint.ops.channel import open_channel
from rally_lint.ops.status import Status, status
from rally_lint.results import Diagnostic
from rally_lint.site.documents import Documents
from rally_lint.site.markup import Html, badge, slug, tag
from rally_lint.site.page import SiteOptions
from rally_lint.site.prose import prose
from rally_lint.text import globs

TONES = {"error": "bad", "warning": "warn", "info": "idle"}
_RECENT = 200
_MAX_FINDINGS = 20


def page_of(report: str) -> str:
    return "index.md" if report == "overview" else f"reports/{report}.md"


def anchor_of(path: str) -> str:
    return f"{slug(posixpath.basename(path).rpartition('.')[0])}-{hashlib.sha256(ascii(path).encode()).hexdigest()[:6]}"


def shared_path(one: str, other: str) -> str | None:
    try:
        return one if one == other else globs.compiled(one).shared_path(globs.compiled(other))
    except UnreadableError:
        return None


class View:
    """`here` is the page being built."""

    def __init__(self, documents: Documents, options: SiteOptions) -> None:
        self.documents = documents
        self.options = options
        self.channel = open_channel(documents.project.root)
        self.has_channel = self.channel.exists()
        self.here = "index.md"

    @cached_property
    def status(self) -> Status:
        return status(self.documents.project, self.channel)

    @cached_property
    def activity(self) -> list[Event]:
        try:
            return self.channel.recent(_RECENT)
        except ChannelUnavailable:
            return []

    @cached_property
    def peer_overlaps(self) -> list[tuple[Session, Session, str]]:
        return list(self.status.owners.between_peers())

    def _url(self, page: str) -> str:
        if not page.endswith(".md"):
            return page
        stem = page.removesuffix(".md")
        if not self.options.directory_urls:
            return f"{stem}.html"
        return stem.removesuffix("index") if posixpath.basename(stem) == "index" else f"{stem}/"

    def address(self, page: str, anchor: str = "") -> str:
        up = "../" * self._url(self.here).count("/")
        return (up + quote(self._url(page)) or "./") + (f"#{anchor}" if anchor else "")

    def link(self, text: object, report: str, page: str | None = None, anchor: str = "") -> Html:
        """Plain text if that report is not published."""
        if report not in self.options.reports:
            return tag("span", text)
        return tag("a", text, href=self.address(page or page_of(report), anchor))

    def source_address(self, path: str) -> str | None:
        is_inside = not path.startswith(("..", "/"))
        return (
            self.options.source_url + quote(path, errors="replace") if self.options.source_url and is_inside else None
        )

    def source(self, path: str, line: int | None = None) -> Html:
        code, address = tag("code", f"{path}:{line}" if line else path), self.source_address(path)
        return tag("a", code, href=address + (f"#L{line}" if line else "")) if address else code

    def prose(self, text: str, path: str) -> Html:
        folder = posixpath.dirname(path)
        return prose(
            text,
            lambda target: self.source_address(posixpath.normpath(posixpath.join(folder, target.partition("#")[0]))),
        )

    def finding(self, found: Diagnostic) -> Html:
        rule = tag("a", found.rule, href=self.address(f"rules/{found.rule}.md"))
        return tag(
            "li",
            badge(TONES[found.severity], found.severity),
            " ",
            rule,
            f", line {found.line}: {found.message}",
            tag("div.quiet", found.help),
        )

    def findings(self, *paths: str) -> Html | None:
        found = [one for path in dict.fromkeys(paths) for one in self.documents.findings.get(path, ())]
        more = tag("li", f"{len(found) - _MAX_FINDINGS} more") if len(found) > _MAX_FINDINGS else None
        return tag("ul.list.findings", map(self.finding, found[:_MAX_FINDINGS]), more) if found else None
