"""Everything that blocks a run, or may: in every worktree's files, in their commits and in the channel."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rally_lint.channel import data
from rally_lint.channel.types import PostedVerdict
from rally_lint.coord import lost_verdicts
from rally_lint.coord.checkouts import Checkouts, checkouts_of, missing_worktrees
from rally_lint.coord.run_state import OpenEntry, RunCopy, archived
from rally_lint.coord.runs import Runs
from rally_lint.errors import RallyError
from rally_lint.ops.run_files import SavedRunFiles
from rally_lint.ops.run_history import RunHistory, consult_git


class Block(NamedTuple):
    # The run's path in its checkout.
    path: str
    entry: OpenEntry
    # The copy that has it. None if all have lost it.
    copy: RunCopy | None = None


class Findings(NamedTuple):
    # The live copies, those that are behind too.
    copies: tuple[RunCopy, ...]
    blocks: tuple[Block, ...]
    # Each may hide a block.
    damage: tuple[str, ...]


class RunSurvey:
    """Making one asks git about each worktree, so `runs` then knows every place that the gate does."""

    def __init__(self, checkouts: Checkouts) -> None:
        self.checkouts = checkouts
        self.run_files = SavedRunFiles(checkouts)
        self.runs = Runs(checkouts, self.run_files)
        # The worktrees that could not be looked into.
        self.out_of_sight: list[str] = []
        self._histories = {checkout: self._history(checkout) for checkout in checkouts.all}
        for name in missing_worktrees(checkouts):
            self.out_of_sight.append(
                f"the worktree {data.text(name)} is missing, and its verdicts with it. "
                "Run `git worktree repair` where it is now, or `git worktree prune` if it is gone"
            )

    @property
    def dirty(self) -> tuple[str, ...]:
        """The caller's own dirty files."""
        return self._histories[self.checkouts.root].dirty

    def findings(self, posted: Sequence[PostedVerdict], named: Path | None = None) -> Findings:
        """Of every run, or of the named one."""
        live = self.runs.live(named)
        # The gate judges what was archived since the base. An older archive only shows that a block was lifted.
        archives = self.runs.reconciled([self.runs.copy_at(file) for file in self._new_archives()])
        judged = list({copy.file: copy for copy in (*archives, *live)}.values())
        committed = [copy for history in self._histories.values() for copy in history.committed]
        wanted = {copy.path for copy in committed} | {one.run for one in posted if lost_verdicts.is_block(one)}
        present = [*self.runs.all_copies(), *archives, *self.runs.archives_of(wanted - {""})]

        blocks = [Block(copy.path, entry, copy) for copy in judged for entry in copy.state.blocks]
        lost = [*lost_verdicts.lost_since_commits(committed, present), *lost_verdicts.held_by_channel(posted, present)]
        for path, entry in lost:
            if not any(
                lost_verdicts.is_shown_by(entry, block.entry) for block in blocks if _may_be(block, path, present)
            ):
                blocks.append(Block(path, entry))
        damage = [(copy.path, problem) for copy in judged for problem in _damage_in(copy)]
        damage += self._cut_or_deleted(present)
        if named:
            path = self.runs.copy_at(named).path
            blocks = [block for block in blocks if block.path in (path, named.name)]
            damage = [one for one in damage if one[0] == path]
        return Findings(
            tuple(live), tuple(blocks), (*self.run_files.problems, *dict.fromkeys(text for _, text in damage))
        )

    def _history(self, checkout: Path) -> RunHistory:
        # A bare repository has no files of its own.
        if not self.checkouts.is_git or checkout == self.checkouts.git_folder:
            return RunHistory()
        try:
            return consult_git(checkout, self.run_files)
        except (RallyError, OSError) as error:
            where = "" if checkout == self.checkouts.root else f" in {checkout}"
            self.out_of_sight.append(f"dirty files are unknown{where}: {error}")
            return RunHistory()

    def _new_archives(self) -> Iterator[Path]:
        for checkout, history in self._histories.items():
            for path in self.run_files.archives_in(checkout, history.new_archives):
                if path not in history.old_archives:
                    yield checkout / path

    def _cut_or_deleted(self, present: Sequence[RunCopy]) -> Iterator[tuple[str, str]]:
        """What such a file had gained since its last commit is unknown."""
        for history in self._histories.values():
            for old in {copy.path: copy for copy in history.committed if copy.path in history.dirty}.values():
                copies = lost_verdicts.copies_of(old, present)
                # Another worktree's copy does not show what this one had gained, unless the run was closed there.
                is_closed = any(copy.is_archived for copy in copies)
                own = [copy for copy in copies if copy.file == old.file]
                is_moved = any(copy.path != old.path for copy in copies)
                if not (own or is_closed or is_moved):
                    remedy = "Restore it and run `coord close`, or commit the deletion"
                    yield old.path, f"{old.file.name} was deleted, and not closed. {remedy}"
                elif own and not own[0].state.problem and len(own[0].state.log) < len(old.state.log):
                    yield old.path, f"{old.file.name} has fewer verdicts than its last commit. Restore them"


def lost_from(root: Path, posted: Sequence[PostedVerdict]) -> list[Block]:
    """For the gate: the posted blocks that no coord file has, of the runs that this checkout has, live or archived."""
    if not any(map(lost_verdicts.is_block, posted)):
        return []
    posted_ids = {one.entry for one in posted}
    blocks = RunSurvey(checkouts_of(root)).findings(posted).blocks
    # What a commit has, and the file has lost, is for `verdict-rewritten`.
    lost = [block for block in blocks if block.copy is None and block.entry.key in posted_ids]
    return [block for block in lost if (root / block.path).exists() or archived(root / block.path).exists()]


def _may_be(block: Block, path: str, present: Sequence[RunCopy]) -> bool:
    """Whether a block is in the run that is, or was, at a path."""
    if path in (block.path, posixpath.basename(block.path)):
        return True
    return block.copy is not None and all(copy.path != path for copy in present)


def _damage_in(copy: RunCopy) -> Iterator[str]:
    if copy.state.problem:
        yield f"{copy.file.name} was not read in full: {copy.state.problem}"
    for entry in copy.state.doubts:
        logged = entry.logged
        yield f"{copy.file.name} has an entry in doubt, on {logged.step or 'the run'}: {logged.note}"
