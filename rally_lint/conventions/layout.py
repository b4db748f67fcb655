"""Says what each of a project's paths is for, and where a new file goes."""

import posixpath
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property

from rally_lint.conventions import loader
from rally_lint.conventions.classification import Classification
from rally_lint.conventions.loader import Convention
from rally_lint.conventions.path_patterns import ConfiguredPattern
from rally_lint.conventions.path_table import ConfiguredPaths, PathTable, is_for, shortest
from rally_lint.conventions.protection import Guard, strictest
from rally_lint.conventions.roles import RoleTable
from rally_lint.text import paths


class Layout:
    """The conventions, merged with the configuration.

    A project's layout also knows the project's `paths`, and the table of its base. Then the stricter of the two
    protects a file and has it reviewed, so that a change cannot switch off what checks it.
    """

    def __init__(self, table: PathTable, at_base: PathTable | None = None, paths: Collection[str] = ()) -> None:
        self._table = table
        self._at_base = at_base
        self.paths = paths

    @classmethod
    def of(cls, conventions: Sequence[Convention], configured: ConfiguredPaths) -> "Layout":
        return cls(PathTable(conventions, configured))

    def over(self, paths: Collection[str], at_base: "Layout | None" = None) -> "Layout":
        """The same layout for a project that has these paths."""
        is_different = at_base is not None and at_base._table is not self._table
        return Layout(self._table, at_base._table if at_base and is_different else None, paths)

    def with_conventions(
        self,
        conventions: Sequence[Convention],
        paths: Collection[str],
        is_link: Callable[[str], bool],
        *,
        is_configured: bool = True,
    ) -> "Layout":
        """Those of the paths that are symbolic links get no role from them, or one text would be reported twice."""
        table = PathTable(conventions, self.configured)
        possibly_foreign = table.may_be_foreign(paths)
        foreign = [path for path in possibly_foreign if table.classify(path).is_foreign]
        links = set(filter(is_link, foreign))
        is_all_foreign = bool(foreign) and not is_configured and not _has_protocol_file(table, paths)
        if links:
            table = PathTable(conventions, self.configured, links)
        table.is_all_foreign = is_all_foreign
        table.possibly_foreign = possibly_foreign
        return Layout(table)

    @property
    def is_all_foreign(self) -> bool:
        """Whether the project has files of other conventions, none of the protocol's, and no configuration."""
        return self._table.is_all_foreign

    @property
    def links(self) -> Collection[str]:
        """The symbolic links that would otherwise have a role."""
        return self._table.roles.links

    @property
    def conventions(self) -> Sequence[Convention]:
        return self._table.conventions

    @property
    def configured(self) -> ConfiguredPaths:
        return self._table.configured

    @property
    def keywords(self) -> list[str]:
        """In lower case. A path with none of these in it has no role, kind or protection.

        They cover the conventions that are not detected too, since the next file that is written may be the first.
        """
        tables = list(filter(None, (self._table, self._at_base)))
        undetected = RoleTable(one for one in loader.built_in() if not one.get("is-protocol"))
        rows = [*undetected.rows, *(row for table in tables for row in table.roles.rows)]
        of_roles = [word for row in rows for word in row.pattern.keywords]
        return shortest([*of_roles, *(word for table in tables for word in table.keywords)])

    @cached_property
    def conventions_in_use(self) -> list[Convention]:
        """Those, other than the protocol, that give a role to one of the files that are checked."""
        possible = map(self._table.classify, self._table.possibly_foreign)
        names = {about.convention for about in possible if about.is_checked}
        return [one for one in self.conventions if one["name"] in names and not one.get("is-protocol")]

    def classify(self, path: str) -> Classification:
        now = self._table.classify(path)
        if self._at_base is None:
            return now
        before = self._at_base.classify(path)
        if before == now:
            return now
        return now._replace(
            protection=strictest(now.protection, before.protection),
            needs_review=now.needs_review or before.needs_review,
        )

    @property
    def classified(self) -> dict[str, Classification]:
        """What has been worked out so far, without the base. A cache may add what it knows for the same settings."""
        return self._table.classified

    def protection_unless_excluded(self, path: str) -> Guard | None:
        """What protects a file, or would if the configuration did not exclude it."""
        table = PathTable(self.conventions, self.configured._replace(exclude=()), self.links)
        return table.classify(path).protection

    @cached_property
    def checked_files(self) -> list[str]:
        """The files that a check of the whole project reads."""
        return [path for path in self._in_order if self._table.classify(path).is_checked]

    def protected(self, paths: Iterable[str] | None = None) -> dict[str, Guard]:
        """Those of the paths, by default the project's, that history protects."""
        if paths is None:
            paths = self.paths
        guards = ((path, self.classify(path).protection) for path in paths)
        return dict(sorted((path, guard) for path, guard in guards if guard))

    def files_under(self, folder: str) -> list[str]:
        """The files in a folder that have a role, a kind or protection."""
        inside = ((path, self.classify(path)) for path in self.paths if paths.is_under(path, folder))
        return sorted(path for path, about in inside if about.role or about.kind or about.protection)

    def files_of_thread(self, folder: str) -> list[str]:
        """The checked files whose `thread_folder` this is."""
        # The paths that start with the folder and its slash lie together, before those with the next character there.
        first = bisect_left(self._in_order, folder)
        end = bisect_left(self._in_order, folder.removesuffix("/") + chr(ord("/") + 1))
        inside = ((path, self._table.classify(path)) for path in self._in_order[first:end])
        return [path for path, about in inside if about.is_checked and about.thread_folder == folder]

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self.paths)

    def files_of_kind(self, kind: str) -> list[str]:
        """The files that have a kind by their paths."""
        return [path for path in self.checked_files if self._table.classify(path).kind == kind]

    def archives_of(self, kind: str) -> list[str]:
        return sorted(path for path in self.paths if self._table.classify(path).archive_of == kind)

    def patterns_of(self, kind: str) -> list[str]:
        """The patterns that give a file the kind, configured ones first."""
        return [row.pattern.text for row in self._table.rows if row.entry.get("kind") == kind]

    def path_for(self, kind: str, name: str = "", project: str = "", suffix: str = ".md") -> str | None:
        """Where a new file of a kind goes. `name` fills the pattern's `*`, and `project` is a package's folder.

        None if no pattern says where.
        """
        return next(iter(self.paths_for(kind, name, project, suffix)), None)

    def paths_for(self, kind: str, name: str = "", project: str = "", suffix: str = ".md") -> list[str]:
        """Every place for such a file: configured ones first and, among those, the kind's own first."""
        rows = sorted(
            (row for row in self._table.rows if is_for(row, kind)),
            key=lambda row: (row in self._table.usual_rows, row.entry.get("kind") != kind),
        )
        return list(filter(None, (row.pattern.path_for(name, suffix, project) for row in rows)))

    def folder_for(self, kind: str, project: str = "") -> str:
        """The folder of `path_for`, for a kind that has one."""
        return posixpath.dirname(self.path_for(kind, "name", project) or "")

    def home(self, project: str = "") -> str:
        """The folder, with its slash, in which a project keeps its files."""
        return next(f"{project}{convention['home']}/" for convention in self.conventions if "home" in convention)

    def archive_folder(self, kind: str, path: str) -> str:
        """Where the old entries of a memory go, or a coord file once it is closed."""
        for row in self._table.usual_rows:
            if row.entry.get("archive-of") == kind:
                return (self.classify(path).project or "") + posixpath.dirname(row.pattern.text)
            if row.entry.get("kind") == kind and "closed-into" in row.entry:
                return posixpath.join(posixpath.dirname(path), row.entry["closed-into"])
        raise LookupError(f"The kind {kind} has no archive.")

    def entry_folder(self, project: str) -> str | None:
        """Where each new entry of a memory gets a file of its own. None unless the team has configured that."""
        folder = self._table.configured.memory_folder
        if not folder:
            return None
        return project + folder if self._table.is_in_home(folder) else folder

    def is_configured(self, path: str) -> bool:
        """Whether the team's configuration names the path."""
        return any(pattern.matches(path) for pattern in self._configured_patterns)

    def is_configured_within(self, folder: str) -> bool:
        return any(pattern.may_reach_into(folder) for pattern in self._configured_patterns)

    @cached_property
    def _configured_patterns(self) -> list[ConfiguredPattern]:
        of_kinds = [row.pattern for row in self._table.rows if isinstance(row.pattern, ConfiguredPattern)]
        return [*of_kinds, *self._table.append_only]


def _has_protocol_file(table: PathTable, paths: Iterable[str]) -> bool:
    documents = (table.classify(path) for path in paths if path.lower().endswith(table.roles.endings))
    return any(about.kind or about.holds or about.archive_of for about in documents)


@cache
def default_layout() -> Layout:
    """With no configuration, and nothing detected."""
    return Layout.of(loader.always_on(), ConfiguredPaths())
