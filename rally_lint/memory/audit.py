"""Finds every loss in the whole history of a project's protected files."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rally_lint.conventions.protection import Guard
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.additions import only_adds_lines
from rally_lint.history.branch import Version
from rally_lint.history.change import MEMORIES, Change
from rally_lint.history.loss import Loss
from rally_lint.history.rows import Row
from rally_lint.history.trimming import without_shared_entries
from rally_lint.history.verdict_log import overturned_verdicts
from rally_lint.memory.renames import renamed_to
from rally_lint.project.clock import utc_today
from rally_lint.project.commits import Commit, Commits, text_of
from rally_lint.project.project import Project
from rally_lint.text.source import Source

AUDITED = (*MEMORIES, Guard.APPEND_ONLY, Guard.VERDICTS, Guard.SYSTEM)

# Texts by path. A file that is not there is empty.
Texts = Mapping[str, str]


@dataclass(frozen=True)
class OldLoss:
    # As the parent had it.
    path: str
    commit: str
    # The parent that still had the text.
    parent: str
    loss: Loss
    # What the entry or topic is known by, and its rows that went. There are none if it was only moved or overruled.
    key: str = ""
    rows: Sequence[Row] = ()


class Audit:
    """Each commit is compared with its parents."""

    def __init__(self, project: Project) -> None:
        heads = project.git.heads() if project.git else []
        if project.git is None or not heads:
            raise RallyError("There is no history to audit: this is not a git repository, or has no commit yet.")
        if project.git.is_shallow():
            raise RallyError("The clone is shallow, so most of the history is missing. Run `git fetch --unshallow`.")
        self.project = project
        self.git = project.git
        self._heads = heads
        self._history = Commits(project.git, heads, None)
        layout = project.settings.layout
        paths = sorted({path for commit in self._history.all for path in commit.changes})
        self.guards = {path: guard for path, guard in layout.protected(paths).items() if guard in AUDITED}
        closed_runs = [path for path in paths if layout.classify(path).archive_of == "coord"]
        self._read = {*self.guards, *closed_runs}
        self.commits = [commit for commit in self._history.all if not self.guards.keys().isdisjoint(commit.changes)]
        # These two grow as the commits are read.
        self.unreadable: list[str] = []
        self._new_names: dict[str, str] = {}

    def losses(self, progress: Callable[[int, int], None]) -> list[OldLoss]:
        found: dict[tuple[str, str, str], OldLoss] = {}
        for done, (commit, texts) in enumerate(self._history.with_texts(self.commits, list(self._read)), 1):
            for one in self._lost_in(commit, texts):
                identity = (one.path, one.loss.title, one.loss.text)
                # A merge brings in the other side's losses again.
                if len(commit.parents) == 1 or identity not in found:
                    found[identity] = one
            progress(done, len(self.commits))
        return list(found.values())

    def present_path(self, path: str) -> str:
        """What a file is called after the renames that `losses` has seen."""
        seen = set()
        while path in self._new_names and path not in seen:
            seen.add(path)
            path = self._new_names[path]
        return path

    def texts_at(self, commit: str, paths: Sequence[str]) -> dict[str, str]:
        blobs = self.git.blobs(f"{commit}:{path}" for path in paths)
        return {path: text_of(blobs[f"{commit}:{path}"] or b"") for path in paths}

    def _lost_in(self, commit: Commit, blob_texts: dict[str | None, str]) -> Iterator[OldLoss]:
        paths = [path for path in commit.changes if path in self._read]
        after = {path: blob_texts[commit.changes[path][0]] for path in paths}
        for parent in commit.parents:
            if len(commit.parents) == 1:
                before = {path: blob_texts[commit.changes[path][1][0]] for path in paths}
            else:
                before = self.texts_at(parent, paths)
            try:
                found = list(self._compared(commit, parent, before, self._under_old_names(before, after)))
                yield from self._without_edits_of_drafts(found, commit, before, after)
            except UnreadableError:
                self.unreadable.append(commit.id)

    def _under_old_names(self, before: Texts, after: Texts) -> Texts:
        """A renamed file is compared with what it was. So is a run that was closed."""
        added = {path: text for path, text in after.items() if text and not before[path]}
        texts = dict(after)
        for path in before:
            if not before[path] or after[path] or not added:
                continue
            guard = self.guards.get(path)
            alike = {other: text for other, text in added.items() if self.guards.get(other, Guard.VERDICTS) is guard}
            new_path = renamed_to(path, before[path], alike)
            if new_path:
                self._new_names[path] = new_path
                self._new_names.pop(new_path, None)
                texts[path], texts[new_path] = added.pop(new_path), ""
        return texts

    def _compared(self, commit: Commit, parent: str, before: Texts, after: Texts) -> Iterator[OldLoss]:
        doubtful = [path for path in before if self._may_have_lost(path, before[path], after[path])]
        if not doubtful:
            return
        change = self._change(before, after)
        for path in doubtful:
            if self.guards[path] is Guard.SYSTEM:
                # A merge that takes the file from one side changes nothing of its own.
                losses = change.losses(path) if commit.is_own_change(path) else []
                yield from (OldLoss(path, commit.id, parent, loss) for loss in losses)
                continue
            comparison = change.comparison(path)
            damaged = [match for match in comparison.entry_matches if match.missing]
            found = [
                OldLoss(path, commit.id, parent, loss, match.old.key, match.missing)
                for match, loss in zip(damaged, comparison.losses(), strict=True)
                if after[path] or not loss.is_bare_heading
            ]
            found += [OldLoss(path, commit.id, parent, loss) for loss in overturned_verdicts(comparison)]
            yield from (one for one in found if not change.is_redacted(path, one.loss))

    def _may_have_lost(self, path: str, old: str, new: str) -> bool:
        if path not in self.guards or old in ("", new):
            return False
        return self.guards[path] in (Guard.SYSTEM, Guard.VERDICTS) or not only_adds_lines(old, new)

    def _change(self, before: Texts, after: Texts, between: Callable[[str], list[Version]] | None = None) -> Change:
        old, new = {}, {}
        for path in before.keys() & self.guards.keys():
            old[path], new[path] = Source(path, before[path]), Source(path, after[path])
            # The order of verdicts counts, and so does every line of the system rules.
            if self.guards[path].kind == "memory" and between is None:
                old[path] = Source(path, without_shared_entries(before[path], [after[path]]))
                new[path] = Source(path, without_shared_entries(after[path], [before[path]]))
        return Change(self.guards, old, new, self.project.settings.catalog, utc_today(), between)

    def _without_edits_of_drafts(
        self, found: list[OldLoss], commit: Commit, before: Texts, after: Texts
    ) -> list[OldLoss]:
        """A branch may edit what it has added. So a commit of a branch is checked as `check` did then."""
        if not found or self.forks.get(commit.id, commit.id) == commit.id or len(commit.parents) > 1:
            return found
        at_fork = self.texts_at(self.forks[commit.id], list(before))

        def versions(path: str) -> list[Version]:
            drafted = Version(commit.parents[0], before[path], (at_fork[path],))
            return [drafted, Version(commit.id, after[path], (before[path],))]

        change = self._change(at_fork, after, versions)
        lost = {(path, loss.title) for path in {one.path for one in found} for loss in change.losses(path)}
        return [one for one in found if (one.path, one.loss.title) in lost]

    @cached_property
    def forks(self) -> dict[str, str]:
        """For each commit, the latest commit of the default branch that it builds on. For one of those, itself."""
        by_id = {commit.id: commit for commit in self._history.all}
        order = {commit: number for number, commit in enumerate(by_id)}
        history = self.project.history
        on_default_branch = set()
        commit = by_id.get(history.base.commit if history else self._heads[0])
        while commit:
            on_default_branch.add(commit.id)
            commit = by_id[commit.parents[0]] if commit.parents else None
        forks: dict[str, str] = {}
        for commit in self._history.all:
            if commit.id in on_default_branch or not commit.parents:
                forks[commit.id] = commit.id
            else:
                forks[commit.id] = max((forks[parent] for parent in commit.parents), key=lambda fork: order[fork])
        return forks
