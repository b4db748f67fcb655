"""The plugin's files. tests/hosts/test_plugin.py has real hosts install them."""

import json
import os
import subprocess

import pytest

from tests.plugin_bundle import PLUGIN, wanted_files
from tests.support import CHECKOUT, PROGRAM


def test_the_plugin_has_what_install_writes():
    wanted = wanted_files()
    present = {path: (PLUGIN / path).read_text("utf-8") for path in wanted}
    assert present == wanted, "Run `python -m tests.plugin_bundle`."


def test_the_marketplace_leads_to_the_plugin():
    (listed,) = json.loads((CHECKOUT / ".claude-plugin/marketplace.json").read_bytes())["plugins"]
    manifest = json.loads((CHECKOUT / listed["source"] / ".claude-plugin/plugin.json").read_bytes())
    assert manifest["name"] == listed["name"]


@pytest.mark.parametrize("has_program", [True, False])
def test_in_another_project_the_hooks_say_nothing_and_give_git_nothing(repo, has_program):
    """A plugin runs in every project of its user's."""
    repo.write("AGENTS.md", "# Another project\n").commit()
    path = f"{os.path.dirname(PROGRAM)}{os.pathsep}{os.environ['PATH']}" if has_program else str(repo.root)
    call = {"tool_name": "Write", "tool_input": {"file_path": str(repo.root / "notes.md"), "content": "Notes\n"}}
    for event, (group,) in json.loads((PLUGIN / "hooks/hooks.json").read_bytes())["hooks"].items():
        payload = {"hook_event_name": event, "session_id": "one", "cwd": str(repo.root)} | call
        done = subprocess.run(
            ["/bin/sh", "-c", group["hooks"][0]["command"]],
            input=json.dumps(payload),
            cwd=repo.root,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            check=True,
        )
        assert done.stdout == ("{}\n" if has_program else "")
    assert repo.git("status", "--porcelain") == ""
