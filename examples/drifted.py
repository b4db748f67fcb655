"""Makes a small repository whose agent files have drifted from its code: `python examples/drifted.py FOLDER`.

The README shows what `rally-lint audit` says there. Names and dates are fixed, so the commits always have the same ids.
"""

import os
import subprocess
import sys
from pathlib import Path

INSTRUCTIONS = """\
# Ferry timetable

Tide heights come from `src/tides.js`. Run `npm run e2e` before you push.
"""
UNITS = """\
## 2026-05-04: Heights are in centimetres

The harbour's gauges report whole centimetres, and rounding metres once stranded a ferry.
"""
MESSAGES = """\
## 2026-05-11: One text message for each sailing

Passengers complained of a second message when a cancelled sailing was changed again.
"""


def commit(folder: Path, day: int, message: str, files: dict[str, str | None]) -> None:
    """A file whose text is None is deleted."""
    for path, text in files.items():
        if text is None:
            (folder / path).unlink()
        else:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(text.encode())
    signature = {"NAME": "agent", "EMAIL": "agent@example.com", "DATE": f"2026-05-{day:02}T12:00:00Z"}
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    environment |= {f"GIT_{who}_{key}": value for who in ("AUTHOR", "COMMITTER") for key, value in signature.items()}
    for command in (["add", "-A"], ["commit", "-q", "-m", message]):
        subprocess.run(["git", *command], cwd=folder, env=environment, check=True)


def main(folder: Path) -> None:
    folder.mkdir(parents=True)
    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=folder, check=True)
    tides, log = "export const highWater = 420;\n", "memory-bank/decisionLog.md"
    start = {"CLAUDE.md": INSTRUCTIONS, "src/tides.js": tides, log: f"# Decisions\n\n{UNITS}"}
    commit(folder, 4, "Start", start | {"package.json": '{"scripts": {"e2e": "playwright test"}}\n'})
    commit(folder, 8, "Group the harbour's code", {"src/tides.js": None, "src/harbour/tides.js": tides})
    commit(folder, 9, "Rename the script", {"package.json": '{"scripts": {"test:e2e": "playwright test"}}\n'})
    commit(folder, 11, "Record a decision", {log: f"# Decisions\n\n{MESSAGES}"})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
