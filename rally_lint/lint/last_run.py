"""A whole run's output, with all that the run looked at. While none of that changes, the output stands.

It imports little, since starting the linter takes longer than finding that nothing has changed.
"""

import os
import time
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from rally_lint.disk.cache_file import LAST_RUN, CacheFile
from rally_lint.disk.files import FileStat, FileStats, is_absent
from rally_lint.disk.git import Git
from rally_lint.text.keys import key_of

if TYPE_CHECKING:
    from rally_lint.project.project import Project


_MAX_QUESTIONS = 20


class Answer(NamedTuple):
    output: str
    status: int


class LastRun:
    """Make it before the run reads anything. `situation` stands for all that is neither a file nor in git."""

    def __init__(self, git: Git, situation: object) -> None:
        self.git = git
        self.situation = key_of(situation)
        self._file = CacheFile(git.root)
        self._started = time.monotonic()
        self._was_loaded = False
        git.keep_answers()

    def answer(self) -> Answer | None:
        last, root = self._file.load(LAST_RUN), self.git.root
        self._was_loaded = bool(last)
        if not last or last["situation"] != self.situation:
            return None
        stamp = FileStats(root).stamp
        with suppress(OSError):
            if (
                all(stamp(path) == before for path, before in last["stamps"].items())
                and all(is_absent(root, path) for path in last["absent"])
                and self.git.still_gives(last["answers"])
            ):
                return Answer(*last["answer"])
        return None

    def keep(self, project: "Project", answer: Answer) -> None:
        """Nothing is kept if any doubt is left."""
        if project.tracks_cache:
            return
        if self._was_loaded:
            # It may quote text that has since been redacted.
            with suppress(OSError):
                os.unlink(self.git.root / LAST_RUN)
        consulted = project.consulted()
        if consulted is None or len(self.git.answers or ()) > _MAX_QUESTIONS:
            return
        stamps: dict[str, FileStat] = {}
        absent, above = list[str](), set[FileStat]()
        for path in consulted:
            if stamp := project.stamper.taken.get(path) or project.stamper.stamp(path):
                stamps[path] = stamp
            elif stamp := self._around_nothing(project.stamper, path):
                absent.append(path)
                above.add(stamp)
            else:
                return
        with suppress(OSError):
            if self._file.settled(wanted := above.union(stamps.values()), self._started) == wanted:
                looked_at = {"stamps": stamps, "absent": absent, "answers": self.git.answers}
                self._file.save(LAST_RUN, looked_at | {"situation": self.situation, "answer": tuple(answer)})

    def _around_nothing(self, stamper: FileStats, path: str) -> FileStat | None:
        """For a path that is absent, the nearest folder's stamp. It shows that the path was absent all along."""
        folder = path
        while folder and is_absent(self.git.root, folder):
            folder = folder.rpartition("/")[0]
        return stamper.stamp(folder) if folder != path else None
