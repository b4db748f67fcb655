"""What the page builders make."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    """A file of the site: Markdown, or an asset. `nav` is its trail in the navigation, if it is listed there."""

    path: str
    content: str
    nav: tuple[str, ...] = ()
