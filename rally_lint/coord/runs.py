"""Finds the live runs: the coord files of every worktree, each with what the other copies know."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from rally_lint.coord.checkouts import Checkouts
from rally_lint.coord.run_paths import package_of
from rally_lint.coord.run_state import Piece, RunCopy, RunState, archived, live_path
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
        self._copies: dict[Path, RunCopy] = {}

    def live(self, named: Path | None = None) -> list[RunCopy]:
        """Of every run, or of the named one. A copy that a closed run has left behind is not live."""
        copies = self.all_copies()
        if named:
            own = self.copy_at(named)
            if own not in copies:
                return [own]
            copies = [own, *(copy for copy in copies if copy != own and copy.path == own.path)]
        return [copy for copy in self.reconciled(copies) if not self._is_closed(copy)]

    def reconciled(self, copies: Sequence[RunCopy]) -> list[RunCopy]:
        """Each without what another copy of its run has since lifted or finished."""
        everything = [*self.all_copies(), *self.archives_of({copy.path for copy in copies})]
        by_path: dict[str, list[RunCopy]] = {}
        for other in everything:
            by_path.setdefault(other.path, []).append(other)
        return [_beside(copy, [one.state for one in by_path.get(copy.path, []) if one != copy]) for copy in copies]

    def all_copies(self) -> list[RunCopy]:
        """All that are not archived, as each is written."""
        return [self.copy_at(file) for file in self._files()]

    def archives_of(self, paths: Iterable[str]) -> list[RunCopy]:
        files = [archived(checkout / path) for path in sorted(paths) for checkout in self.checkouts.all]
        return [self.copy_at(file) for file in files if os.path.isfile(file)]

    def copy_at(self, file: Path) -> RunCopy:
        if file not in self._copies:
            path = live_path(self.checkouts.split(file)[1])
            state = self._run_files.state_of(file)
            if package := package_of(path):
                pieces = (_also_from(package, piece) for piece in state.unfinished_pieces)
                state = state._replace(unfinished_pieces=tuple(pieces))
            self._copies[file] = RunCopy(file, path, state)
        return self._copies[file]

    def only(self, named: Path | None = None, step: str | None = None) -> Path | None:
        """The file to write to, so that worktrees do not fork the log: where `step` is blocked, or else furthest on.

        Raises `RallyError` if several runs are live and none is named.
        """

        def progress(copy: RunCopy) -> tuple[bool, bool, bool, int, int]:
            state = copy.state
            holds_step = any(step in block.steps for block in state.blocks)
            return not copy.is_behind, holds_step, bool(state.blocks), len(state.log), len(state.unfinished_pieces)

        copies = self.live(named)
        names = sorted(os.path.basename(path) for path in {copy.path for copy in copies})
        if len(names) > 1:
            raise RallyError(
                f"Several runs are live: {printable(', '.join(names[:10]))}. Name one with `--coordination-file`."
            )
        best = max(copies, key=progress, default=None)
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

    def _is_closed(self, copy: RunCopy) -> bool:
        state = copy.state
        if state.problem or state.blocks or state.doubts:
            return False
        archives = (archive.state for archive in self.archives_of([copy.path]))
        return any(not archive.problem and set(state.log) <= set(archive.log) for archive in archives)


def _also_from(package: str, piece: Piece) -> Piece:
    """In a package's run, build-loop's paths begin at the package, and ours at the root."""
    return piece._replace(owns=(*piece.owns, *(package + glob for glob in piece.owns if not glob.startswith(package))))


def _beside(copy: RunCopy, others: list[RunState]) -> RunCopy:
    state = copy.state
    if not others or state.problem:
        return copy
    # It takes a further entry to settle one. With the same entries, a copy that says less has been edited.
    settled = {key for other in others if not set(other.log) <= set(state.log) for key in other.settled_keys()}
    ahead = [other for other in others if not other.problem and set(state.log) < set(other.log)]
    finished = {piece_id for other in ahead for piece_id in other.finished_ids}
    state = state._replace(
        blocks=tuple(entry for entry in state.blocks if entry.key not in settled),
        doubts=tuple(entry for entry in state.doubts if entry.key not in settled),
        unfinished_pieces=tuple(piece for piece in state.unfinished_pieces if piece.id not in finished),
    )
    return copy._replace(state=state, is_behind=bool(ahead))
