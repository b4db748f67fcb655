"""A whole run's output, with all that the run looked at. While none of that changes, the output stands.

It imports little, since starting the linter takes longer than finding that nothing has changed.
"""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rally_lint.disk.cache_file import LAST_RUN, CacheFile
from rally_lint.disk.files import FileStat, FileStats, is_absent
from rally_lint.disk.git_process import GitProcess
from rally_lint.text.keys import key_of

# A replay asks git all the run's questions again, which with more of them would save nothing.
_MAX_QUESTIONS = 20


class Answer(NamedTuple):
    output: str
    status: int


def last_answer(root: Path, situation: object) -> Answer | None:
    """None unless it still holds. `situation` stands for all that is neither a file nor in git."""
    last = CacheFile(root).load(LAST_RUN)
    if not last or last["situation"] != key_of(situation):
        return None
    stats = FileStats(root)
    if any(stats.of(path) != before for path, before in last["stats"].items()):
        return None
    if not all(is_absent(root, path) for path in last["absent"]):
        return None
    with suppress(OSError):
        if GitProcess(root).still_gives(last["answers"]):
            return Answer(*last["answer"])
    return None


class Recording:
    """Make it before the run reads anything."""

    def __init__(self, git: GitProcess, situation: object) -> None:
        self.git = git
        self.situation = key_of(situation)
        self._file = CacheFile(git.root)
        self._started = time.monotonic()
        git.keep_answers()

    def forget_last(self) -> None:
        """It may quote text that has since been redacted."""
        if self._file.load(LAST_RUN):
            with suppress(OSError):
                os.unlink(self.git.root / LAST_RUN)

    def keep(self, answer: Answer, consulted: Iterable[str], taken: FileStats) -> None:
        """`consulted` are the files and folders that the run depended on. Nothing is kept if any doubt is left."""
        if len(self.git.answers or ()) > _MAX_QUESTIONS:
            return
        # A check often follows an edit at once, and then the folders need not be looked at.
        if not self._have_settled(set(taken.taken.values())):
            return
        stats: dict[str, FileStat] = {}
        absent: dict[str, FileStat] = {}
        for path in consulted:
            if stat := taken.taken.get(path) or taken.of(path):
                stats[path] = stat
            elif stat := self._around_nothing(taken, path):
                absent[path] = stat
            else:
                return
        if self._have_settled({*stats.values(), *absent.values()}):
            looked_at = {"stats": stats, "absent": list(absent), "answers": self.git.answers}
            with suppress(OSError):
                self._file.save(LAST_RUN, looked_at | {"situation": self.situation, "answer": tuple(answer)})

    def _have_settled(self, stats: set[FileStat]) -> bool:
        try:
            return self._file.settled(stats, self._started) == stats
        except OSError:
            return False

    def _around_nothing(self, stats: FileStats, path: str) -> FileStat | None:
        """For a path that is absent, the nearest folder's stat. It shows that the path was absent all along."""
        folder = path
        while folder and is_absent(self.git.root, folder):
            folder = folder.rpartition("/")[0]
        return stats.of(folder) if folder != path else None
