"""Adds pages to a navigation in MkDocs's form: a list of paths and of one-key mappings."""

from collections.abc import Iterable
from typing import Any

from rally_lint.site.page import Page

Nav = list[Any]


def nav_of(pages: Iterable[Page], prefix: str) -> Nav:
    nav: Nav = []
    for page in pages:
        level = nav
        for title in page.nav[:-1]:
            section = next((item for item in level if title in item), None) or {title: []}
            level += [] if section in level else [section]
            level = section[title]
        level += [{page.nav[-1]: prefix + page.path}] if page.nav else []
    return nav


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

    def filled(items: Nav) -> Nav:
        result = []
        for item in items:
            title, inner = next(iter(item.items()), (None, None)) if isinstance(item, dict) else (None, None)
            if inner == [] and title in by_title:
                result.append(by_title.pop(title))
            else:
                result.append({title: filled(inner)} if isinstance(inner, list) else item)
        return result

    placed = filled(nav)
    return placed + list(by_title.values())
