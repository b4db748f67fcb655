"""Reads a whole history from git as a stream, so that its size does not decide the memory used."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import IO, NamedTuple, Self

from rally_lint.disk.git_process import GitError, GitProcess
from rally_lint.text import limits

_CHUNK = 1 << 16
# Each of these overrides a setting with which a user can change what `git log` prints.
_PLAIN_LOG = ("log", "--no-show-signature", "--no-color", "--no-ext-diff", "--no-follow", "--no-notes", "--root")
_CHANGES = ("--raw", "-z", "--no-renames", "--no-abbrev", "--diff-merges=off", "--format=%H %at %ct %P")


class LoggedCommit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    # The later of its two times, in seconds since 1970.
    time: int
    # Each path, with its object's id before and after. An id of zeros stands for no file. A merge has no changes.
    changes: list[tuple[str, str, str]]


def commits_of(git: GitProcess, revisions: Sequence[str]) -> Iterator[LoggedCommit]:
    """Parents come before their children."""
    with git.streaming(*_PLAIN_LOG, *_CHANGES, "--topo-order", "--reverse", *revisions, "--") as process:
        assert process.stdout is not None
        fields = _fields(process.stdout)
        commit = None
        for field in fields:
            words = field.split()
            if commit and field.lstrip().startswith(":"):
                commit.changes.append((next(fields, ""), words[2], words[3]))
                continue
            if commit:
                yield commit
            # A damaged commit may have no time.
            times = [int(word) for word in words[1:3] if word.isdigit() and len(word) < len(words[0])]
            commit = LoggedCommit(words[0], tuple(words[1 + len(times) :]), max(times, default=0), [])
        if process.wait():
            raise GitError("git cannot read all of it")
        if commit:
            yield commit


def _fields(stream: IO[bytes]) -> Iterator[str]:
    rest = b""
    while chunk := stream.read(_CHUNK):
        whole, _, rest = (rest + chunk).rpartition(b"\0")
        yield from filter(None, os.fsdecode(whole).split("\0"))


class BlobReader:
    """Reads any number of blobs, one at a time, through one process."""

    def __init__(self, git: GitProcess) -> None:
        self._git = git
        self._stack = ExitStack()
        self._pipes: tuple[IO[bytes], IO[bytes]] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._stop()

    def _stop(self) -> None:
        self._pipes = None
        with suppress(BrokenPipeError):
            self._stack.close()

    def read(self, blob_id: str) -> bytes | None:
        """None if this clone lacks it, or it is past the size limit."""
        if self._pipes is None:
            process = self._stack.enter_context(self._git.streaming("cat-file", "--batch"))
            assert process.stdin is not None
            assert process.stdout is not None
            self._pipes = process.stdin, process.stdout
        questions, answers = self._pipes
        questions.write(f"{blob_id}\n".encode())
        questions.flush()
        header = answers.readline().split()
        if header[1:] == [b"missing"]:
            return None
        # In a partial clone, git exits when it may not fetch a blob.
        if not header or int(header[2]) > limits.MAX_BYTES:
            self._stop()
            return None
        return answers.read(int(header[2]) + 1)[:-1]
