"""What the page builders make, and how they are told to."""

from dataclasses import dataclass

REPORTS = ("overview", "threads", "runs", "ownership", "memory", "project", "health")


@dataclass(frozen=True)
class Page:
    """A file of the site: Markdown, or an asset. `nav` is its trail in the navigation, if it is listed there.

    `html` follows the Markdown. A plugin adds it after rendering, so that no extension ever sees a document's text.
    """

    path: str
    content: str
    nav: tuple[str, ...] = ()
    html: str = ""


@dataclass(frozen=True, kw_only=True)
class SiteOptions:
    reports: tuple[str, ...] = REPORTS
    inbox_bodies: bool = False
    home_paths: bool = False
    directory_urls: bool = True
    # Zensical reads an address in raw HTML as a path from the Markdown file, where MkDocs leaves it as it is.
    links_to_markdown: bool = False
    templates_folder: str = "templates"
    # A file's address in the repository is this, followed by its path.
    source_url: str = ""
    is_live: bool = False


def as_prefix(url: str) -> str:
    """With one slash at its end, unless it is empty."""
    return f"{url.rstrip('/')}/" if url else ""
