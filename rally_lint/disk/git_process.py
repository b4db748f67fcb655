"""The one module that starts git."""

import errno
import hashlib
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from rally_lint.errors import RallyError
from rally_lint.text.wording import shorten

# No helper program, no lock on the index, and messages that can be recognised.
_OPTIONS = ("--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor=false")
_NO_NETWORK = ("-c", "protocol.allow=never")
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
# For each question, which is arguments and input, a digest of the answer.
Answers = dict[tuple[tuple[str, ...], bytes], bytes]


class GitError(RallyError):
    pass


def _program() -> str:
    """The git on PATH, and never one that lies in the project.

    Given a bare name, Windows looks in the current folder first, and so does `shutil.which` there. A relative folder
    on PATH leads into the project on any system.
    """
    name = "git.exe" if os.name == "nt" else "git"
    for folder in os.get_exec_path():
        program = os.path.join(folder.strip('"'), name)
        if os.path.isabs(program) and os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), "git")


def _start(
    folder: Path, arguments: Sequence[str], errors: int = subprocess.PIPE, network: Sequence[str] = _NO_NETWORK
) -> subprocess.Popen[bytes]:
    environment = os.environ | _ENVIRONMENT
    # Hooks get these relative to the folder that git started them in.
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):
        if environment.get(name):
            environment[name] = os.path.abspath(environment[name])
    pipe = subprocess.PIPE
    command = [_program(), *_OPTIONS, *network, *arguments]
    return subprocess.Popen(command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=errors)


def _run(
    folder: Path,
    arguments: Sequence[str],
    feed: bytes = b"",
    timeout: float | None = None,
    started: subprocess.Popen[bytes] | None = None,
) -> subprocess.CompletedProcess[bytes]:
    with started or _start(folder, arguments) as process:
        try:
            streams = process.communicate(feed, timeout)
        except subprocess.TimeoutExpired:
            raise GitError(f"`git {arguments[0]}` gave no answer in {timeout} s.") from None
        finally:
            process.kill()
    return subprocess.CompletedProcess(arguments, process.returncode, *streams)


def _failure(arguments: Sequence[str], stderr: bytes) -> GitError:
    said = shorten(stderr.decode(errors="replace").removeprefix("fatal: "), 400)
    return GitError(f"`git {arguments[0]}` failed: {said}")


def _digest(done: subprocess.CompletedProcess[bytes]) -> bytes:
    return hashlib.sha256(b"%d %b" % (done.returncode, done.stdout)).digest()


class GitProcess:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._started: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self.answers: Answers | None = None

    def keep_answers(self) -> None:
        self.answers = {}

    def still_gives(self, answers: Answers) -> bool:
        """Asks all the questions again, at once."""
        with ExitStack() as stack:
            started = [stack.enter_context(_start(self.root, arguments)) for arguments, _ in answers]
            done = [_run(self.root, *question, None, one) for question, one in zip(answers, started, strict=True)]
        return list(map(_digest, done)) == list(answers.values())

    def ask(
        self, arguments: tuple[str, ...], feed: bytes = b"", timeout: float | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        done = _run(self.root, arguments, feed, timeout, self._started.pop(arguments, None))
        if self.answers is not None:
            self.answers.setdefault((arguments, feed), _digest(done))
        return done

    def start(self, *commands: tuple[str, ...]) -> None:
        """The next call of each takes up its process."""
        for arguments in commands:
            if arguments not in self._started:
                self._started[arguments] = _start(self.root, arguments)

    @contextmanager
    def asking_ahead(self, *commands: tuple[str, ...]) -> Iterator[None]:
        """As `start`, for commands that the block is likely to call. Those that it does not are stopped."""
        try:
            self.start(*commands)
            yield
        finally:
            for arguments in commands:
                if process := self._started.pop(arguments, None):
                    with process:
                        process.kill()

    @classmethod
    def at(cls, root: Path) -> Self | None:
        """None if git sees no repository there. One that git cannot or will not read is an error, never a pass."""
        try:
            done = _run(root, ["rev-parse", "--show-toplevel"])
        except OSError:
            raise GitError(
                "This is a git repository, but `git` could not be run. Install it and put it on PATH."
            ) from None
        if b"not a git repository (or any" in done.stderr:
            return None
        if done.returncode:
            raise _failure(["rev-parse"], done.stderr)
        top = os.fsdecode(done.stdout.rstrip(b"\r\n"))
        if not os.path.samefile(top, root):
            raise GitError(f"Git takes {shorten(top, 200)} for the top of this checkout. Run rally-lint there.")
        return cls(root)

    def output(self, *arguments: str, feed: bytes = b"", timeout: float | None = None) -> bytes:
        done = self.ask(arguments, feed, timeout)
        if done.returncode:
            raise _failure(arguments, done.stderr)
        return done.stdout

    def settled_output(self, *arguments: str) -> bytes:
        """For a question about commits that are named by their ids. Its answer cannot change, so no replay asks it."""
        done = _run(self.root, arguments)
        if done.returncode:
            raise _failure(arguments, done.stderr)
        return done.stdout

    @contextmanager
    def streaming(self, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
        """As `settled_output`, for an answer that may be too large to hold."""
        with _start(self.root, arguments, subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                process.kill()

    def fetch(self, timeout: float) -> None:
        """The only call that may reach a remote."""
        arguments = ("fetch", "--all", "--quiet", "--no-recurse-submodules")
        done = _run(self.root, arguments, timeout=timeout, started=_start(self.root, arguments, network=()))
        if done.returncode:
            raise _failure(arguments, done.stderr)

    def answer(self, *arguments: str) -> str | None:
        """One line of output, or None if git says no."""
        done = self.ask(arguments)
        return None if done.returncode else os.fsdecode(done.stdout).strip()
