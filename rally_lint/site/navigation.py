"""Adds pages to a navigation in MkDocs's form: a list of paths and of one-key mappings."""

from collections.abc import Iterable
from typing import Any

from rally_lint.site.page import Page

Nav = list[Any]


def nav_of(pages: Iterable[Page], prefix: str) -> Nav:
    nav: Nav = []
    for page in pages:
        if not page.nav:
            continue
        *sections, title = page.nav
        level = nav
        for section in sections:
            level = _section(level, section)
        level.append({title: prefix + page.path})
    return nav


def _section(nav: Nav, title: str) -> Nav:
    """The items of a section, which is added if it is not there."""
    if not any(title in item for item in nav):
        nav.append({title: []})
    items: Nav = next(item[title] for item in nav if title in item)
    return items


def nav_of_paths(paths: Iterable[str]) -> Nav:
    """What MkDocs makes when a site has no `nav`: a section for each folder."""
    folders: dict[str, list[str]] = {}
    nav: Nav = []
    for path in paths:
        folder, slash, rest = path.partition("/")
        if slash:
            folders.setdefault(folder, []).append(rest)
        else:
            nav.append(path)
    for folder, inner in folders.items():
        title = folder.replace("-", " ").replace("_", " ")
        nav.append({title.capitalize() if title.islower() else title: _under(folder, nav_of_paths(inner))})
    return nav


def _under(folder: str, nav: Nav) -> Nav:
    return [
        f"{folder}/{item}" if isinstance(item, str) else {title: _under(folder, inner) for title, inner in item.items()}
        for item in nav
    ]


def merged(nav: Nav, ours: Nav, section: str) -> Nav:
    """Ours go last, or where the site keeps a place for them with an empty section of the same name."""
    waiting = [{section: ours}] if section else ours
    by_title = {title: item for item in waiting for title in item}
    placed = _with_places_filled(nav, by_title)
    return placed + list(by_title.values())


def _with_places_filled(nav: Nav, waiting: dict[str, Any]) -> Nav:
    """Each item that finds its place is taken out of `waiting`."""
    result = []
    for item in nav:
        title, inner = "", None
        if isinstance(item, dict) and item:
            title, inner = next(iter(item.items()))
        if inner == [] and title in waiting:
            result.append(waiting.pop(title))
        elif isinstance(inner, list):
            result.append({title: _with_places_filled(inner, waiting)})
        else:
            result.append(item)
    return result
