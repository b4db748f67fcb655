"""Finds the live runs: the coord files of every worktree, short of the copies that are merely behind."""

import os
from pathlib import Path
from typing import Protocol

from rally_lint.coord.checkouts import Checkouts
from rally_lint.coord.run_state import RunCopy, RunState, archived, furthest_on, is_behind
from rally_lint.errors import RallyError
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import printable

_LOOKS_LIKE_A_RUN = lazy(rb"(?im)^# .*coordination|verdict\W*:|^### .* (?:PASS|VARIANCE|BLOCKED)\b")


class NoSuchRunError(RallyError):
    pass


class RunFiles(Protocol):
    """Finds and reads coord files as the configuration says."""

    def paths_in(self, checkout: Path) -> list[str]:
        """Those that are not archived."""

    def state_of(self, file: Path) -> RunState: ...


class Runs:
    def __init__(self, checkouts: Checkouts, run_files: RunFiles) -> None:
        self.checkouts = checkouts
        self._run_files = run_files

    def live(self, named: Path | None = None) -> list[RunCopy]:
        """Of every run, or of the named one."""
        files = self._files()
        if named:
            if named not in files:
                return [self._copy(named)]
            path = self.checkouts.split(named)[1]
            files = [named, *(file for file in files if file != named and self.checkouts.split(file)[1] == path)]
        copies = [self._copy(file) for file in files]
        closed = {path: self._archived_states(path) for path in {copy.path for copy in copies}}
        return [copy for copy in copies if not _is_outdated(copy, copies, closed[copy.path])]

    def only(self, named: Path | None = None) -> Path | None:
        """The file to write to. Raises `RallyError` if several runs are live and none is named."""
        copies = self.live(named)
        names = sorted(os.path.basename(path) for path in {copy.path for copy in copies})
        if len(names) > 1:
            raise RallyError(
                f"Several runs are live: {printable(', '.join(names[:10]))}. Name one with `--coordination-file`."
            )
        best = furthest_on(copies)
        return best.file if best else None

    def find(self, name: str, workdir: Path) -> Path:
        """From the working folder, or from the root of any checkout, or beside any of its coord files."""
        files = self._files()
        folders = [workdir]
        for checkout in self.checkouts.all:
            folders.append(checkout)
            folders += [file.parent for file in files if self.checkouts.holding(file) == checkout]
        for folder in folders:
            file = folder / name
            if os.path.lexists(file) and not file.is_dir():
                file = file.parent.resolve() / file.name
                if file in files or (file.is_file() and _LOOKS_LIKE_A_RUN.search(file.read_bytes())):
                    return file
                raise RallyError(f"{printable(name)} is no coord file. `coord status` names the live one.")
        raise NoSuchRunError(f"The coord file {printable(name)} does not exist. Check the path, or leave it out.")

    def _files(self) -> list[Path]:
        return [checkout / path for checkout in self.checkouts.all for path in self._run_files.paths_in(checkout)]

    def _copy(self, file: Path) -> RunCopy:
        return RunCopy(file, self.checkouts.split(file)[1], self._run_files.state_of(file))

    def _archived_states(self, path: str) -> list[RunState]:
        files = [archived(checkout / path) for checkout in self.checkouts.all]
        return [self._run_files.state_of(file) for file in files if file.is_file()]


def _is_outdated(copy: RunCopy, copies: list[RunCopy], closed: list[RunState]) -> bool:
    if any(is_behind(copy.state, state, is_other_archived=True) for state in closed):
        return True
    others = (other.state for other in copies if other.path == copy.path)
    return any(is_behind(copy.state, state, is_other_archived=False) for state in others)
