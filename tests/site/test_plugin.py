import json
import socket
import subprocess
import sys

import pytest

from tests.support import CHECKOUT


def build(config, output):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-f", str(config), "-d", str(output)]
    done = subprocess.run(command, cwd=config.parent, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return output


def test_our_own_site(tmp_path):
    site = build(CHECKOUT / "mkdocs.yml", tmp_path / "site")
    assert "{{FROM}}" in (site / "templates/handoff/index.html").read_text("utf-8")
    assert json.loads((site / "schemas/handoff.json").read_text("utf-8"))["required"] == ["From", "To"]
    assert "--write-baseline" in (site / "commands/index.html").read_text("utf-8")
    assert "rules/self-review/" in (site / "search/search_index.json").read_text("utf-8")


@pytest.mark.parametrize(
    ("nav", "rally_first"),
    [("", False), ("nav: [index.md, guide/a.md]", False), ("nav: [index.md, {Rally: []}, guide/a.md]", True)],
)
def test_it_fits_any_navigation_and_writes_nothing_to_docs(folder, tmp_path, nav, rally_first):
    folder.write("mkdocs.yml", f"site_name: a\nplugins: [rally]\n{nav}").write("docs/index.md", "# A").write(
        "docs/guide/a.md", "# B"
    )
    home = (build(folder.root / "mkdocs.yml", tmp_path / "site") / "index.html").read_text("utf-8")
    assert (home.index('"rally/protocol/') < home.index('"guide/a/"')) is rally_first
    assert len(list((folder.root / "docs").rglob("*.*"))) == 2


def test_options(ferry, tmp_path):
    options = "{section: Team, path: team, root: .., reports: [memory], fail_on_errors: true}"
    ferry.write("web/docs/index.md", "# A").write(
        "web/mkdocs.yml", f"site_name: a\nuse_directory_urls: false\nplugins: [rally: {options}]"
    )
    site = build(ferry.root / "web/mkdocs.yml", tmp_path / "site")
    assert [file.name for file in (site / "team/reports").iterdir()] == ["memory.html"]
    assert '"../assets/rally.css"' in (site / "team/reports/memory.html").read_text("utf-8")
    ferry.write(".ai/handoffs/a.md", "## Handoff: a")
    with pytest.raises(AssertionError, match="missing-field"):
        build(ferry.root / "web/mkdocs.yml", tmp_path / "site")


def test_serving_on_a_busy_port_names_it(ferry):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in ferry.run("site", "serve", "--port", str(port)).stderr
