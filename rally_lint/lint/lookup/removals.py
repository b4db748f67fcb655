"""Says when a path was deleted, or what it was renamed to."""

import posixpath
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from rally_lint.disk.git_process import GitError
from rally_lint.lint.lookup.repository import Repository
from rally_lint.project.past import Past, PastVersion
from rally_lint.text.file_names import name_of

# Git sees a rename where half of the text is alike, as it is in the larger part of a file that was split.
_PERCENT_ALIKE_IF_ONLY_RENAMED = 70
_PERCENT_ALIKE_IF_REWRITTEN = 10


class Removal(NamedTuple):
    path: str
    # Empty if it is not committed yet.
    commit: str = ""
    # Where it is now, if git saw it renamed.
    new_path: str = ""
    # The last version of it that was committed, as a place in the history.
    position: int = 0
    # Where it had moved to when it was last renamed or deleted, and the commit that did that.
    last_path: str = ""
    last_commit: str = ""
    # How many committed renames lead to the new path.
    renames: int = 0
    # Whether only a part of it is at the new path.
    is_rewritten: bool = False


class Removals:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository

    def uncommitted(self, path: str) -> Removal | None:
        """For a path that HEAD has. None for a file that this clone never had the content of."""
        repository = self.repository
        entry = repository.head_tree.entries().get(path)
        if entry and repository.git.size_of(entry.object) is None:
            return None
        renames = self._uncommitted_renames
        if path in renames:
            is_rewritten = path in self._staged_renames and path not in self._close_staged_renames
            return Removal(path, "", renames[path], is_rewritten=is_rewritten)
        files = repository.at_head.files_under(path)
        folder, is_whole = _new_folder(path, files, renames)
        return Removal(path, "", folder, is_rewritten=not is_whole)

    def committed(self, past: Past, path: str) -> Removal | None:
        """It is followed through its renames. None if only a merge dropped it."""
        deletion = self._last_deletion(past, path)
        if deletion is None:
            return None
        removal = Removal(path, deletion.commit.id, position=deletion.position)
        # Each deletion is later than the one before, so this ends.
        while deletion:
            removal = removal._replace(last_commit=deletion.commit.id, last_path=path)
            path, is_whole = self._successor(past, path, deletion)
            is_rewritten = removal.is_rewritten or not is_whole
            removal = removal._replace(new_path=path, renames=removal.renames + 1, is_rewritten=is_rewritten)
            deletion = self._next_deletion(past, path, deletion.position) if path else None
        if path and not self.repository.is_there(path):
            # A merge or the present change has moved it on, so its new path is no fix.
            return removal._replace(is_rewritten=True)
        return removal

    def _successor(self, past: Past, path: str, deletion: PastVersion) -> tuple[str, bool]:
        """Where the commit put it, if anywhere, and whether all of it went there."""
        commit, ever = deletion.commit.id, self.repository.ever
        renames = self.renames_in(past, commit)
        if path in renames:
            is_same = any(version.new_blob == deletion.old_blob for version in past.versions(renames[path]))
            return renames[path], is_same or path in self.renames_in(past, commit, _PERCENT_ALIKE_IF_ONLY_RENAMED)
        if files := ever.files_under(path):
            return _new_folder(path, files, renames)
        # A file that is edited heavily as it moves keeps its name, and git sees no rename.
        namesakes = {*ever.files_named.get(name_of(path), ()), *ever.files_spelt_like(path)}
        born = {file for file in namesakes if past.versions(file)[0].position == deletion.position}
        new_path = self.renames_in(past, commit, _PERCENT_ALIKE_IF_REWRITTEN).get(path, "") if born else ""
        return (new_path if new_path in born else ""), False

    def _next_deletion(self, past: Past, path: str, position: int) -> PastVersion | None:
        """A file may go and another take its name. One that was put back as it was has not gone."""
        if not self.repository.ever.has_file(path):
            last = None if self.repository.is_there(path) else self._last_deletion(past, path)
            return last if last and last.position > position else None
        later = [version for version in past.versions(path) if version.position > position]
        last_written = {version.new_blob: version.position for version in later}
        deletions = (version for version in later if version.new_blob is None)
        return next((one for one in deletions if last_written.get(one.old_blob, 0) < one.position), None)

    def _last_deletion(self, past: Past, path: str) -> PastVersion | None:
        files = [path, *self.repository.ever.files_under(path)]
        deletions = (version for file in files for version in past.versions(file) if version.new_blob is None)
        return max(deletions, default=None, key=lambda version: version.position)

    def renames_in(self, past: Past, commit: str, percent_alike: int = 50) -> dict[str, str]:
        name = f"renames of {percent_alike}% in {commit}"
        renames: dict[str, str] | None = past.note(name)
        if renames is not None:
            return renames
        try:
            return past.keep_note(name, self.repository.git.renames_in(commit, percent_alike))
        except GitError:
            self.repository.note_missing_objects("some renames")
            return {}

    @cached_property
    def _uncommitted_renames(self) -> dict[str, str]:
        """Git finds those that are staged. A file that was moved without git is known by its content."""
        repository = self.repository
        before, now = repository.head_tree.entries(), repository.project.tree.entries()
        added: dict[str, list[str]] = {}
        for path in now.keys() - before.keys():
            added.setdefault(now[path].object, []).append(path)
        renames = {}
        for path in before.keys() - now.keys():
            same = added.get(before[path].object, [])
            if len(same) == 1 and repository.git.size_of(before[path].object):
                renames[path] = same[0]
        return renames | {old: new for old, new in self._staged_renames.items() if new in now}

    @cached_property
    def _staged_renames(self) -> dict[str, str]:
        return self.repository.git.staged_renames(self.repository.head)

    @cached_property
    def _close_staged_renames(self) -> dict[str, str]:
        return self.repository.git.staged_renames(self.repository.head, _PERCENT_ALIKE_IF_ONLY_RENAMED)


def _new_folder(folder: str, files: list[str], renames: dict[str, str]) -> tuple[str, bool]:
    """Where most of the files that moved went. The folder moved whole if those are most of its files, and all did."""
    places = Counter(_place_after_moving(folder, file, renames[file]) for file in files if file in renames)
    for place, count in places.most_common(1):
        return place, len(places) == 1 and count * 2 > len(files)
    return "", False


def _place_after_moving(folder: str, file: str, new_path: str) -> str:
    below = file.removeprefix(folder)
    return new_path.removesuffix(below) if new_path.endswith(below) else posixpath.dirname(new_path)
