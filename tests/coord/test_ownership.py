"""`status` and the hook's `owners` give one answer."""

import subprocess
import sys

import pytest

from rally_lint.channel.types import Agent
from rally_lint.ops.channel import open_channel
from rally_lint.ops.owners import owners
from rally_lint.ops.project import open_project
from rally_lint.ops.status import status
from tests.coord.support import PACKET

CODEX, CLAUDE = Agent("codex-1", "codex", "m", "r"), Agent("claude-1", "claude_code", "m", "r")
ASK_AS_THE_HOOK = """
import sys
from pathlib import Path
from rally_lint.ops import channel, inbox, owners, presence
root = Path.cwd()
print(owners.owners(root, channel.open_channel(root), []).owner_of("src/a.py").name)
print(*sorted({"dataclasses", "subprocess", "click", "markdown_it", "tomllib"} & set(sys.modules)))
"""


@pytest.mark.parametrize(
    ("owned", "path", "is_theirs"),
    [
        ("src/", "src/a.py", True),
        ("src/", "web/a.py", False),
        ("**/*.py", "Makefile", False),
        ("app/*", "app/[id].css", True),
        (".ai/GUIDE_TIDES.md", ".ai/GUIDE_TIDES.md", True),
        ("**", ".ai/SYSTEM.md", True),
        ("**", ".ai/AGENT_MEMORY.md", False),
        (".ai/", ".ai/handoffs/tides.md", False),
        ("**", ".build-loop/state.json", False),
        ("**", "runs/tides.md", False),
    ],
)
def test_a_path_is_a_peers_for_both_or_for_neither(repo, owned, path, is_theirs):
    repo.write("rally-lint.toml", '[kinds.coord]\npaths = ["runs/*.md"]\n').write("Makefile", "")
    channel = open_channel(repo.root)
    channel.heartbeat(CODEX, owns=[owned])
    now = status(open_project(repo.root), channel, CLAUDE, in_flight=[path])
    for_hook = owners(repo.root, channel, [CLAUDE]).owner_of(str(repo.root / path))
    assert (bool(now.overlaps), bool(for_hook), now.owner_of(path)) == (is_theirs, is_theirs, for_hook)


def test_the_hooks_question_loads_nothing_heavy_once_the_run_is_known(repo, codex):
    repo.write("rally-lint.toml", '[kinds.coord]\npaths = ["runs/*.md"]\n')
    codex("init", "tides", "Cancel")
    codex("piece", "P1", "Lookup", "--owns", "src/**", *PACKET)
    command = [sys.executable, "-c", ASK_AS_THE_HOOK]
    first, second = (subprocess.check_output(command, cwd=repo.root, text=True).split() for _ in range(2))
    assert ("markdown_it" in first, second) == (True, ["codex"])
