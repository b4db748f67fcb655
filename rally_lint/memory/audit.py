"""Finds every loss in a memory's whole history."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rally_lint.conventions.protection import Guard
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.additions import only_adds_lines
from rally_lint.history.change import Change
from rally_lint.history.loss import Loss
from rally_lint.history.rows import normalised
from rally_lint.history.trimming import without_shared_entries
from rally_lint.memory.files import MemoryFiles
from rally_lint.project.clock import utc_today
from rally_lint.project.commits import Commit, Commits, text_of
from rally_lint.text.source import Source


@dataclass(frozen=True)
class OldLoss:
    path: str
    commit: str
    # The parent that still had the text.
    parent: str
    loss: Loss
    is_back: bool


class Audit:
    def __init__(self, memory: MemoryFiles) -> None:
        project, self.memory = memory.project, memory
        heads = project.git.heads() if project.git else []
        if project.git is None or not heads:
            raise RallyError("There is no history to audit: this is not a git repository, or has no commit yet.")
        if project.git.is_shallow():
            raise RallyError("The clone is shallow, so most of the history is missing. Run `git fetch --unshallow`.")
        self.git = project.git
        self.history = Commits(project.git, heads, None, [memory.path, memory.archive_folder])
        self.commits = [commit for commit in self.history.all if commit.changes]
        paths = {
            path
            for commit in self.commits
            for path in commit.changes
            if path == memory.path or project.settings.layout.classify(path).archive_of == "memory"
        }
        self.guards = {
            path: project.settings.layout.classify(path).protection or Guard.APPEND_ONLY for path in sorted(paths)
        }
        self.unreadable: list[str] = []

    def losses(self, progress: Callable[[int, int], None]) -> list[OldLoss]:
        found: dict[tuple[str, str], tuple[str, Commit, str, Loss]] = {}
        for done, (commit, texts) in enumerate(self.history.with_texts(self.commits, list(self.guards)), 1):
            for parent, path, loss in self._lost_in(commit, texts):
                # A merge brings in the other side's losses again.
                if len(commit.parents) == 1 or (loss.title, loss.text) not in found:
                    found[loss.title, loss.text] = (path, commit, parent, loss)
            progress(done, len(self.commits))
        protected_texts = self.memory.protected_texts() if found else []
        rows = {
            (block.key, row.words)
            for one in protected_texts
            for block in one.blocks
            for row in (block.heading, *block.rows)
            if row
        }
        return [
            OldLoss(path, commit.id, parent, loss, (normalised(loss.title), normalised(loss.text)) in rows)
            for path, commit, parent, loss in found.values()
        ]

    def _lost_in(self, commit: Commit, texts: dict[str | None, str]) -> Iterator[tuple[str, str, Loss]]:
        paths = [path for path in self.guards if path in commit.changes]
        after = {path: texts[commit.changes[path][0]] for path in paths}
        for parent in commit.parents:
            if len(commit.parents) == 1:
                before = {path: texts[commit.changes[path][1][0]] for path in paths}
            else:
                blobs = self.git.blobs(f"{parent}:{path}" for path in paths)
                before = {path: text_of(blobs[f"{parent}:{path}"] or b"") for path in paths}
            try:
                yield from ((parent, path, loss) for path, loss in self._compared(before, after))
            except UnreadableError:
                self.unreadable.append(commit.id)

    def _compared(self, before: dict[str, str], after: dict[str, str]) -> Iterator[tuple[str, Loss]]:
        doubtful = [
            path
            for path, text in before.items()
            if text not in ("", after[path]) and not only_adds_lines(text, after[path])
        ]
        if not doubtful:
            return
        old, new = (
            {path: Source(path, without_shared_entries(text, [other[path]])) for path, text in side.items()}
            for side, other in ((before, after), (after, before))
        )
        change = Change(self.guards, old, new, self.memory.project.settings.catalog, utc_today())
        yield from ((path, loss) for path in doubtful for loss in change.losses(path))
