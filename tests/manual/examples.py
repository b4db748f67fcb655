"""Plays the `console` blocks of the manual, so that what a page shows is what the program prints.

A line `<!-- scene: NAME -->` runs `scenes/NAME.sh` in an empty folder. The `console` blocks below it then run in the
same shell, one after another, until the next such line. In a block:

- `$ COMMAND` is run, and `codex$ COMMAND` is run with `RALLY_TOOL=codex`. A line that ends in a backslash goes on.
- A command must exit with 0, unless it ends in a comment such as `# exits with 1`.
- The lines below it are all that it prints, on either stream. `…` stands for any part of a line, and a line of
  nothing else for any number of lines. Ids, dates and times need only have the same shape.

`python -m tests.manual.examples PAGE...` writes the real output wherever a page shows another.
"""

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.support import CHECKOUT, PROGRAM

SCENES = Path(__file__).with_name("scenes")
SCENE_LINE = re.compile(r"(?m)^<!-- scene: ([\w-]+) -->$")
BLOCK = re.compile(r"(?ms)^(`{3,})console\n(.*?)^\1$")
_STEP = re.compile(r"(?m)^(\w*)\$ ((?:.*\\\n)*.*)\n((?:(?!\w*\$ ).*\n)*)")
_CHANGING = [
    r"\d{4}-\d\d-\d\d",
    r"\d\d:\d\d(?::\d\d)?",
    r"(?:a moment|\d+ (?:second|minute|hour|day)s?) ago",
    r"(?<![0-9a-z])[0-9a-f]{7,64}(?![0-9a-z])",
]
_SHOWN_HOME = "/home/you"


@dataclass
class Step:
    agent: str
    command: str
    shown: str
    # Where `shown` starts in the page.
    place: int
    printed: str = ""
    status: int | None = None

    @property
    def expected_status(self):
        comment = re.search(r"# exits with (\d+)$", self.command)
        return int(comment[1]) if comment else 0


def pages():
    """README.md and the manual, without the templates, which are data."""
    manual = [page for page in (CHECKOUT / "docs").rglob("*.md") if "templates" not in page.relative_to(CHECKOUT).parts]
    return [CHECKOUT / "README.md", *sorted(manual)]


def is_shown_as(printed, shown):
    pattern = ""
    for line in shown.rstrip().splitlines():
        if line.strip() == "…":
            pattern += r"(?:.*\n)*"
        else:
            pattern += _line_pattern(line.rstrip()) + r"\n"
    return re.fullmatch(pattern, _tidy(printed)) is not None


def _line_pattern(line):
    pattern = ""
    for number, part in enumerate(re.split(f"(…|{'|'.join(_CHANGING)})", line)):
        if number % 2 == 0:
            pattern += re.escape(part)
        elif part == "…":
            pattern += ".*"
        else:
            pattern += next(shape for shape in _CHANGING if re.fullmatch(shape, part))
    return pattern


def _tidy(printed):
    return "".join(f"{line.rstrip()}\n" for line in printed.rstrip().splitlines())


def played(text):
    """Each step of a page, with what it really printed."""
    scene_lines = list(SCENE_LINE.finditer(text))
    ends = [line.start() for line in scene_lines[1:]] + [len(text)]
    all_steps = []
    for line, end in zip(scene_lines, ends, strict=False):
        steps = [
            Step(found[1], found[2], found[3], found.start(3))
            for block in BLOCK.finditer(text, line.end(), end)
            for found in _STEP.finditer(text, *block.span(2))
        ]
        assert steps, f"No command follows the scene {line[1]}."
        with tempfile.TemporaryDirectory() as scratch:
            _play(line[1], steps, Path(scratch).resolve())
        all_steps += steps
    return all_steps


def _play(scene, steps, scratch):
    home = scratch / "home"
    (home / "ferry").mkdir(parents=True)
    script = f'set -e\n. "$SCENES/{scene}.sh"\nset +e\n'
    for number, step in enumerate(steps):
        script += f"export RALLY_TOOL={step.agent}\n" if step.agent else "unset RALLY_TOOL\n"
        script += f'{{ {step.command}\n}} >"{scratch}/{number}.out" 2>&1\necho $? >"{scratch}/{number}.status"\n'
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=home / "ferry",
        env=_environment(home, scratch),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert done.returncode == 0, f"The scene {scene} failed:\n{done.stdout}{done.stderr}"
    for number, step in enumerate(steps):
        step.printed = (scratch / f"{number}.out").read_text("utf-8").replace(str(home), _SHOWN_HOME)
        step.status = int((scratch / f"{number}.status").read_text())


def _environment(home, scratch):
    (home / ".gitconfig").write_text("[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
    return {
        "PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(home),
        "TMPDIR": str(scratch),
        "LC_ALL": "C.UTF-8",
        "TZ": "UTC",
        "GIT_CONFIG_NOSYSTEM": "1",
        "NO_MKDOCS_2_WARNING": "1",
        "CHECKOUT": str(CHECKOUT),
        "SCENES": str(SCENES),
    }


def record(page):
    text = page.read_text("utf-8")
    for step in reversed(played(text)):
        if step.status != step.expected_status:
            print(f"{page}: `{step.command}` exits with {step.status}.")
        if not is_shown_as(step.printed, step.shown):
            text = text[: step.place] + _tidy(step.printed) + text[step.place + len(step.shown) :]
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        record(Path(name))
