"""Finds the files that make up a project's memory."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rally_lint.conventions.layout import Layout
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.protected_text import ProtectedText
from rally_lint.project.parsing import parse_files
from rally_lint.project.project import Project
from rally_lint.text.source import Source
from rally_lint.text.wording import printable

# It fills the `*` of a configured pattern, when there is no memory yet.
_NEW_NAME = "MEMORY"


def present_layout(project: Project) -> Layout:
    """The layout over the project's files, without the base's, which takes more calls of git to read."""
    return project.settings.layout.over(project.listing.paths)


def memory_path(project: Project, folder: Path) -> str:
    """The memory nearest above a folder; else the project's only one; else where a new one belongs."""
    layout = present_layout(project)
    memories = layout.files_of_kind("memory")
    here = project.relative(folder) + "/"

    def nearness(path: str) -> tuple[int, bool, int, int]:
        """A memory at a configured path speaks for the folder that it is in, and else for those nearest to it."""
        package = layout.classify(path).project
        if package is not None:
            return package.count("/"), True, 0, 0
        depth = path.count("/")
        shared = posixpath.commonprefix([here, path]).count("/")
        is_above = shared == depth
        return depth if is_above else -1, False, shared, -depth

    # A package may keep all its entries in files of their own, and have no memory beside them.
    packages = {layout.classify(path).project for path in layout.archives_of("memory")}
    memories += sorted(filter(None, (layout.path_for("memory", _NEW_NAME, one) for one in packages if one)))
    above = [path for path in memories if here.startswith(layout.classify(path).project or "")]
    if above:
        return max(above, key=nearness)
    if not memories and layout.entry_folder("") is None:
        named_like_one = [path for path in layout.checked_files if layout.classify(path).may_be == "memory"]
        others = [parsed.source.path for parsed in parse_files(project, named_like_one) if parsed.kind]
        if len(others) == 1:
            return others[0]
    return layout.path_for("memory", _NEW_NAME) or ""


@dataclass(frozen=True)
class MemoryFiles:
    """A memory with its archives. `path` need not exist yet."""

    project: Project
    path: str

    @classmethod
    def chosen(cls, project: Project, folder: Path, file: Path | None = None) -> "MemoryFiles":
        """The memory `file`, or else the one that belongs to `folder`."""
        if file is None:
            return cls(project, memory_path(project, folder))
        path = project.relative(file)
        if not project.tree.exists(path) and file.as_posix() in project.listing.paths:
            # The hook's advice gives the path from the root, wherever its reader is.
            path = file.as_posix()
        guard = project.settings.layout.protection_unless_excluded(path)
        if guard is None or guard.kind != "memory":
            usual = project.settings.layout.path_for("memory", _NEW_NAME) or ""
            raise RallyError(
                f"{printable(path)} is no memory. Name one, such as {printable(usual)}, "
                "or list the file under `append-only`."
            )
        if project.settings.layout.classify(path).archive_of:
            # An archive, or the file of one entry, is a part of the memory above it.
            return cls(project, memory_path(project, (project.root / path).parent))
        return cls(project, path)

    @cached_property
    def layout(self) -> Layout:
        return present_layout(self.project)

    @property
    def package(self) -> str:
        """In a monorepo, the folder that the memory speaks for, with its slash."""
        return self.layout.classify(self.path).project or ""

    @property
    def archive_folder(self) -> str:
        return self.layout.archive_folder("memory", self.path)

    @cached_property
    def entry_folder(self) -> str | None:
        """Where each new entry gets a file of its own, if the team has chosen that."""
        is_another_log = self.layout.classify(self.path).kind != "memory"
        return None if is_another_log else self.layout.entry_folder(self.package)

    @cached_property
    def neighbours(self) -> list[str]:
        """The other memories in its folder, which a configured folder or glob can have."""
        folder = posixpath.dirname(self.path)
        memories = self.layout.files_of_kind("memory")
        return [path for path in memories if path != self.path and posixpath.dirname(path) == folder]

    def is_entry_file(self, path: str) -> bool:
        return self.layout.classify(path).is_entry_file

    @cached_property
    def paths(self) -> list[str]:
        """The memory, then its archives and the files of single entries."""
        layout = self.layout
        others = [
            path for path in layout.archives_of("memory") if (layout.classify(path).project or "") == self.package
        ]
        return list(dict.fromkeys([self.path, *others]))

    def draft(self, path: str) -> Draft:
        return Draft(self.project.root, path, self.project.unsaved.get(path))

    def drafts(self) -> list[Draft]:
        return [self.draft(path) for path in self.paths]

    def protected_text(self, source: Source) -> ProtectedText:
        try:
            return ProtectedText(source, self.project.settings.catalog, "memory")
        except UnreadableError as error:
            raise _not_read(source.path, error) from None

    def sources(self) -> Iterator[Source]:
        """Of the files that exist."""
        for path in self.paths:
            try:
                yield self.project.tree.source(path)
            except FileNotFoundError:
                continue
            except UnreadableError as error:
                raise _not_read(path, error) from None

    def protected_texts(self) -> list[ProtectedText]:
        return [self.protected_text(source) for source in self.sources()]

    def editable_text(self, draft: Draft) -> ProtectedText:
        """Refuses a file in which it is unclear where entries begin and end."""
        text = self.protected_text(draft.source)
        has_conflict_markers = text.parsed.source.text != draft.source.text
        if text.parsed.unclosed or has_conflict_markers:
            raise RallyError(f"{printable(draft.path)} has a merge conflict or an unclosed fence. Mend that first.")
        return text


def _not_read(path: str, error: UnreadableError) -> RallyError:
    return RallyError(f"{printable(path)} was not read, because {error.reason}. {error.remedy}")
