"""The whole protocol with two agents: each command of the tutorial runs as its own process."""

import os
import re
import subprocess

from tests.hooks.hosts import ON_PATH
from tests.support import CHECKOUT, MEMORY


def test_the_tutorial_plays(folder):
    text = (CHECKOUT / "docs/tutorial.md").read_text("utf-8")
    blocks = "".join(re.findall(r"(?s)```console\n(.*?)```", text))
    steps = re.findall(r"(?m)^(\w*)\$ (.*(?:\n    .*)*)\n((?:(?!\w*\$ ).+\n)*)", blocks)
    assert {agent for agent, _, _ in steps} == {"", "claude_code", "codex"}
    for agent, command, shown in steps:
        environment = os.environ | ON_PATH | ({"RALLY_TOOL": agent} if agent else {})
        done = subprocess.run(
            command, shell=True, cwd=folder.root, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == command.endswith("# fails"), (command, done.stdout, done.stderr)
        for part in re.split(r"…|\n", shown):
            assert part.strip() in done.stdout, command
    assert "Heights in centimetres" in folder.read(MEMORY)
    assert list((folder.root / ".build-loop/coordination/archived").glob("tides-*.md"))
    assert (folder.root.parent / "tides-site/index.html").exists()
