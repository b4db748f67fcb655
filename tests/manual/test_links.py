"""Follows the manual's links as a code host does: to the files that git has, and to their headings."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from rally_lint.reference import with_links_to_template_pages
from tests.manual.examples import pages
from tests.support import CHECKOUT

MARKDOWN = MarkdownIt().enable("table")


def targets(page):
    inline = [part for block in MARKDOWN.parse(page.read_text("utf-8")) for part in block.children or ()]
    return [part.attrs.get("href") or part.attrs["src"] for part in inline if part.type in ("link_open", "image")]


def anchors(page):
    blocks = MARKDOWN.parse(page.read_text("utf-8"))
    headings = [blocks[number + 1].content for number, block in enumerate(blocks) if block.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def dead_links(page):
    dead = []
    for target in targets(page):
        address = urlsplit(target)
        if address.scheme:
            continue
        file = page.parent / unquote(address.path or page.name)
        if not file.exists() or (address.fragment and address.fragment not in anchors(file)):
            dead.append(target)
    return dead


@pytest.mark.parametrize("page", [page.relative_to(CHECKOUT).as_posix() for page in pages()])
def test_every_link_leads_somewhere(page):
    assert dead_links(CHECKOUT / page) == []


def test_a_missing_file_heading_or_picture_is_dead(folder):
    live = "[a](#the-gate) [b](b.md#what-init-does) [c](https://example.com/) `[d](code.md)`"
    folder.write("b.md", "## What `init` does\n").write(
        "a.md", f"# The gate\n\n{live} [e](c.md) [f](b.md#no) ![g](g.png)"
    )
    assert dead_links(folder.root / "a.md") == ["c.md", "b.md#no", "g.png"]


def test_the_index_leads_to_every_page():
    others = {page.name for page in (CHECKOUT / "docs").glob("*.md")} - {"index.md"}
    assert others - set(targets(CHECKOUT / "docs/index.md")) == set()


@pytest.mark.parametrize(
    ("on_a_code_host", "in_a_site"),
    [
        ("templates/", "templates/index.md"),
        ("../templates/review/", "../templates/review.md"),
        ("../templates/ownership-map.yaml", "../templates/ownership-map.md"),
        ("../templates/task.md", "../templates/task.md"),
    ],
)
def test_a_site_links_to_a_templates_page(on_a_code_host, in_a_site):
    assert with_links_to_template_pages(f"[a]({on_a_code_host})") == f"[a]({in_a_site})"
