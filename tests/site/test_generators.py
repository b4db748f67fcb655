"""Strict builds beside real plugins, and of an export in real generators. `make test-generators` installs them."""

import html
import re
import subprocess
import sys
from importlib.util import find_spec
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.site.browser import browsing, served
from tests.site.test_live import MKDOCS_SERVE
from tests.site.test_plugin import build
from tests.support import Folder, missing

LANGUAGES = "languages: [{locale: en, name: English, default: true}, {locale: fr, name: French, %s}]"
I18N = "{i18n: {%s}}" % (LANGUAGES % "nav_translations: {Reports: Rapports}")


@pytest.fixture(autouse=True)
def _installed():
    modules = ("mkdocs_awesome_nav", "mkdocs_awesome_pages_plugin", "mkdocs_literate_nav", "mkdocs_static_i18n")
    for module in (*modules, "zensical"):
        if find_spec(module) is None:
            missing(f"{module} (`make test-generators`)")


def dead_addresses(site):
    pages = [page for page in site.rglob("*.html") if page.name != "404.html"]
    assert len(pages) > 50
    dead = set()
    for page in pages:
        addresses = re.findall(r"<[^<>]*\b(?:href|src)=\"([^\"#?:/][^\"#?:]*)[\"#?]", page.read_text("utf-8"))
        dead |= {(page.name, one) for one in set(addresses) if not (page.parent / unquote(html.unescape(one))).exists()}
    return sorted(dead)


def configure(project, plugins, files, more=""):
    for path, text in files.items():
        project.write(f"docs/{path}", text)
    theme = "theme: {name: material, font: false, features: [navigation.prune]}"
    project.write("mkdocs.yml", f"site_name: a\n{theme}\nplugins: [search, {', '.join(plugins)}]\n{more}")
    return project.root / "mkdocs.yml"


def menu_of(page):
    titles = re.findall(r'md-ellipsis">\s*([^<]*?)\s*<', page.read_text("utf-8").partition("md-nav--primary")[2])
    return list(dict.fromkeys(titles))


@pytest.mark.parametrize("is_rally_first", [True, False])
@pytest.mark.parametrize(
    ("plugin", "file", "text"),
    [
        ("awesome-pages", ".pages", "nav: [guide, index.md, ...]\n"),
        ("awesome-nav", ".nav.yml", "nav: [guide, index.md, '*']\n"),
        ("literate-nav", "SUMMARY.md", "* Guide\n    * [A](guide/a.md)\n* [Home](index.md)\n* *.md\n"),
    ],
)
def test_beside_a_plugin_that_makes_the_navigation(ferry, tmp_path, plugin, file, text, is_rally_first):
    plugins = ["rally", plugin] if is_rally_first else [plugin, "rally"]
    files = {file: text, "index.md": "# Home\n\n[Health](rally/reports/health.md)", "guide/a.md": "# A"}
    files["zones.md"] = "# Zones"
    site = build(configure(ferry, plugins, files), tmp_path / "site")
    assert menu_of(site / "index.html") == ["Guide", "Home", "Zones", "Rally"]
    assert {"Overview", "Threads", "Health"} <= set(menu_of(site / "rally/index.html"))
    assert dead_addresses(site) == []


@pytest.mark.parametrize("plugins", [["rally", I18N], [I18N, "awesome-pages", "rally"]], ids=["first", "last"])
def test_each_language_has_the_reports(ferry, tmp_path, plugins):
    site = build(configure(ferry, plugins, {"index.md": "# Home", "index.fr.md": "# Accueil"}), tmp_path / "site")
    assert menu_of(site / "rally/index.html")[:3] == ["Home", "Rally", "Reports"]
    assert menu_of(site / "fr/rally/index.html")[:3] == ["Accueil", "Rally", "Rapports"]
    switcher = re.findall(r'href="([^"]*)" hreflang="en"', (site / "fr/rally/index.html").read_text("utf-8"))
    assert set(switcher) == {"../../rally/"}
    assert dead_addresses(site) == []


def test_with_a_folder_for_each_language_the_reports_are_listed_and_live(ferry):
    plugin = "{i18n: {docs_structure: folder, %s}}" % (LANGUAGES % "build: true")
    ferry.delete("docs/index.md")
    configure(ferry, [plugin, "rally"], {"en/index.md": "# Home", "fr/index.md": "# Accueil"})
    with served(MKDOCS_SERVE, ferry.root) as (url, _, _), browsing() as page:
        page.goto(f"{url}fr/")
        page.locator(".md-nav--primary").get_by_role("link", name="Rally").click()
        assert page.url == f"{url}fr/rally/"
        ferry.run("coord", "escalate", "Which pier?")
        expect(page.locator(".rally-waiting")).to_contain_text("Which pier?")


@pytest.mark.parametrize(
    ("generator", "configuration", "target", "flags"),
    [
        ("zensical", "zensical.toml", "docs/rally", []),
        ("zensical", "zensical.toml", "docs", []),
        ("zensical", "mkdocs.yml", "docs/rally", ["--generator", "zensical"]),
        ("mkdocs", "mkdocs.yml", "docs/rally", []),
        ("mkdocs", "mkdocs.yml", "docs", []),
    ],
)
def test_an_export_builds_whole(ferry, tmp_path, generator, configuration, target, flags):
    manual = Folder(tmp_path / "manual")
    manual.write(configuration, '[project]\nsite_name = "a"\n' if configuration.endswith("toml") else "site_name: a\n")
    assert ferry.run("site", "export", manual.root / target, *flags).returncode == 0
    if target != "docs":
        manual.write("docs/index.md", "# Home")
    command = [sys.executable, "-m", generator, "build", "--strict"]
    done = subprocess.run(command, cwd=manual.root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    exported = list((manual.root / "docs").rglob("*.md"))
    assert len(list((manual.root / "site").rglob("index.html"))) == len(exported)
    assert dead_addresses(manual.root / "site") == []
