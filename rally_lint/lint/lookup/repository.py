"""The repository's paths now, at HEAD, at the base and ever. Each is read when it is first needed."""

import posixpath
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate

from rally_lint.disk.cache_file import CacheFile
from rally_lint.disk.git import SUBMODULE_MODE
from rally_lint.disk.git_process import GitError
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.lint.lookup.path_index import PathIndex
from rally_lint.project.git_tree import GitTree
from rally_lint.project.history import History
from rally_lint.project.past import Past
from rally_lint.project.project import Project
from rally_lint.text.file_names import extension_of, name_of, tail_of

# The most commits that are read, beyond those in the cache. Only an audit may take as long as it needs.
_MOST_COMMITS_IN_A_CHECK = 20_000
_MOST_COMMITS_WHILE_WRITING = 2_000
# Programs write such files as they run, so their absence says little.
OFTEN_OUTPUT = ("json", "txt", "xml", "html", "csv", "lock")
_LOCK_FILES = (".lock", "-lock.json", "-lock.yaml")
_NEEDS_THE_PAST = "what earlier commits say of paths and dates"


class Repository:
    def __init__(
        self,
        project: Project,
        history: History,
        *,
        is_audit: bool,
        is_interactive: bool,
        use_cache: bool,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self.project = project
        self.history = history
        self.git = history.git
        self.head = history.base.heads[0]
        self.is_audit = is_audit
        self.progress: Callable[[int, int], None] = progress or (lambda _done, _total: None)
        # A hook or an editor never writes to the cache, but reads what `check` or `audit` has left there.
        self._reads_cache = use_cache or is_interactive
        self._writes_cache = use_cache
        self._most_commits = _MOST_COMMITS_WHILE_WRITING if is_interactive else _MOST_COMMITS_IN_A_CHECK
        self._ignored: dict[str, bool] = {}

    @cached_property
    def now(self) -> PathIndex:
        """It also has the tracked files that were deleted and not yet staged. `is_there` tells."""
        listing = self.project.listing
        return PathIndex(listing.paths | listing.sparse)

    @cached_property
    def head_tree(self) -> GitTree:
        if self.head == self.history.base.commit:
            return self.history.base_tree
        return GitTree(self.git, self.head)

    @cached_property
    def at_head(self) -> PathIndex:
        return PathIndex(self.head_tree.entries())

    @cached_property
    def at_base(self) -> PathIndex:
        if self.head_tree is self.history.base_tree:
            return self.at_head
        return PathIndex(self.history.base_tree.entries())

    @cached_property
    def has_submodule(self) -> bool:
        """A repository that was added inside this one by mistake is in no `.gitmodules`."""
        modes = (entry.mode for entry in self.head_tree.entries().values())
        return self.now.has_file(".gitmodules") or SUBMODULE_MODE in modes

    @cached_property
    def is_shallow(self) -> bool:
        is_shallow = self.git.is_shallow()
        if is_shallow:
            self.note(f"{_NEEDS_THE_PAST} (the clone is shallow; run `git fetch --unshallow`)")
        return is_shallow

    @cached_property
    def past(self) -> Past | None:
        """None if it cannot be had, which the report then says."""
        if self.is_shallow:
            return None
        past = Past(self.git, self.head, CacheFile(self.project.root) if self._reads_cache else None)
        try:
            if past.catch_up(self.progress, None if self.is_audit else self._most_commits):
                return past
            self.note(f"{_NEEDS_THE_PAST} (there are over {self._most_commits:,}; `rally-lint audit` reads them)")
        except GitError:
            self.note_missing_objects(_NEEDS_THE_PAST)
        return None

    @cached_property
    def ever(self) -> PathIndex:
        return PathIndex(self.past.paths if self.past else ())

    @cached_property
    def _committed_extensions(self) -> frozenset[str]:
        return frozenset(map(extension_of, self.past.paths if self.past else ()))

    def would_be_committed(self, path: str) -> bool:
        """Whether its absence from every commit shows that nobody has the file.

        People keep some files out of git by rules that a clone does not get: hidden files, lock files, their own
        instructions to an agent, and a program's output of a type that they have never committed.
        """
        name = name_of(path)
        if name.startswith(".") or name.endswith(_LOCK_FILES):
            return False
        if self.project.settings.layout.classify(name).role == "instructions":
            return False
        extension = extension_of(name)
        return extension not in OFTEN_OUTPUT or extension in self._committed_extensions

    def save(self) -> None:
        past = vars(self).get("past")
        if past and self._writes_cache:
            past.save()

    def note(self, not_checked: str) -> None:
        self.history.not_checked.append(not_checked)

    def note_missing_objects(self, what: str) -> None:
        self.note(f"{what} (this clone lacks a part of the history; run `git fetch --refetch`)")
        # A fetch changes nothing that a replay looks at.
        self.project.working_tree.has_failed_to_read = True

    def is_there(self, path: str) -> bool:
        return not path or path in self.project.listing.sparse or self.project.tree.exists(path)

    def has(self, written: str, document: str) -> bool:
        """Whether a path resolves from the document's folder, or is the tail of any file or folder."""
        places = places_of(written, document)
        if any(map(self._is_there_or_sparse, self.now.ending(tail_of(written)))):
            return True
        return not places or any(map(self.has_place, places))

    def has_place(self, path: str) -> bool:
        """What lies in a submodule or behind a link is taken to be there."""
        folders = list(accumulate(path.split("/"), posixpath.join))[:-1]
        return any(self.now.has_file(folder) for folder in folders) or self._is_there_or_sparse(path)

    def _is_there_or_sparse(self, path: str) -> bool:
        sparse = self.project.listing.sparse
        return self.is_there(path) or (bool(sparse) and not sparse.isdisjoint(self.now.files_under(path)))

    def ignores_any(self, paths: Iterable[str]) -> bool:
        """Whether git would ignore one of them, as a file or as a folder."""
        wanted = _as_files_and_folders(paths)
        unknown = [path for path in wanted if path not in self._ignored]
        ignored = self.git.ignores(unknown)
        self._ignored |= {path: path in ignored for path in unknown}
        return any(self._ignored[path] for path in wanted)

    def learn_ignores(self, paths: Iterable[str]) -> None:
        """Asks git once about paths that `ignores_any` is likely to be given, each of which would cost a process."""
        unknown = [path for path in _as_files_and_folders(paths) if path not in self._ignored]
        if len(unknown) > 1:
            self._ignored |= self.git.ignores_each(unknown)

    def likely_places(self, written: str, document: str) -> list[str]:
        """Without a place beside the document that only an ignored folder around the document would excuse."""
        places = places_of(written, document)
        folder, first = posixpath.dirname(document), written.partition("/")[0]
        if len(places) == 2 and not self.is_there(posixpath.join(folder, first)) and self.ignores_any([folder]):
            return places[1:]
        return places

    def text(self, path: str) -> str | None:
        try:
            return self.project.tree.source(path).text
        except (FileNotFoundError, UnreadableError):
            return None

    def text_at_base(self, path: str) -> str:
        """Empty if the base, or this clone, does not have it."""
        try:
            return self.history.base_tree.source(path).text
        except (FileNotFoundError, UnreadableError, RallyError):
            return ""


def _as_files_and_folders(paths: Iterable[str]) -> list[str]:
    files = list(filter(None, paths))
    # A slash alone will not do: in a .gitignore with Windows line ends, a blank line matches it.
    return files + [f"{path}/file" for path in files if not extension_of(path)]


def places_of(written: str, document: str) -> list[str]:
    """The path from the document's folder, and from the root. One that leaves the repository is left out."""
    folder = posixpath.dirname(document)
    places = dict.fromkeys(posixpath.normpath(posixpath.join(start, written)) for start in (folder, ""))
    return ["" if place == "." else place for place in places if place.partition("/")[0] != ".."]
