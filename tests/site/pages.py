"""Reads the site's pages with no generator and no browser."""

import html
import re

from rally_lint.ops.documents import read_documents
from rally_lint.ops.project import open_project
from rally_lint.site.builder import site_pages
from rally_lint.site.page import SiteOptions
from tests.next.support import THREAD, handoff


def html_of(place, path, **options):
    pages = site_pages(read_documents(open_project(place.root)), SiteOptions(**options))
    return next(page.html for page in pages if page.path.startswith(path))


def text_of(place, path, **options):
    return words_in(html_of(place, path, **options))


def words_in(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def approve(repo, path):
    """Codex changes the file, and Claude Code approves that."""
    repo.append(path, "LIMIT = 160\n").write(THREAD, handoff(path=path)).commit()
    done = repo.run("new", "review", "--thread", THREAD, "--status", "Approved", "--as", "claude_code", "--write")
    assert done.returncode == 0, done.stderr
    repo.commit()
    return repo
