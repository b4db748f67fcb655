"""An open page under a real server, while the repository changes."""

import json
import sys
import time

import pytest
from playwright.sync_api import expect

from tests.next.support import THREAD, handoff, question, worktree
from tests.site.browser import browsing, served
from tests.site.pages import approve
from tests.support import PROGRAM

SITE_SERVE = [PROGRAM, "site", "serve", "--port", "{}"]
MKDOCS_SERVE = [sys.executable, "-m", "mkdocs", "serve", "--livereload", "-a", "127.0.0.1:{}"]


def wait_until_searchable(page, url, word):
    """Then the site has been built again."""
    for _ in range(600):
        if word in page.request.get(f"{url}search/search_index.json", timeout=0).text():
            return
        page.wait_for_timeout(200)
    raise AssertionError(f"{word} never reached the search index")


@pytest.mark.parametrize(("command", "path"), [(SITE_SERVE, ""), (MKDOCS_SERVE, "rally/")], ids=["site", "mkdocs"])
def test_a_search_survives_an_update(demo, command, path):
    with served(command, demo.root) as (url, process, log), browsing() as page:
        page.goto(url + path)
        page.evaluate("window.stayed = true")
        search = page.get_by_role("textbox", name="Search")
        search.click()
        page.keyboard.type("lower read")
        demo.run("memory", "add", "Lanterns", "--decision", "Light them", "--rationale", "It is dark")
        demo.edit(".ai/CURRENT_TASK.md", "[ ] Text messages", "[x] Text messages")
        expect(page.locator(".rally-progress")).to_contain_text("3 of 4 done")
        wait_until_searchable(page, url, "Lanterns")
        lease = {"lead": {"tool": "gemini", "session_id": "a", "lease_until": time.time() + 3600}}
        demo.write(".build-loop/channel/rally/lead.json", json.dumps(lease))
        expect(page.locator(".rally-grid")).to_contain_text("gemini ✓ lease held")
        page.keyboard.type("ing")
        expect(search).to_have_value("lower reading")
        expect(page.locator(".md-search-result__link").first).to_be_visible()
        assert page.evaluate("window.stayed")
        assert "Reloading browsers" not in log.read_text()
        process.kill()
        expect(page.locator(".rally-stamp")).to_contain_text("Connection lost")
        page.clock.set_system_time(time.time() + 7200)
        expect(page.locator(".rally-grid")).to_contain_text("lease expired")


def test_an_update_keeps_the_selection_the_focus_the_filter_and_the_place(demo):
    with served(SITE_SERVE, demo.root) as (url, _, _), browsing(viewport={"width": 1280, "height": 400}) as page:
        page.goto(f"{url}?agent=Claude_Code#100%")
        # Not every browser holds the reader's place by itself.
        page.add_style_tag(content="* { overflow-anchor: none }")
        item = page.locator(".rally-item", has_text="Departure board")
        item.get_by_role("link").evaluate("link => getSelection().selectAllChildren(link)")
        item.get_by_role("button").focus()
        top = item.bounding_box()["y"]
        demo.run("coord", "escalate", "Which pier?")
        worktree(demo, "pier").write(".ai/reports/pier.md", question("How deep?", to="Cursor"))
        expect(page.locator(".rally-item", has_text="Which pier?")).to_be_visible()
        expect(page.locator(".rally-item", has_text="How deep?")).to_have_attribute("hidden", "")
        assert page.evaluate("getSelection().toString()") == "Departure board"
        expect(item.get_by_role("button")).to_be_focused()
        assert item.bounding_box()["y"] == pytest.approx(top, abs=2)

        demo.delete(".ai/handoffs/departure-board.md").commit()
        expect(page.locator(".rally-stamp")).to_contain_text("Clear the selection")
        assert page.evaluate("getSelection().toString()") == "Departure board"
        page.evaluate("getSelection().removeAllRanges()")
        expect(item).to_have_count(0)
        expect(page.locator(".rally-stamp")).to_have_text("Live")


def test_a_thread_goes_stale_before_the_readers_eyes(project):
    project.write(".ai/handoffs/pier.md", handoff("Pier")).commit()
    project.git("switch", "-qc", "work")
    approve(project, "tides.py")
    with served(SITE_SERVE, project.root) as (url, _, _), browsing() as page:
        page.goto(f"{url}reports/threads/")
        thread = page.locator(".rally-thread", has_text=THREAD)
        expect(thread).to_contain_text("Approval is current")
        expect(page.locator(".rally-banner")).to_contain_text("The gate passes")
        project.run("coord", "escalate", "Which pier?")
        expect(page.locator(".rally-banner")).to_contain_text("The gate fails")
        thread.get_by_text("The rounding").evaluate("line => getSelection().selectAllChildren(line)")
        project.edit("tides.py", "160", "320").edit(".ai/handoffs/pier.md", "## Handoff", "## Was a handoff")
        expect(thread).to_contain_text("Approval is stale")
        expect(thread.locator(".rally-diff :is(del, ins)")).to_have_text(["-LIMIT = 160", "+LIMIT = 320"])
        assert page.evaluate("getSelection().toString()") == "The rounding"
