"""A repository, or a plain folder, with its configuration and files."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rally_lint import layout
from rally_lint.disk import cache_file, files
from rally_lint.disk.git import Entry, Git
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.kinds.catalog import Kind
from rally_lint.lint.cache import Cache
from rally_lint.project.config import load_settings
from rally_lint.project.discovery import Listing, list_files
from rally_lint.project.root import find_root
from rally_lint.settings import Settings
from rally_lint.text import globs
from rally_lint.text.encoding import decode
from rally_lint.text.source import Source
from rally_lint.text.wording import printable

if TYPE_CHECKING:
    from rally_lint.parse.document import ParsedFile


class Project:
    """`unsaved` maps paths to content that stands in for the disk's: standard input, or an editor's buffer."""

    def __init__(self, root: Path, git: Git | None, unsaved: dict[str, bytes] | None = None) -> None:
        self.root = root
        self.git = git
        self.unsaved = unsaved or {}
        self.cache = Cache()
        self.stamper = files.FileStats(root)
        self._entries: dict[str, Entry] | None = None
        self.asked_about: set[str] = set()
        self._has_failed = False

    @classmethod
    def around(cls, path: Path) -> "Project":
        return cls(*find_root(path))

    def afresh(self) -> "Project":
        """The same project with the same cache, to be read again."""
        project = type(self)(self.root, self.git)
        project.cache = self.cache
        return project

    def start_listing(self) -> None:
        """Lets git work while this process does something else. `listing` must follow soon."""
        if self.git:
            self.git.start_listing()

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.read_optional, self.cache)

    @cached_property
    def listing(self) -> Listing:
        listing = list_files(self.root, self.git)
        listing.paths |= self.unsaved.keys()
        return listing

    @cached_property
    def candidates(self) -> list[str]:
        """The files that discovery covers."""
        return sorted(filter(self.is_covered, self.listing.paths))

    @cached_property
    def tracks_cache(self) -> bool:
        """Then writing to the cache would change the user's files."""
        is_listed = any(path in self.listing.paths or path in self.listing.sparse for path in cache_file.FILES)
        return is_listed and self.git is not None and self.git.tracks(*cache_file.FILES)

    def is_covered(self, path: str) -> bool:
        return self.is_candidate(path) and not self.is_left_out(path)

    def is_candidate(self, path: str) -> bool:
        if layout.is_candidate(path):
            return True
        return layout.is_data(path) and any(globs.matches_any(kind.team_paths, path) for kind in self.settings.catalog)

    def is_left_out(self, path: str) -> bool:
        return layout.is_skipped(path) or layout.is_archived_run(path) or globs.matches_any(self.settings.exclude, path)

    def relative(self, path: Path) -> str:
        """A path from the root, with `/`. Links inside the repository keep their own names."""
        absolute = Path(os.path.abspath(path))
        for above in (*reversed(absolute.parents), absolute):
            real = Path(os.path.realpath(above))
            if real.is_relative_to(self.root):
                return "/".join((real / absolute.relative_to(above)).relative_to(self.root).parts)
        raise RallyError(f"{printable(str(path))} is outside {printable(str(self.root))}. Check one project at a time.")

    def exists(self, path: str) -> bool:
        self.asked_about.add(path)
        return path in self.unsaved or os.path.lexists(self.root / path)

    def is_on_disk(self, path: str) -> bool:
        """Whether reading it reads the working tree."""
        return path not in self.unsaved

    def is_folder(self, path: str) -> bool:
        return path not in self.unsaved and os.path.isdir(self.root / path)

    def entries(self) -> dict[str, Entry]:
        """Git's id for the present content of each file that it does not ignore."""
        if self.git is None:
            raise RallyError("This needs git, and this is not a git repository.")
        if self._entries is None:
            self._entries = self.git.working_tree(self.git.visible_files())
        return self._entries

    def read(self, path: str) -> bytes:
        """Raises `FileNotFoundError` or `UnreadableError`."""
        self.asked_about.add(path)
        try:
            return self.unsaved[path] if path in self.unsaved else files.read_bytes(self.root, path)
        except UnreadableError:
            self._has_failed = True
            raise

    def consulted(self) -> set[str] | None:
        """The files and folders that a check of the whole project has depended on. None if their stamps cannot tell."""
        listing = self.listing
        if self._has_failed or listing.closed or self._entries is not None:
            return None
        return self.asked_about | self.stamper.taken.keys() | listing.consulted | listing.sparse

    def read_optional(self, path: str) -> bytes | None:
        try:
            return self.read(path)
        except FileNotFoundError:
            return None

    def source(self, path: str) -> Source:
        return Source(path, decode(self.read(path)))

    def parse(self, path: str, kind: Kind | None = None) -> "ParsedFile | None":
        """None if the file is not there."""
        from rally_lint.parse.document import ParsedFile
        from rally_lint.parse.file import parse, unparsed

        try:
            if path in self.listing.closed:
                return ParsedFile(
                    Source(path, ""),
                    is_record=layout.is_protocol_folder(path) or bool(layout.record_folder(path)),
                    unreadable=self.listing.closed[path],
                )
            return parse(self.source(path), self.settings.catalog, kind)
        except FileNotFoundError:
            return None
        except UnreadableError as error:
            parsed = unparsed(Source(path, ""), self.settings.catalog, kind)
            parsed.unreadable = error
            return parsed

    def parsed_as(self, parsed: "ParsedFile", kind: Kind) -> "ParsedFile":
        from rally_lint.parse.file import parse

        return parsed if parsed.kind is kind else parse(parsed.source, self.settings.catalog, kind)

    def parse_all(self, paths: Iterable[str]) -> "Iterable[ParsedFile]":
        return (parsed for path in paths if (parsed := self.parse(path)))
