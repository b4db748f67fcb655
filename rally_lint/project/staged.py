"""A project as git's index has it."""

import os
import posixpath
from functools import cached_property

from rally_lint import layout
from rally_lint.disk.git import SUBMODULE_MODE, SYMLINK_MODE, Entry
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.project.discovery import Listing
from rally_lint.project.project import Project
from rally_lint.text import limits

_MAX_LINKS = 16


class StagedProject(Project):
    @cached_property
    def index(self) -> dict[str, Entry]:
        if self.git is None:
            raise RallyError("`--staged` reads git's index, and this is not a git repository. Leave it out.")
        return self.git.index()

    @cached_property
    def listing(self) -> Listing:
        paths = {path for path, entry in self.index.items() if entry.mode != SUBMODULE_MODE}
        for link in [
            path for path in paths if self.index[path].mode == SYMLINK_MODE and layout.is_protocol_folder(path)
        ]:
            folder = self._target(link) + "/"
            paths |= {f"{link}/{path[len(folder) :]}" for path in self.index if path.startswith(folder)}
        return Listing(paths)

    @cached_property
    def _blobs(self) -> dict[str, bytes | None]:
        """The likely files, in one call."""
        assert self.git is not None
        return self.git.blobs(entry.object for path, entry in self.index.items() if layout.is_candidate(path))

    def _blob(self, path: str) -> bytes:
        assert self.git is not None
        name = self.index[path].object
        blob = self._blobs.get(name) or self.git.blobs([name])[name]
        if blob is None:
            raise UnreadableError("its staged content is not in this clone", "Fetch it.")
        if len(blob) > limits.MAX_BYTES:
            raise limits.too_large()
        return blob

    def _target(self, link: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(link), os.fsdecode(self._blob(link))))

    def read(self, path: str) -> bytes:
        if path not in self.listing.paths:
            raise FileNotFoundError(path)
        for _ in range(_MAX_LINKS):
            parts = path.split("/")
            known = next(
                (at for depth in range(len(parts)) if (at := "/".join(parts[: depth + 1])) in self.index), None
            )
            if known is None:
                break
            if self.index[known].mode != SYMLINK_MODE:
                return self._blob(known)
            path = self._target(known) + path[len(known) :]
        raise UnreadableError("it is a symbolic link to nothing that is staged", "Stage the file that it points at.")

    def is_on_disk(self, path: str) -> bool:
        return False

    def is_folder(self, path: str) -> bool:
        return not path or any(other.startswith(f"{path}/") for other in self.index)

    def exists(self, path: str) -> bool:
        parts = path.split("/")
        above = (self.index.get("/".join(parts[:depth])) for depth in range(1, len(parts)))
        if any(entry and entry.mode == SUBMODULE_MODE for entry in above):
            return super().exists(path)
        return path in self.index or self.is_folder(path)

    def entries(self) -> dict[str, Entry]:
        return self.index
