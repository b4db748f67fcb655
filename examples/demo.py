"""Copies the example into a repository of its own, plays a morning's work there, and builds its site."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("rally-lint"))
DATE = re.compile(r"\d{4}-\d\d-\d\d")
LAST_DAY = date(2026, 5, 7)
MORNING = """
codex announce "Starting on the text messages" --owns "src/notify/**"
cursor announce "Back on the board" --owns "web/**"
claude_code announce "Verifying today"
claude_code lead claim --renew-every-minutes 480
codex step P3 executing
claude_code piece P4 "Kiosk layout" --owner cursor --owns "kiosk/**" --interface-contract "reads the board's feed"
    --integration-checkpoint "a test kiosk shows the next sailing" --criteria "It is legible from five metres"
claude_code send cursor "The board still shows no reason for a cancelled sailing."
codex escalate "The text gateway charges per message. May we send one for each ticket?"
"""


def play(project: Path) -> None:
    shutil.copytree(Path(__file__).with_name("ferry"), project)
    # The example's dates move up to the last few days, so that its waits are believable.
    shift = date.today() - LAST_DAY - timedelta(days=1)
    for file in sorted(project.glob(".*/**/*.md")):
        text = DATE.sub(lambda found: str(date.fromisoformat(found[0]) + shift), file.read_text("utf-8"))
        file.write_text(text, "utf-8")
    environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "TMPDIR") if name in os.environ}
    environment |= {"HOME": str(project.parent), "GIT_CONFIG_NOSYSTEM": "1"}
    identity = ["-c", "user.name=demo", "-c", "user.email=demo@example.com"]
    commands = [["git", "init", "-qb", "main"], ["git", "add", "-A"], ["git", *identity, "commit", "-qm", "Start"]]
    for line in MORNING.replace("\n    ", " ").strip().splitlines():
        tool, *arguments = shlex.split(line)
        commands.append([PROGRAM, "coord", *arguments, "--tool", tool])
    for command in [*commands, [PROGRAM, "check", "--strict"]]:
        subprocess.run(command, cwd=project, env=environment, check=True)


if __name__ == "__main__":
    site = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        play(Path(scratch, "island-ferry"))
        subprocess.run([PROGRAM, "site", "build", "--output", site], cwd=Path(scratch, "island-ferry"), check=True)
