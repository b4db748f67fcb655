"""A scratch copy of the example project, in which a program is run and its results are written down."""

import difflib
import json
import os
import re
import shlex
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent.parent / "examples"
MEMORY = ".ai/AGENT_MEMORY.md"
# The program's own state and built sites have no promised form. What users keep of the first is in `stored/`.
UNWATCHED = re.compile(r"(.*/)?(\.git|\.rally-lint|\.rally-lint-cache|site)/|.*\.lock$")
# Times of day that the examples hold are never on today's date, and never have seconds.
CLOCK = re.compile(r"\d\d:\d\d:\d\d(\.\d+)?|(?<=<today>[ T])\d\d:\d\d|(?<=until )\d\d:\d\d")
SECONDS_SINCE_1970 = range(1_600_000_000, 10_000_000_000)


def today():
    return datetime.now(UTC).date().isoformat()


def read_json(file):
    return json.loads(file.read_text("utf-8"))


def write_json(file, value):
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8")


def without_times(value):
    if isinstance(value, dict):
        return {key: without_times(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_times(item) for item in value]
    if isinstance(value, int | float) and int(value) in SECONDS_SINCE_1970:
        return "<seconds>"
    return value


def structured(text):
    """JSON, or lines of JSON, as data. Anything else as lines."""
    try:
        if text.startswith(("{", "[")):
            return {"json": without_times(json.loads(text))}
    except ValueError:
        if all(line.startswith("{") and line.endswith("}") for line in text.splitlines()):
            return {"json": [without_times(json.loads(line)) for line in text.splitlines()]}
    return {"lines": text.split("\n")}


class Sandbox:
    """The ferry example, committed on main at a fixed time, so that commit ids are always the same."""

    def __init__(self, program, folder):
        self.program = Path(program).absolute()
        self.folder = folder.resolve()
        self.root = self.folder / "ferry"
        self.results = {}
        self.first_day = today()
        self.environment = {
            "PATH": f"{self.program.parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(self.folder / "home"),
            "TMPDIR": str(self.folder / "tmp"),
            "USER": "dev",
            "TZ": "UTC",
            "LANG": "C.UTF-8",
            "COLUMNS": "120",
            "GIT_CONFIG_NOSYSTEM": "1",
            "NO_MKDOCS_2_WARNING": "1",
        }
        for who in ("AUTHOR", "COMMITTER"):
            self.environment[f"GIT_{who}_NAME"] = "dev"
            self.environment[f"GIT_{who}_EMAIL"] = "dev@example.com"
            self.environment[f"GIT_{who}_DATE"] = "2026-05-10T12:00:00Z"
        (self.folder / "home").mkdir()
        (self.folder / "tmp").mkdir()
        leftovers = shutil.ignore_patterns("channel", "cache", "__pycache__", ".rally-lint*", "site")
        shutil.copytree(EXAMPLES / "ferry", self.root, ignore=leftovers)
        self.git("init", "-q", "-b", "main")
        self.commit()

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())

    def append(self, path, text):
        self.write(path, self.read(path) + text)

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new, 1))

    def add_faulty_examples(self):
        for file in (EXAMPLES / "faulty").glob("*.md"):
            self.write(f".ai/handoffs/{file.name}", file.read_text("utf-8"))

    def files(self):
        paths = []
        for folder, subfolders, names in os.walk(self.root):
            subfolders[:] = [name for name in subfolders if name != ".git"]
            paths += [(Path(folder) / name).relative_to(self.root).as_posix() for name in names]
        return sorted(paths)

    def git(self, *arguments):
        done = self.start(["git", *arguments])
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "-m", "step")

    def start(self, command, stdin="", cwd=".", env=None):
        return subprocess.run(
            command,
            cwd=self.root / cwd,
            env=self.environment | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
        )

    def run(self, line, **options):
        """Runs the program, and records nothing."""
        return self.start([self.program, *shlex.split(line)], **options)

    def probe(self, question, given=None):
        """Asks `probe.py`, under the program's own Python."""
        done = self.start([self.program.with_name("python"), "-P", HERE / "probe.py", question], json.dumps(given))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def record(self, line, *, note="", match="exact", **options):
        """Runs the program, and records its exit code, its output and the files that it changed."""
        before = self._watched_texts()
        done = self.run(line, **options)
        result = self._outcome(done.returncode, done.stdout, done.stderr)
        result["files"] = self._changes(before, self._watched_texts())
        self._keep(f"{line} # {note}" if note else line, result, match)
        return done

    def record_in_one_process(self, lines, match="exact"):
        """For many commands that only print, where starting Python for each would take most of the time."""
        for line, outcome in zip(lines, self.probe("commands", lines), strict=True):
            self._keep(line, self._outcome(*outcome), match)

    def record_value(self, label, value, match="exact"):
        self._keep(label, {"value": structured(self._steady(json.dumps(value, ensure_ascii=False)))}, match)

    def _keep(self, label, result, match):
        assert label not in self.results, f"`{label}` is recorded twice. Give it a note."
        self.results[label] = {"match": match, **result}

    def _outcome(self, status, stdout, stderr):
        return {"exit": status, "stdout": structured(self._steady(stdout)), "stderr": structured(self._steady(stderr))}

    def _watched_texts(self):
        return {path: self.read(path) for path in self.files() if not UNWATCHED.match(path)}

    def _changes(self, before, after):
        changes = {}
        for path in sorted(before | after):
            if before.get(path) != after.get(path):
                changes[self._steady(path)] = self._change(path, before.get(path), after.get(path))
        return changes

    def _change(self, path, old, new):
        if new is None:
            return "deleted"
        if path.endswith(".jsonl") and new.startswith(old or ""):
            return structured(self._steady(new.removeprefix(old or "")))
        if old is None or path.endswith(".json"):
            return structured(self._steady(new))
        _, _, *difference = difflib.unified_diff(old.split("\n"), new.split("\n"), lineterm="", n=1)
        return {"lines": [self._steady(line) for line in difference if not line.startswith("@@")]}

    def _steady(self, text):
        """Takes out what differs from one run to the next."""
        text = text.replace(str(self.folder), "<scratch>").replace(str(self.program.parent), "<bin>")
        text = text.replace(self.first_day, "<today>").replace(today(), "<today>")
        text = re.sub(r"(rally-lint |\"(?:semanticV|producer_v|v)ersion\": ?\")[01]\.\d+\.\d+", r"\1<version>", text)
        text = re.sub(r"-\d{13}-[0-9a-f]{4}\b", "-<id>", text)
        # A session that is given no id gets one made from the folder's path.
        text = re.sub(r"\bcursor-[0-9a-f]{10}\b", "cursor-<id>", text)
        # The site has a page for each rule, so it grows with every release.
        text = re.sub(r"Wrote \d+ files to", "Wrote <count> files to", text)
        # MkDocs logs its temporary folder and the time it took.
        text = re.sub(r"(?m)^INFO +- .*\n", "", text)
        return CLOCK.sub("<time>", text)
