"""The table of paths that the conventions and one configuration make together."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from rally_lint.conventions.classification import UNCLASSIFIED, Classification
from rally_lint.conventions.loader import Convention
from rally_lint.conventions.path_patterns import ConfiguredPattern, ConventionPattern, PatternList
from rally_lint.conventions.protection import Guard
from rally_lint.conventions.roles import RoleTable, is_archived
from rally_lint.text import globs, paths

_ORDINARY_MARKDOWN = Classification(is_readable=True)
# What a configured path takes over from the usual path of its kind.
_INHERITED = ("role", "protection", "needs-review", "closed-into", "traits")


class ConfiguredPaths(NamedTuple):
    """What a team's configuration says of paths. Kinds are in the order in which they claim a path."""

    kinds: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # From `x-rally-paths` in a team's schema. These are written as a convention's are.
    kinds_by_schema: tuple[tuple[str, tuple[str, ...]], ...] = ()
    append_only: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    # The folder that has a file for each entry of the memory.
    memory_folder: str = ""


class Row(NamedTuple):
    pattern: ConventionPattern | ConfiguredPattern
    # An item of a convention's `files`.
    entry: dict[str, Any]
    convention: str | None = None


class PathTable:
    """Several rows may match one path. For each fact, the first that gives it decides."""

    def __init__(
        self, conventions: Sequence[Convention], configured: ConfiguredPaths, links: Collection[str] = ()
    ) -> None:
        self.conventions = conventions
        self.configured = configured
        # The layout sets these two, once it knows the project's paths.
        self.is_all_foreign = False
        self.possibly_foreign: list[str] = []
        self.usual_rows = [
            Row(ConventionPattern(entry["path"]), entry, convention["name"])
            for convention in conventions
            if convention.get("is-protocol")
            for entry in convention["files"]
        ]
        self.roles = RoleTable((one for one in conventions if not one.get("is-protocol")), links)
        self.rows = [
            *(self._row_for(kind, ConfiguredPattern(text)) for kind, texts in configured.kinds for text in texts),
            *self._rows_for_entries(configured.memory_folder),
            *self.usual_rows,
            *(
                self._row_for(kind, ConventionPattern(text))
                for kind, texts in configured.kinds_by_schema
                for text in texts
            ),
        ]
        self.append_only = list(map(ConfiguredPattern, configured.append_only))
        self._homes = [f"/{convention['home']}/".lower() for convention in conventions if "home" in convention]
        self._patterns = PatternList([row.pattern for row in self.rows])
        self._closed_folders = {f"{row.entry['closed-into']}/" for row in self.rows if "closed-into" in row.entry}
        patterns = [*(row.pattern for row in self.rows), *self.append_only]
        words = [word for pattern in patterns for word in pattern.keywords]
        # Those of the protocol and the configuration. The other conventions' are in `roles`.
        self.keywords = shortest([*words, *(home[1:] for home in self._homes)])
        self._has_keyword = re.compile("|".join(map(re.escape, self.keywords))).search
        self._claimed: dict[str, bool] = {}
        self.classified: dict[str, Classification] = {}
        self._shared: dict[object, Classification] = {}

    def _rows_for_entries(self, folder: str) -> list[Row]:
        """Entries move to and from these files as they do with an archive, and their fields are checked."""
        archive = next((row for row in self.usual_rows if row.entry.get("archive-of") == "memory"), None)
        if not folder or archive is None:
            return []
        path = f"{folder}/*.md"
        pattern = ConventionPattern(path) if self.is_in_home(folder) else ConfiguredPattern(path)
        return [Row(pattern, archive.entry | {"may-be": "memory"}, archive.convention)]

    def is_in_home(self, folder: str) -> bool:
        """Then each package of a monorepo has its own."""
        return any(f"{folder}/".startswith(f"{one['home']}/") for one in self.conventions if "home" in one)

    def _row_for(self, kind: str, pattern: ConventionPattern | ConfiguredPattern) -> Row:
        entry: dict[str, Any] = {"kind": kind}
        usual = next((row for row in self.usual_rows if is_for(row, kind)), None)
        if usual is None:
            return Row(pattern, entry)
        entry |= {key: usual.entry[key] for key in _INHERITED if key in usual.entry}
        # Moving the handoffs moves their threads. Naming a place for reviews alone does not.
        if usual.entry.get("holds", [None])[0] == kind:
            entry |= {key: usual.entry[key] for key in ("holds", "subfolders-are-threads") if key in usual.entry}
        return Row(pattern, entry, usual.convention)

    def may_be_foreign(self, candidates: Iterable[str]) -> list[str]:
        """Those to which another convention could give a role. A run on one file need not classify the others."""
        unclaimed = (path for path in candidates if not self._is_claimed(path.rpartition("/")[0]))
        possible = self.roles.may_have_role(unclaimed)
        return [path for path in possible if not _is_the_protocols(self._matching(path, path.lower()), path)]

    def _is_claimed(self, folder: str) -> bool:
        """Whether the protocol gives a role to every file in the folder."""
        if folder not in self._claimed:
            path, above = f"{folder}/", folder.rpartition("/")[0]
            is_claimed = bool(above) and self._is_claimed(above)
            self._claimed[folder] = is_claimed or any(map(_gives_role_to_folder, self._matching(path, path.lower())))
        return self._claimed[folder]

    def classify(self, path: str) -> Classification:
        known = self.classified.get(path)
        if known is None:
            known = self.classified[path] = self._classified(path)
        return known

    def _classified(self, path: str) -> Classification:
        lowered = path.lower()
        has_keyword = self._has_keyword(lowered)
        rows = self._matching(path, lowered) if has_keyword else []
        if lowered.endswith(self.roles.endings):
            rows += self._rows_of_another_convention(rows, path, lowered)
        if self._is_in_closed_folder(lowered):
            found = self._from_rows(rows, path, lowered)
        elif rows or has_keyword:
            found = self._like_its_neighbours(rows, path, lowered)
        elif lowered.endswith(paths.MARKDOWN_SUFFIXES):
            found = _ORDINARY_MARKDOWN
        else:
            found = UNCLASSIFIED
        if found.is_readable and paths.is_left_by_a_tool(path):
            found = found._replace(is_readable=False)
        if globs.matches_any(self.configured.exclude, path):
            return found._replace(left_out=found.left_out or "excluded", protection=None)
        if paths.is_template_or_package(path) and not _is_named_in_full(rows, path):
            protection = found.protection if self._is_append_only(path) else None
            return found._replace(left_out=found.left_out or "template", protection=protection)
        return found

    def _rows_of_another_convention(self, rows: list[Row], path: str, lowered: str) -> list[Row]:
        """One at most, and none for a file to which the protocol's rows give a role or a kind."""
        if _is_the_protocols(rows, path):
            return []
        found = self.roles.row_for(path, lowered)
        return [Row(found.pattern, found.entry, found.convention)] if found else []

    def _like_its_neighbours(self, rows: list[Row], path: str, lowered: str) -> Classification:
        """Most files of a folder match the same rows, so they share one answer."""
        if paths.is_readme(path) or self._is_append_only(path):
            return self._from_rows(rows, path, lowered)
        folder, _, name = path.rpartition("/")
        # All else that `_from_rows` reads in a path.
        key = (folder, name.rpartition(".")[1:], is_archived(lowered), *[row.pattern for row in rows])
        if key not in self._shared:
            self._shared[key] = self._from_rows(rows, path, lowered)
        return self._shared[key]

    def _from_rows(self, rows: list[Row], path: str, lowered: str) -> Classification:
        needs_review = all(row.entry.get("needs-review", True) for row in rows)
        project = self._project_of(path, lowered)
        if closed := self._closed_from(path, lowered):
            return Classification(
                closed.convention,
                "record",
                archive_of=closed.entry["kind"],
                needs_review=closed.entry.get("needs-review", True),
                project=project,
                is_readable=True,
                left_out="closed",
            )
        rows = _with_one_kind(rows, path)
        facts: dict[str, Any] = {}
        for row in reversed(rows):
            facts |= row.entry
        return Classification(
            convention=next((row.convention for row in rows if "role" in row.entry), None),
            role=facts.get("role"),
            kind=facts.get("kind"),
            may_be=facts.get("may-be"),
            holds=tuple(facts.get("holds", ())),
            thread_folder=_thread_folder(rows, path),
            archive_of=facts.get("archive-of"),
            protection=self._protection(rows, path),
            needs_review=needs_review,
            project=project,
            is_readable=paths.is_markdown(path) or any(_reads(row, lowered) for row in rows),
            is_archived="role" in facts and is_archived(lowered),
            traits=facts.get("traits", {}),
        )

    def _matching(self, path: str, lowered: str) -> list[Row]:
        return [self.rows[index] for index in self._patterns.matching(path, lowered)]

    def _project_of(self, path: str, lowered: str) -> str | None:
        at = max((f"/{lowered}".rfind(home) for home in self._homes), default=-1)
        if at < 0:
            return None
        # Lower-casing may change a name's length, so count folders and not characters.
        depth = lowered.count("/", 0, at)
        return "".join(f"{folder}/" for folder in path.split("/")[:depth])

    def _is_in_closed_folder(self, lowered: str) -> bool:
        return any(map(lowered.__contains__, self._closed_folders))

    def _closed_from(self, path: str, lowered: str) -> Row | None:
        """The row that the file had before it was closed into a folder beside it."""
        if not self._is_in_closed_folder(lowered) or not paths.is_markdown(path):
            return None
        *above, name = path.split("/")
        before = "/".join([*above[:-1], name])
        rows = self._matching(before, before.lower())
        return next((row for row in rows if row.entry.get("closed-into") == above[-1].lower()), None)

    def _is_append_only(self, path: str) -> bool:
        return bool(self.append_only) and any(pattern.matches(path) for pattern in self.append_only)

    def _protection(self, rows: list[Row], path: str) -> Guard | None:
        """A kind's own protection comes first, then the team's `append-only`, then what the name alone gives."""
        lowered = path.lower()
        protecting = [
            row
            for row in rows
            if "protection" in row.entry and (paths.is_markdown(path) or _names_suffix(row, lowered))
        ]
        if protecting and "kind" in protecting[0].entry:
            return Guard(protecting[0].entry["protection"])
        if self._is_append_only(path):
            return Guard.APPEND_ONLY
        return Guard(protecting[0].entry["protection"]) if protecting else None


def is_for(row: Row, kind: str) -> bool:
    return row.entry.get("kind") == kind or kind in row.entry.get("holds", ())


def _gives_role_to_folder(row: Row) -> bool:
    return row.pattern.text.endswith("/") and "role" in row.entry and "kind" not in row.entry


def _with_one_kind(rows: list[Row], path: str) -> list[Row]:
    """The row that gives the kind, then those that give none."""
    with_kind = [row for row in rows if "kind" in row.entry and _gives_kind(row, path)]
    return with_kind[:1] + [row for row in rows if "kind" not in row.entry]


def _is_the_protocols(rows: list[Row], path: str) -> bool:
    return any(_gives_kind(row, path) if "kind" in row.entry else "role" in row.entry for row in rows)


def _gives_kind(row: Row, path: str) -> bool:
    """A README has a kind only if it is named in full."""
    return row.pattern.text == path or not paths.is_readme(path)


def _is_named_in_full(rows: list[Row], path: str) -> bool:
    """Then the team means this very file, whatever its folder is called."""
    return any(row.pattern.text == path for row in rows if isinstance(row.pattern, ConfiguredPattern))


def _thread_folder(rows: list[Row], path: str) -> str | None:
    for row in rows:
        folder = row.pattern.folder_in(path) if row.entry.get("subfolders-are-threads") else None
        if folder and "/" in path[len(folder) :]:
            return path[: path.index("/", len(folder)) + 1]
    return None


def _reads(row: Row, lowered: str) -> bool:
    """Whether a row makes a file readable that is not Markdown by its name."""
    if "kind" in row.entry:
        return lowered.endswith(paths.DATA_SUFFIXES) or _names_suffix(row, lowered)
    if "holds" in row.entry:
        return lowered.endswith((*paths.DATA_SUFFIXES, ".txt"))
    if "role" in row.entry and isinstance(row.pattern, ConventionPattern):
        return lowered.endswith(row.pattern.endings)
    return False


def _names_suffix(row: Row, lowered: str) -> bool:
    """Whether the pattern spells out the file's ending, as `notes/*.mdx` does and `notes/` does not."""
    _, dot, suffix = lowered.rpartition("/")[2].rpartition(".")
    return bool(dot) and row.pattern.text.lower().endswith(dot + suffix)


def shortest(words: list[str]) -> list[str]:
    """Without those that have another of the words in them."""
    return sorted({word for word in words if not any(other in word and other != word for other in words)})
