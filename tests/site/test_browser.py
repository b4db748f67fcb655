import json
import runpy
import sys
import time

import pytest
from playwright.sync_api import expect

from tests.site.browser import browsing, served
from tests.site.test_plugin import build
from tests.support import CHECKOUT, COORD, HANDOFF, MEMORY, PROGRAM, Repo, node_module

STATIC = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "{}"]
REPORTS = ["", *(f"reports/{name}/" for name in ("threads", "runs", "ownership", "memory", "project", "health"))]
HOSTILE = [
    "<img src=x onerror=window.hacked=1>",
    "<script>window.hacked=1</script>",
    "[link](javascript:window.hacked=1)",
    "a | b",
    '--8<-- "secret.txt"',
    "{: onclick=window.hacked=1 }",
    "{{ 6 * 7 }}",
]
EXTENSIONS = "markdown_extensions: [attr_list, md_in_html, pymdownx.snippets]\n"
expect.set_options(timeout=30_000)


@pytest.fixture
def demo(tmp_path):
    runpy.run_path(str(CHECKOUT / "examples/demo.py"))["play"](tmp_path / "demo")
    return Repo(tmp_path / "demo")


def built(project, tmp_path, *flags):
    done = project.run("site", "build", "--output", tmp_path / "site", *flags)
    assert done.returncode == 0, done.stderr
    return served(STATIC, tmp_path / "site")


def test_navigation_search_and_copy(demo, tmp_path):
    with built(demo, tmp_path) as (url, _, _), browsing() as page:
        page.goto(url)
        expect(page.locator(".rally-banner")).to_contain_text("By 1 open escalation and 1 blocking verdict")
        expect(page.locator(".rally-stamp")).to_contain_text(demo.git("rev-parse", "--short=7", "HEAD"))
        page.locator(".rally-item").get_by_role("link", name="Departure board").click()
        expect(page.locator(".rally-card").first).to_contain_text("Claude Code's turn")
        page.locator(".md-nav--primary").get_by_role("link", name="Runs").click()
        page.get_by_role("link", name="tides").click()
        expect(page.locator(".rally-lanes th")).to_have_text(["When", "claude_code", "codex", "cursor"])
        page.get_by_role("textbox", name="Search").click()
        page.keyboard.type("interpolating")
        page.locator(".md-search-result__link[href*='take-the-lower']").first.click()
        expect(page.locator(".rally-timeline > li").nth(1)).to_contain_text("superseded")
        page.goto(f"{url}templates/handoff/")
        page.get_by_role("button", name="Copy").first.click()
        assert page.evaluate("navigator.clipboard.readText()") == (CHECKOUT / "docs/templates/handoff.md").read_text()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_nothing_serious_and_nothing_overflows(demo, tmp_path, scheme, width):
    axe = node_module("axe-core/axe.min.js")
    demo.write(".ai/handoffs/faulty.md", "## Handoff: Faulty\n").write("stray.txt", "")
    with (
        built(demo, tmp_path) as (url, _, _),
        browsing(color_scheme=scheme, viewport={"width": width, "height": 800}) as page,
    ):
        run = next((tmp_path / "site/reports/runs").glob("tides-*")).name
        for path in [*REPORTS, f"reports/runs/{run}/", "templates/handoff/", "rules/self-review/"]:
            page.goto(url + path)
            page.add_script_tag(path=axe)
            violations = page.evaluate("axe.run()")["violations"]
            serious = [
                (one["id"], one["nodes"][0]["html"][:150])
                for one in violations
                if one["impact"] in ("serious", "critical")
            ]
            assert (path, serious, page.evaluate("document.documentElement.scrollWidth")) == (path, [], width)


@pytest.mark.parametrize("route", ["plugin", "export"])
def test_hostile_text_stays_text(ferry, tmp_path, route):
    text = " ".join(HOSTILE) + " ![i](https://example.invalid/i.png) /home/someone/x"
    ferry.write("secret.txt", "TOP SECRET").write(".ai/GUIDE_<b>.md", "\n\n".join([*HOSTILE, text])).append(
        MEMORY, f"\n### 2026-05-08: {text}\n{text}\n"
    )
    ferry.write(".ai/handoffs/x.md", HANDOFF.replace("Tides", text).replace("Claude Code", text)).edit(
        COORD, "tides (2026-05-04)", text
    )
    for command in (["escalate", text], ["announce", text, "--owns", HOSTILE[0]], ["send", "codex", "PRIVATE WORDS"]):
        assert ferry.run("coord", *command, "--tool", HOSTILE[1]).returncode == 0
    ferry.write(
        "mkdocs.yml",
        "site_name: a\ntheme: {name: material, font: false}\n"
        + EXTENSIONS
        + "plugins: [search, rally]\n" * (route == "plugin"),
    )
    if route == "export":
        assert ferry.run("site", "export", "docs/rally").returncode == 0
    site = build(ferry.root / "mkdocs.yml", tmp_path / "site")
    everything = "".join(file.read_text("utf-8") for file in site.rglob("*") if file.suffix in (".html", ".json"))
    assert [secret for secret in ("TOP SECRET", "PRIVATE WORDS", "/home/someone") if secret in everything] == []
    run = next((site / "rally/reports/runs").glob("tides-*")).name
    with served(STATIC, site) as (url, _, _), browsing() as page:
        for path in [*REPORTS, f"reports/runs/{run}/"]:
            page.goto(f"{url}rally/{path}")
            assert page.evaluate("window.hacked") is None
            assert page.locator(".rally-body :is(img, script, [onclick], [href^=javascript])").count() == 0
            if path in ("", "reports/project/", "reports/memory/", "reports/threads/"):
                shown = page.locator(".rally-body").inner_text()
                assert [one for one in HOSTILE if one not in shown] == []


@pytest.mark.parametrize(
    ("command", "path"),
    [
        ([PROGRAM, "site", "serve", "--port", "{}"], ""),
        ([sys.executable, "-m", "mkdocs", "serve", "-a", "127.0.0.1:{}"], "rally/"),
    ],
    ids=["site serve", "mkdocs serve"],
)
def test_live_updates(demo, command, path):
    with served(command, demo.root) as (url, process, log), browsing(viewport={"width": 1280, "height": 500}) as page:
        page.goto(url + path)
        page.evaluate("window.stayed = true; scrollTo(0, 300)")
        demo.run("coord", "escalate", "Which pier?")
        expect(page.locator(".rally-body")).to_contain_text("Which pier?")
        assert page.evaluate("[window.stayed, scrollY]") == [True, 300]
        assert "Detected file changes" not in log.read_text()
        demo.edit(".ai/CURRENT_TASK.md", "[ ] Text messages", "[x] Text messages")
        expect(page.locator(".rally-progress")).to_contain_text("3 of 4 done")
        page.wait_for_function("window.stayed === undefined")
        lease = {"lead": {"tool": "codex", "session_id": "a", "lease_until": time.time() + 6}}
        demo.write(".build-loop/channel/rally/lead.json", json.dumps(lease))
        expect(page.locator(".rally-grid")).to_contain_text("within a minute")
        assert log.read_text().count("Detected file changes") == 1
        process.kill()
        expect(page.locator(".rally-stamp")).to_contain_text("Connection lost")
        expect(page.locator(".rally-grid")).to_contain_text("lease expired")
