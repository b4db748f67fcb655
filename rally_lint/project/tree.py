"""One state of a project's files. Every operation reads through a tree, and none goes to the disk itself."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from rally_lint.conventions.layout import Layout
from rally_lint.disk.files import FileStat
from rally_lint.disk.git import Entry
from rally_lint.errors import UnreadableError
from rally_lint.text.encoding import decode
from rally_lint.text.source import Source


class Listing:
    """The paths of a tree, and what could not be listed."""

    def __init__(self, paths: set[str] | None = None) -> None:
        self.paths = paths or set()
        # Tracked, but left out of a sparse checkout.
        self.sparse: set[str] = set()
        # Listed because the layout names them, although git ignores them.
        self.ignored: set[str] = set()
        # Folders that could not be entered.
        self.closed: dict[str, UnreadableError] = {}
        # The folders that were looked for, or into.
        self.consulted: set[str] = set()


class Tree(ABC):
    @abstractmethod
    def list_paths(self, layout: Layout) -> Listing:
        """The layout says which links and ignored folders are followed."""

    @abstractmethod
    def read(self, path: str) -> bytes:
        """Raises `FileNotFoundError` or `UnreadableError`."""

    @abstractmethod
    def entries(self) -> Mapping[str, Entry]:
        """Git's mode and id for each file that it does not ignore."""

    @abstractmethod
    def exists(self, path: str) -> bool: ...

    @abstractmethod
    def is_folder(self, path: str) -> bool: ...

    @abstractmethod
    def is_link(self, path: str) -> bool: ...

    def file_stat(self, path: str) -> FileStat | None:
        """A cheap sign that a file is as it was. None where only its content can tell."""
        return None

    def blob_id(self, path: str) -> str | None:
        entry = self.entries().get(path)
        return entry.object if entry else None

    def read_optional(self, path: str) -> bytes | None:
        try:
            return self.read(path)
        except FileNotFoundError:
            return None

    def source(self, path: str) -> Source:
        return Source(path, decode(self.read(path)))


class UnsavedTree(Tree):
    """Another tree, with some files replaced or added: standard input, a draft or an editor's buffers."""

    def __init__(self, saved: Tree, unsaved: Mapping[str, bytes]) -> None:
        self._saved = saved
        self._unsaved = unsaved

    def list_paths(self, layout: Layout) -> Listing:
        listing = self._saved.list_paths(layout)
        listing.paths |= self._unsaved.keys()
        return listing

    def read(self, path: str) -> bytes:
        return self._unsaved[path] if path in self._unsaved else self._saved.read(path)

    def entries(self) -> Mapping[str, Entry]:
        """Only what is saved can be handed off or approved."""
        return self._saved.entries()

    def exists(self, path: str) -> bool:
        return path in self._unsaved or self._saved.exists(path)

    def is_folder(self, path: str) -> bool:
        return path not in self._unsaved and self._saved.is_folder(path)

    def is_link(self, path: str) -> bool:
        return self._saved.is_link(path)

    def file_stat(self, path: str) -> FileStat | None:
        return None if path in self._unsaved else self._saved.file_stat(path)
