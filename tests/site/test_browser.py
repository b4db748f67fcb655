import sys

import pytest
from playwright.sync_api import expect

from tests.next.support import THREAD, handoff, question, shell, worktree
from tests.site.browser import browsing, served
from tests.site.pages import approve
from tests.site.test_plugin import build
from tests.support import CHECKOUT, COORD, HANDOFF, MEMORY, node_module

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
REFERENCE = ["protocol/", "protocol/writing/", "templates/", "templates/handoff/", "rules/", "rules/self-review/"]
REFERENCE += ["schemas/", "schemas/config/"]
WIDE_TABLE = "|" + " a_long_column_name |" * 12 + "\n|" + "---|" * 12 + "\n|" + " [x](https://example.com) |" * 12
TABLES_THAT_SCROLL = """[...document.querySelectorAll('.rally-scroll:has(> .rally-table)')]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.ariaLabel)"""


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
        expect(page.locator(".rally-thread:has(:target)")).to_contain_text("far end of the waiting room?")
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


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 375)])
def test_axe_finds_nothing_serious_and_nothing_overflows(demo, tmp_path, scheme, width):
    axe = node_module("axe-core/axe.min.js")
    demo.git("switch", "-qc", "work")
    approve(demo, "src/tides.py").append("src/tides.py", f"LONG = '{'x' * 150}'\n").write("stray.txt", "")
    demo.write(".ai/handoffs/faulty.md", "## Handoff: Faulty\n")
    demo.write("memory-bank/activeContext.md", f"# Now\n\n> Read `src/gone.py`\n\n{WIDE_TABLE}")
    demo.run("coord", "announce", "Here", "--tool", "gemini", "--owns", "web/**")
    with (
        built(demo, tmp_path) as (url, _, _),
        browsing(color_scheme=scheme, viewport={"width": width, "height": 800}) as page,
    ):
        run = next((tmp_path / "site/reports/runs").glob("tides-*")).name
        for path in [*REPORTS, f"reports/runs/{run}/", *REFERENCE]:
            page.goto(url + path)
            page.add_script_tag(path=axe)
            serious = [
                (one["id"], one["nodes"][0]["html"][:150])
                for one in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
                if one["impact"] in ("serious", "critical")
            ]
            assert (path, serious, page.evaluate("document.documentElement.scrollWidth")) == (path, [], width)
            assert (path, page.evaluate(TABLES_THAT_SCROLL)) == (path, [])


def test_the_overview_has_both_worktrees_and_the_address_keeps_the_filter(project, tmp_path):
    project.write(".ai/reports/height.md", question(to="Cursor")).commit()
    second = worktree(project, "second-tides")
    second.write("tides.py", "height = 1\n").write(THREAD, handoff()).commit()
    with built(project, tmp_path) as (url, _, _), browsing() as page:
        page.goto(url)
        shown = page.locator(".rally-waiting .rally-item:visible")
        expect(shown).to_contain_text(["waits on Cursor", "on second-tides in the worktree"])
        page.get_by_role("button", name="Claude Code").click()
        page.reload()
        assert page.url == f"{url}?agent=claudecode"
        expect(shown).to_contain_text(["Tide lookup"])
        expect(shown).to_have_count(1)
        shown.get_by_role("button", name="Copy").click()
        expect(shown.get_by_role("button")).to_have_text("Copied")
        copied = page.evaluate("navigator.clipboard.readText()")
        shown.get_by_role("link").click()
        expect(page.locator(".rally-thread:has(:target)")).to_contain_text("The rounding")
        page.goto(f"{url}?agent=gemini")
        expect(page.locator(".rally-waiting")).to_contain_text("No item names gemini")
        expect(shown).to_have_count(0)
    shell(project, f"{copied} --status Approved --write", "claude_code")
    assert "**Status:** Approved" in second.read(THREAD)


def test_times_are_in_the_readers_zone_and_none_is_invented(project, tmp_path):
    for name, date in {"a": "2026-03-02 09:15 +10:00", "b": "2026-03-03", "c": "2026-03-04 09:15 AEST"}.items():
        project.write(f".ai/handoffs/{name}.md", handoff(name).replace("**To:**", f"**Date:** {date}\n**To:**"))
    with built(project, tmp_path) as (url, _, _), browsing(timezone_id="America/New_York", locale="en-GB") as page:
        page.goto(url)
        expect(page.locator(".rally-waiting .rally-item")).to_contain_text(
            ["Since 1 Mar 2026, 18:15 GMT-5 (", "Since 2026-03-03 ·", "Since 2026-03-04 09:15 AEST ·"]
        )


@pytest.mark.parametrize("width", [1280, 375])
def test_the_keyboard_alone_filters_copies_and_gets_around(demo, tmp_path, width):
    with built(demo, tmp_path) as (url, _, _), browsing(viewport={"width": width, "height": 800}) as page:
        page.goto(url)
        tab_to(page, ".md-header__button[for^=__palette]").press("Enter")
        expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
        tab_to(page, "[data-agent=cursor]").press("Space")
        assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
        expect(page.locator(".rally-waiting .rally-item:visible")).to_have_count(3)
        tab_to(page, ".rally-copy").press("Enter")
        expect(page.locator(".rally-announcer")).to_have_text("Copied")
        assert page.evaluate("navigator.clipboard.readText()").startswith("rally-lint coord ack ")
        tab_to(page, ".rally-item a").press("Enter")
        expect(page.locator("h1")).to_contain_text("Run: tides")
        if width == 375:
            tab_to(page, ".md-header__button[for=__drawer]").press("Enter")
        tab_to(page, ".md-nav--primary a[href$='health/']").press("Enter")
        expect(page.locator("h1")).to_have_text("Health")


def tab_to(page, selector):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return page.keyboard
    raise AssertionError(f"The Tab key never reaches {selector}")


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
