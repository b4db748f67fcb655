"""What the tests share: scratch repositories, and short ways to lint."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rally_lint import lint_paths, lint_text

CHECKOUT = Path(__file__).resolve().parent.parent
EXAMPLE = CHECKOUT / "examples" / "ferry"
PROGRAM = str(Path(sys.executable).with_name("rally-lint"))
MEMORY = ".ai/AGENT_MEMORY.md"
SYSTEM = ".ai/SYSTEM.md"
THREAD = ".ai/handoffs/work.md"
COORD = ".build-loop/coordination/tides-2026-05-04.md"

HANDOFF = """\
## Handoff: Tides

**From:** Codex
**To:** Claude Code

**Changes Made:**
- Heights are in centimetres

**Ready for Review:**
- Is the rounding right?
"""
APPROVAL = "\n## Review: Tides\n\n**Reviewer:** Claude Code\n**Status:** Approved\n"


def example(path):
    return (EXAMPLE / path).read_text("utf-8")


def edited(text, old, new):
    assert text.count(old) == 1, f"{old!r} occurs {text.count(old)} times"
    return text.replace(old, new)


def rules_in(text, path=THREAD, **options):
    return [found.rule for found in lint_text(text, path, **options)]


def marked(text, found):
    """The text that a finding points at, on its first line."""
    line = text.split("\n")[found.line - 1]
    return line[found.column - 1 : found.end_column - 1 if found.end_line == found.line else None]


def missing(what):
    (pytest.fail if os.environ.get("RALLY_TESTS_IN_CI") else pytest.skip)(f"{what} is not installed")


def need(program):
    """A program's path. Without it a test is skipped, or fails in CI."""
    return shutil.which(program) or missing(program)


def node_module(path):
    file = CHECKOUT / "tests" / "node_modules" / path
    return file if file.exists() else missing(f"{path} (`make node-tools`, which needs Node)")


class Folder:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def edit(self, path, old, new):
        return self.write(path, edited(self.read(path), old, new))

    def append(self, path, text):
        return self.write(path, self.read(path) + text)

    def delete(self, path):
        (self.root / path).unlink()
        return self

    def check(self, *paths, **options):
        return lint_paths([self.root / path for path in paths or ["."]], **options)

    def rules(self, *paths, **options):
        return [found.rule for found in self.check(*paths, **options).diagnostics]

    def run(self, *arguments, cwd=".", env=None, **options):
        return subprocess.run(
            [PROGRAM, *arguments],
            cwd=self.root / cwd,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
            **options,
        )

    def json(self, *arguments, **options):
        done = self.run(*arguments, "--format", "json", **options)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)


class Repo(Folder):
    def git(self, *arguments, check=True):
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True, check=False)
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout.strip()

    def init(self):
        self.git("init", "-q", "-b", "main")
        return self

    def commit_code(self, count, *, days_from_now=0):
        """So many commits that each change one source file, in one call of git."""
        when, branch = int(time.time()) + days_from_now * 86_400, self.git("symbolic-ref", "HEAD")
        stream = f"reset {branch}\nfrom {self.git('rev-parse', 'HEAD')}\n"
        for number in range(count):
            stream += f"commit {branch}\ncommitter dev <dev@example.com> {when} +0000\ndata 0\n"
            stream += f"M 644 inline src/step.py\ndata <<END\nSTEP = {when + number}\nEND\n"
        subprocess.run(["git", "fast-import", "--quiet"], cwd=self.root, input=stream.encode(), check=True)
        self.git("checkout", "HEAD", "--", "src/step.py")

    def commit(self, message="step"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")
