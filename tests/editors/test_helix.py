"""Helix in tmux, set up as the manual says. `make test-helix` installs it."""

import os
import re
import subprocess
import time
from pathlib import Path

from tests.support import CHECKOUT, HANDOFF, PROGRAM, THREAD, edited, need


def wait_until(condition, describe):
    # It takes a second or two. The limit only ends a run that hangs.
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, describe()
        time.sleep(0.1)


def test_helix_shows_a_finding_and_applies_its_fix(ferry, tmp_path):
    snippet = re.search(r"(?s)```toml\n(.*?)```", (CHECKOUT / "docs/editors.md").read_text("utf-8"))[1]
    (tmp_path / "helix").mkdir()
    (tmp_path / "helix/languages.toml").write_text(snippet)
    ferry.write(THREAD, edited(HANDOFF, "**From", "**Frmo"))
    environment = os.environ | {
        "XDG_CONFIG_HOME": str(tmp_path),
        "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}",
    }

    def tmux(*arguments):
        command = [need("tmux"), "-u", "-S", tmp_path / "tmux", *arguments]
        return subprocess.run(command, cwd=ferry.root, env=environment, capture_output=True, check=True).stdout.decode()

    def screen():
        return tmux("capture-pane", "-p")

    def press(*keys, until):
        tmux("send-keys", *keys)
        wait_until(lambda: until in screen(), screen)

    tmux("new-session", "-d", "-x", "160", "-y", "30", need("hx"), THREAD)
    try:
        # The dot in the margin marks a finding.
        wait_until(lambda: "●" in screen(), screen)
        press("]d", until="missing-field")
        press("Space", "a", until="Change to `From`")
        press("Enter", until="**From:**")
        press(":write", "Enter", until="written")
        assert ferry.read(THREAD) == HANDOFF
    finally:
        tmux("kill-server")
