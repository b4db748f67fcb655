"""The one module that runs git."""

import os
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rally_lint import limits
from rally_lint.errors import RallyError
from rally_lint.wording import shorten

SYMLINK_MODE = "120000"
SUBMODULE_MODE = "160000"
# No helper program, no network, no lock on the index, and messages that can be recognised.
_OPTIONS = ("--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never")
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}


class GitError(RallyError):
    pass


class Entry(NamedTuple):
    mode: str
    object: str


def _run(
    folder: Path, arguments: Sequence[str], feed: bytes = b"", timeout: float | None = None
) -> subprocess.CompletedProcess[bytes]:
    environment = os.environ | _ENVIRONMENT
    # Hooks get these relative to the folder that git started them in.
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):
        if environment.get(name):
            environment[name] = os.path.abspath(environment[name])
    command = ["git", *_OPTIONS, *arguments]
    try:
        return subprocess.run(
            command, cwd=folder, env=environment, input=feed, capture_output=True, check=False, timeout=timeout
        )
    except subprocess.TimeoutExpired:
        raise GitError(f"`git {arguments[0]}` gave no answer in {timeout} s.") from None


def _failure(arguments: Sequence[str], stderr: bytes) -> GitError:
    said = shorten(stderr.decode(errors="replace").removeprefix("fatal: "), 400)
    return GitError(f"`git {arguments[0]}` failed: {said}")


def _split(output: bytes) -> list[str]:
    return [os.fsdecode(field) for field in output.split(b"\0") if field]


class Git:
    def __init__(self, root: Path) -> None:
        self.root = root

    @classmethod
    def find(cls, folder: Path) -> "Git | None":
        """None outside a repository. A repository that git cannot or will not read is an error, never a pass."""
        marked = any(os.path.lexists(parent / ".git") for parent in (folder, *folder.parents))
        if not marked and "GIT_DIR" not in os.environ:
            return None
        # With GIT_DIR set, as in a hook, git takes the folder that it runs in for the top.
        folder = Path.cwd() if "GIT_DIR" in os.environ else folder
        try:
            done = _run(folder, ["rev-parse", "--show-toplevel"])
        except OSError:
            raise GitError(
                "This is a git repository, but `git` could not be run. Install it and put it on PATH."
            ) from None
        if done.returncode == 0:
            return cls(Path(os.fsdecode(done.stdout.rstrip(b"\r\n"))).resolve())
        if b"not a git repository (or any" in done.stderr:
            return None
        raise _failure(["rev-parse"], done.stderr)

    def output(self, *arguments: str, feed: bytes = b"", timeout: float | None = None) -> bytes:
        done = _run(self.root, arguments, feed, timeout)
        if done.returncode:
            raise _failure(arguments, done.stderr)
        return done.stdout

    def answer(self, *arguments: str) -> str | None:
        """One line of output, or None if git says no."""
        done = _run(self.root, arguments)
        return None if done.returncode else os.fsdecode(done.stdout).strip()

    def commit(self, revision: str) -> str | None:
        return self.answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def is_shallow(self) -> bool:
        return self.answer("rev-parse", "--is-shallow-repository") == "true"

    def merge_base(self, *commits: str) -> str | None:
        return self.answer("merge-base", *commits)

    def visible_files(self) -> dict[str, bool]:
        """Tracked and unignored paths, each with whether a sparse checkout leaves it out."""
        listed = _split(self.output("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"))
        return {entry[2:]: entry[0] == "S" for entry in listed}

    def ignored(self) -> list[str]:
        """A folder that is ignored as a whole is listed once, with a slash."""
        return _split(self.output("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"))

    def tree(self, commit: str) -> dict[str, Entry]:
        entries = (line.partition("\t") for line in _split(self.output("ls-tree", "-r", "-z", "--full-tree", commit)))
        return {path: Entry(about[:6], about.rpartition(" ")[2]) for about, _, path in entries}

    def blobs(self, names: Iterable[str]) -> dict[str, bytes | None]:
        """By object id or `COMMIT:PATH`. None for what is absent; a blob past the size limit comes cut just past it."""
        names = list(dict.fromkeys(names))
        if not names:
            return {}
        output = self.output(
            "cat-file", "--batch", "--follow-symlinks", feed=b"".join(os.fsencode(name) + b"\n" for name in names)
        )
        blobs: dict[str, bytes | None] = {}
        position = 0
        for name in names:
            end = output.index(b"\n", position)
            header = output[position:end].split(b" ")
            size = int(header[-1]) if header[-1].isdigit() else -1
            is_blob = size >= 0 and header[-2] == b"blob"
            blobs[name] = output[end + 1 : end + 1 + min(size, limits.MAX_BYTES + 1)] if is_blob else None
            position = end + 2 + size
        return blobs
