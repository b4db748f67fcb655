"""The files as git's index or a commit has them, read with no checkout."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate

from rally_lint.conventions import loader
from rally_lint.conventions.layout import Layout
from rally_lint.disk.git import SUBMODULE_MODE, SYMLINK_MODE, TREE, Entry, Git
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.project.commits import PARTIAL_CLONE
from rally_lint.project.tree import Listing, Tree
from rally_lint.text import limits
from rally_lint.text.paths import is_markdown

_MAX_LINKS = 16


class GitTree(Tree):
    """With no `commit`, it is the index. Links are followed, as they are on disk."""

    def __init__(self, git: Git, commit: str | None = None) -> None:
        self.git = git
        self.commit = commit
        self._blobs: dict[str, bytes | None] = {}
        # The documents are fetched together when the first of them is read.
        self._likely_blobs: set[str] = set()

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return self.git.tree(self.commit) if self.commit else self.git.index()

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Git lists the commit's files while the block does something else."""
        if self.commit is None or "_entries" in vars(self):
            yield
            return
        with self.git.asking_ahead((*TREE, self.commit)):
            yield
            self.entries()

    def entries(self) -> Mapping[str, Entry]:
        return self._entries

    def list_paths(self, layout: Layout) -> Listing:
        entries = self._entries
        paths = {path for path, entry in entries.items() if entry.mode != SUBMODULE_MODE}
        self._likely_blobs = {
            entries[path].object for path in paths if is_markdown(path) or layout.classify(path).is_readable
        }
        for link in [path for path in paths if entries[path].mode == SYMLINK_MODE and loader.is_own_folder(path)]:
            folder = self._target(link) + "/"
            paths |= {f"{link}/{path.removeprefix(folder)}" for path in entries if path.startswith(folder)}
        return Listing(paths)

    def read(self, path: str) -> bytes:
        return self._content(self._blob_of(path))

    def read_many(self, paths: Iterable[str]) -> dict[str, bytes]:
        """In one call of git. What is no file is left out, and what is too large comes cut just past the limit."""
        ids = {}
        for path in paths:
            try:
                ids[path] = self._blob_of(path)
            except (FileNotFoundError, UnreadableError):
                continue
        self._blobs |= self.git.blobs(blob_id for blob_id in ids.values() if blob_id not in self._blobs)
        blobs = {blob_id: self._blobs[blob_id] for blob_id in ids.values()}
        if None in blobs.values():
            raise RallyError(PARTIAL_CLONE)
        return {path: blobs[blob_id] or b"" for path, blob_id in ids.items()}

    def is_folder(self, path: str) -> bool:
        return not path or any(other.startswith(f"{path}/") for other in self._entries)

    def is_link(self, path: str) -> bool:
        return path in self._entries and self._entries[path].mode == SYMLINK_MODE

    def exists(self, path: str) -> bool:
        known = self._first_entry_on(path)
        if known and known != path and self._entries[known].mode == SUBMODULE_MODE:
            # Only its own checkout knows a submodule's files.
            return os.path.lexists(self.git.root / path)
        return known == path or self.is_folder(path)

    def _first_entry_on(self, path: str) -> str | None:
        """The path itself, or the link or submodule that stands for one of its folders."""
        if path in self._entries:
            return path
        folders = accumulate(path.split("/"), posixpath.join)
        return next((folder for folder in folders if folder in self._entries), None)

    def _blob_of(self, path: str) -> str:
        is_link = path in self._entries
        for _ in range(_MAX_LINKS):
            known = self._first_entry_on(path)
            if known is None or self._entries[known].mode == SUBMODULE_MODE:
                break
            if self._entries[known].mode == SYMLINK_MODE:
                is_link = is_link or known == path
                path = self._target(known) + path.removeprefix(known)
            elif known == path:
                return self._entries[known].object
            else:
                break
        if is_link:
            raise UnreadableError(
                "it is a symbolic link to nothing that is staged", "Stage the file that it points at."
            )
        raise FileNotFoundError(path)

    def _target(self, link: str) -> str:
        target = os.fsdecode(self._content(self._entries[link].object))
        return posixpath.normpath(posixpath.join(posixpath.dirname(link), target))

    def _content(self, blob_id: str) -> bytes:
        if blob_id not in self._blobs:
            self._blobs |= self.git.blobs(sorted(self._likely_blobs) if blob_id in self._likely_blobs else [blob_id])
        blob = self._blobs[blob_id]
        if blob is None and self.commit:
            raise RallyError(PARTIAL_CLONE)
        if blob is None:
            raise UnreadableError("its staged content is not in this clone", "Fetch it.")
        if len(blob) > limits.MAX_BYTES:
            raise limits.too_large()
        return blob
