"""`audit` on long histories, and `check` beside another linter of agents' instructions."""

import shutil
import subprocess
from datetime import UTC, datetime

from tests.bench.measuring import AGAINST, PROGRAM, Job, expect, git, medians, show
from tests.support import CHECKOUT

CTXLINT = "@yawlabs/ctxlint@0.14.1"
_START = 1_700_000_000
_FILES = 1000


def source(number):
    return f"src/area{number % 25}/part{number}.py"


def write_history(folder, commits):
    """Each commit changes three source files. One in twenty adds to a log, and one in two hundred renames a file."""
    folder.mkdir()
    git(folder, "init", "-q", "-b", "main")
    guide = "# Guide\n\n" + "".join(f"- `{source(number)}` has a part.\n" for number in range(0, _FILES, 20))
    changed = {"AGENTS.md": guide} | {source(number): f"PART = {number}\n" for number in range(_FILES)}
    stream, log = [], "# Decisions\n"
    for step in range(commits):
        when = _START + step * 600
        stream.append(f"commit refs/heads/main\ncommitter dev <dev@example.com> {when} +0000\ndata 0\n")
        if step % 20 == 0:
            log += f"\n## {datetime.fromtimestamp(when, UTC).date()}: Step {step}\n\nPart {step} keeps its own table.\n"
            changed["DECISIONS.md"] = log
        stream += [f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in changed.items()]
        if step % 200 == 199 and step < 2000:
            moved = source(step // 200 * 20)
            stream.append(f"R {moved} {moved.replace('part', 'piece')}\n")
        numbers = ((step * 7 + offset * 334) % _FILES | 1 for offset in range(3))
        changed = {source(number): f"PART = {number}, {step}\n" for number in numbers}
    git(folder, "fast-import", "--quiet", feed="".join(stream).encode())
    git(folder, "reset", "-q", "--hard")
    return folder


def installed():
    home = CHECKOUT / "build" / "peers" / "ctxlint"
    program = home / "node_modules/.bin/ctxlint"
    if not program.exists():
        subprocess.run(["npm", "install", "--prefix", home, "--silent", "--ignore-scripts", CTXLINT], check=True)
    return program


def run(folder):
    if AGAINST:
        return
    short, long = write_history(folder / "short", 2000), write_history(folder / "long", 20_000)
    first_short, first_long = (Job([PROGRAM, "audit", "--no-cache"], root) for root in (short, long))
    expect(first_long, "20,000 commits: 10 warnings")
    expect(Job([PROGRAM, "audit"], long), "20,000 commits")

    def commit():
        with (long / "DECISIONS.md").open("a") as log:
            log.write("One more line.\n")
        git(long, "commit", "-qam", "Add a line")

    few, many, again = medians(first_short, first_long, Job([PROGRAM, "audit"], long, before=commit), rounds=3)
    show("audit, 20,000 commits", many, few, "2,000 commits", at_most=11, mebibytes=300)
    show("audit after one new commit", again, many, "the first", at_most=1 / 5)

    theirs = Job([installed()], shutil.copytree(short, folder / "theirs"))
    expect(theirs, "src/area0/part0.py")
    expect(Job([PROGRAM, "check"], short), "10 warnings")
    cold, warm, peer = medians(Job([PROGRAM, "check", "--no-cache"], short), Job([PROGRAM, "check"], short), theirs)
    show("check, 10 dead paths, no cache", cold, peer, "ctxlint", at_most=1 / 2)
    show("check, 10 dead paths", warm, peer, "ctxlint", at_most=1 / 2)
