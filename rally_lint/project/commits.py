"""The commits after the base, and what each changed."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rally_lint.disk.git import SUBMODULE_MODE, SYMLINK_MODE, Entry, Git
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.text.encoding import decode
from rally_lint.text.source import Source

# Enough to keep git calls few, and few enough that large files do not fill the memory.
_BATCH = 25
PARTIAL_CLONE = "Some of this clone's history is missing. Run `git fetch --refetch`, or clone with no `--filter`."


class Commit(NamedTuple):
    id: str
    parents: list[str]
    # For each path, its blob here and in each parent that differs. None stands for no file.
    changes: dict[str, tuple[str | None, list[str | None]]]
    # For each of those paths, its mode and id here. A link or a submodule has them too.
    entries: dict[str, Entry | None]

    def is_own_change(self, path: str) -> bool:
        """False if a merge only took the file from one side."""
        return len(self.changes[path][1]) >= len(self.parents)


class Commits:
    """Oldest first. With no `base`, the whole history."""

    def __init__(self, git: Git, tips: Sequence[str], base: str | None, paths: Sequence[str] = ()) -> None:
        self.git = git
        self.all: list[Commit] = []
        if set(tips) != {base}:
            self.all = [Commit(commit, parents, {}, {}) for commit, *parents in git.revisions(tips, base)]
        by_id = {commit.id: commit for commit in self.all}
        # A shallow clone's oldest commits would seem to have written every file.
        self.cut_off = {one.id for one in self.all if not one.parents and git.parents(one.id)}
        for commit, path, old, new in git.changes([one for one in by_id if one not in self.cut_off], paths):
            _, in_parents = by_id[commit].changes.setdefault(path, (_file_blob(new), []))
            in_parents.append(_file_blob(old))
            by_id[commit].entries[path] = new

    @cached_property
    def paths(self) -> set[str]:
        return {path for commit in self.all for path in commit.changes if commit.is_own_change(path)}

    def with_texts(
        self, commits: Sequence[Commit], paths: Sequence[str]
    ) -> Iterator[tuple[Commit, dict[str | None, str]]]:
        """Each commit, with the text of the blobs that it changed at `paths`. A blob that is no text is empty."""
        wanted = set(paths)
        for start in range(0, len(commits), _BATCH):
            batch = commits[start : start + _BATCH]
            changes = [commit.changes[path] for commit in batch for path in wanted.intersection(commit.changes)]
            blobs = self.git.blobs(filter(None, (blob for new, olds in changes for blob in (new, *olds))))
            texts: dict[str | None, str] = {None: ""} | {name: text_of(blob) for name, blob in blobs.items()}
            for commit in batch:
                yield commit, texts


def _file_blob(entry: Entry | None) -> str | None:
    if entry is None or entry.mode in (SUBMODULE_MODE, SYMLINK_MODE):
        return None
    return entry.object


def text_of(blob: bytes | None) -> str:
    if blob is None:
        raise RallyError(PARTIAL_CLONE)
    try:
        return Source("", decode(blob)).text
    except UnreadableError:
        return ""
