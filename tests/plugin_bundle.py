"""The plugin has what `install` writes. `python -m tests.plugin_bundle` brings it up to date."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from rally_lint import __version__
from tests.support import CHECKOUT, PROGRAM

PLUGIN = CHECKOUT / "plugin"
_MANIFEST = ".claude-plugin/plugin.json"


def wanted_files():
    """By their paths in the plugin."""
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "project")
        (project / ".ai").mkdir(parents=True)
        environment = {"HOME": scratch, "PATH": os.environ["PATH"]}
        for command in (["git", "init"], [PROGRAM, "install", "claude", "codex"]):
            subprocess.run(command, cwd=project, env=environment, check=True, capture_output=True)
        settings = json.loads((project / ".claude/settings.json").read_bytes())
        servers = json.loads((project / ".mcp.json").read_bytes())
        skill = (project / ".agents/skills/agent-rally-point/SKILL.md").read_text("utf-8")
    return {
        _MANIFEST: _json(json.loads((PLUGIN / _MANIFEST).read_bytes()) | {"version": __version__}),
        ".mcp.json": _json(servers),
        "hooks/hooks.json": _json({"hooks": settings["hooks"]}),
        # Without the closing line that lets `install` know its own file.
        "skills/agent-rally-point/SKILL.md": skill.partition("\n<!-- Written by")[0],
    }


def _json(data):
    return json.dumps(data, indent=2) + "\n"


if __name__ == "__main__":
    for path, text in wanted_files().items():
        (PLUGIN / path).parent.mkdir(parents=True, exist_ok=True)
        (PLUGIN / path).write_bytes(text.encode())
