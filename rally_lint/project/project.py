"""A repository, or a plain folder, with its configuration, files and base."""

import os
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from rally_lint.conventions.detection import detected
from rally_lint.conventions.layout import Layout
from rally_lint.disk.git import Git
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.project.base import Base, choose_base
from rally_lint.project.baseline import Baseline
from rally_lint.project.config import load_settings
from rally_lint.project.git_tree import GitTree
from rally_lint.project.history import History
from rally_lint.project.root import is_checkout
from rally_lint.project.tree import Listing, Tree, UnsavedTree
from rally_lint.project.working_tree import WorkingTree
from rally_lint.results import Part, Problem
from rally_lint.settings import Settings
from rally_lint.text.wording import printable


class Version(NamedTuple):
    """Which state of the project is read, and what it is compared with."""

    # Git's index, in place of the working folder.
    staged: bool = False
    # A commit, in place of the working folder.
    commit: str | None = None
    # The revision whose merge base with HEAD is the base. By default it is detected.
    base: str | None = None


class Project:
    """Each part is read when it is first needed, and then kept, so a project is one moment's view.

    A part that is broken is replaced, and listed in `problems`. `require` refuses to go on without it.
    """

    def __init__(self, root: Path, version: Version | None = None, unsaved: Mapping[str, bytes] | None = None) -> None:
        self.root = root
        self.version = version or Version()
        # Content that stands in for the saved files': standard input, a draft or an editor's buffers.
        self.unsaved = {} if unsaved is None else unsaved
        self._problems: dict[Part, Problem] = {}

    def afresh(self) -> "Project":
        """The same project, to be read again."""
        return Project(self.root, self.version, self.unsaved)

    def with_unsaved(self, unsaved: Mapping[str, bytes]) -> "Project":
        return Project(self.root, self.version, {**self.unsaved, **unsaved})

    @cached_property
    def git(self) -> Git | None:
        if not (is_checkout(self.root) or "GIT_DIR" in os.environ):
            return None
        try:
            return Git.at(self.root)
        except RallyError as error:
            self._note(Part.REPOSITORY, error)
            return None

    @cached_property
    def working_tree(self) -> WorkingTree:
        return WorkingTree(self.root, lambda: self.git)

    @cached_property
    def tree(self) -> Tree:
        saved: Tree = self.working_tree
        if self.version.staged or self.version.commit:
            self.require(Part.REPOSITORY)
            if self.git is None:
                raise RallyError("`--staged` reads git's index, and this is not a git repository. Leave it out.")
            saved = GitTree(self.git, self.version.commit)
        return UnsavedTree(saved, self.unsaved)

    @cached_property
    def configuration(self) -> Settings:
        """The settings before any convention is detected. Reading them starts no git."""
        try:
            return load_settings(self.tree.read_optional)
        except RallyError as error:
            self._note(Part.CONFIGURATION, error)
            return Settings()

    def start_listing(self) -> None:
        """Lets git list the working folder while this process does something else. `listing` must follow soon."""
        is_needed = "listing" not in vars(self) and not (self.version.staged or self.version.commit)
        if is_needed and self.git:
            self.git.start_listing()

    @cached_property
    def listing(self) -> Listing:
        return self.tree.list_paths(self.configuration.layout)

    @cached_property
    def settings(self) -> Settings:
        return self._with_conventions(self.configuration)

    def _with_conventions(self, configuration: Settings, deleted: Collection[str] = ()) -> Settings:
        paths = {*self.listing.paths, *deleted} if deleted else self.listing.paths
        conventions = detected(configuration.conventions, paths, self.text_if_readable)
        is_configured = bool(configuration.origin)
        layout = configuration.layout.with_conventions(
            conventions, paths, self.tree.is_link, is_configured=is_configured
        )
        return configuration.with_layout(layout)

    def text_if_readable(self, path: str) -> str:
        try:
            return self.tree.source(path).text
        except (FileNotFoundError, UnreadableError):
            return ""

    @cached_property
    def _base(self) -> Base | str:
        """The base, or the reason why there is none."""
        try:
            return choose_base(self.root, self.git, self.version.base, self.version.commit)
        except RallyError as error:
            self._note(Part.BASE, error)
        try:
            return choose_base(self.root, self.git, "HEAD", self.version.commit)
        except RallyError:
            return "there is no base"

    @cached_property
    def history(self) -> History | None:
        if self.git is None or isinstance(self._base, str):
            return None
        return History(self.git, self._base, self.tree)

    @property
    def why_no_history(self) -> str | None:
        return self._base if isinstance(self._base, str) else None

    @cached_property
    def base_settings(self) -> Settings:
        """With no base, the present ones."""
        if self.history is None:
            return self.settings
        try:
            before = load_settings(self.history.base_tree.read_optional)
        except (RallyError, UnreadableError):
            # The change may be the one that mends it. The defaults turn every guard on.
            before = Settings()
        deleted: Collection[str] = ()
        if before.conventions.guarded:
            # A file may be a log only beside another, which this change may have deleted too.
            deleted = self.history.base_tree.entries().keys() - self.listing.paths
        if before.origin == self.configuration.origin and not deleted:
            return self.settings
        return self._with_conventions(before, deleted)

    @cached_property
    def layout(self) -> Layout:
        return self.settings.layout.over(self.listing.paths, at_base=self.base_settings.layout)

    @cached_property
    def baseline(self) -> Baseline:
        try:
            return Baseline.read(self.tree)
        except RallyError as error:
            self._note(Part.BASELINE, error)
            return Baseline()

    def _note(self, part: Part, error: RallyError) -> None:
        self._problems[part] = Problem(part, str(error))

    def problems_in(self, *parts: Part) -> tuple[Problem, ...]:
        """Reads those parts, if nothing has yet."""
        readers: dict[Part, Callable[[], object]] = {
            Part.REPOSITORY: lambda: self.git,
            Part.CONFIGURATION: lambda: self.configuration,
            Part.BASE: lambda: self._base,
            Part.BASELINE: lambda: self.baseline,
        }
        for part in parts:
            readers[part]()
        return tuple(self._problems[part] for part in parts if part in self._problems)

    @property
    def problems(self) -> tuple[Problem, ...]:
        return self.problems_in(*Part)

    def require(self, *parts: Part) -> Self:
        """Raises `RallyError` for the first of the parts that is broken."""
        for part in parts:
            for problem in self.problems_in(part):
                raise RallyError(problem.message)
        return self

    def relative(self, path: Path) -> str:
        """A path from the root, with `/`. Links inside the repository keep their own names."""
        absolute = Path(os.path.abspath(path))
        for above in (*reversed(absolute.parents), absolute):
            real = Path(os.path.realpath(above))
            if real.is_relative_to(self.root):
                return "/".join((real / absolute.relative_to(above)).relative_to(self.root).parts)
        raise RallyError(f"{printable(str(path))} is outside {printable(str(self.root))}. Check one project at a time.")
