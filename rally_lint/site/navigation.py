"""Puts our pages into the navigation that MkDocs and the other plugins have made. It never changes `nav` itself."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page as MkDocsPage


def sections_of(pages: Iterable[tuple[tuple[str, ...], MkDocsPage]]) -> list[Any]:
    """Each page comes with its trail: its sections, and then its own title."""
    top: list[Any] = []
    for (*titles, title), page in pages:
        level = top
        for name in titles:
            section = next((item for item in level if item.is_section and item.title == name), None)
            if section is None:
                section = Section(name, [])
                level.append(section)
            level = section.children
        page.title = title
        level.append(page)
    return top


def add(nav: Navigation, sections: list[Any]) -> None:
    """A section goes last, or where the site keeps a place for it with an empty one of the same title."""
    for section in sections:
        present = list(_walk(nav.items))
        if any(item.children is section.children for item in present):
            continue
        kept_place = next((one for one in present if one.children == [] and one.title == section.title), None)
        if kept_place:
            kept_place.children = section.children
        else:
            nav.items.append(section)
    _link_up(nav)


def _walk(items: list[Any]) -> Iterator[Any]:
    for item in items:
        yield item
        yield from _walk(item.children or [])


def _link_up(nav: Navigation) -> None:
    """A theme follows these for the open section, and for the links to the next and the previous page."""
    items = list(_walk(nav.items))
    for item in items:
        for child in item.children or ():
            child.parent = item
    # A page that stands for its section, as with mkdocs-section-index, is both.
    known = {id(page) for page in nav.pages}
    nav.pages = [item for item in items if item.is_page or id(item) in known]
    for before, after in pairwise(nav.pages):
        before.next_page, after.previous_page = after, before
