"""Gives roles to the files that the protocol does not name."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from rally_lint.conventions.loader import Convention
from rally_lint.conventions.path_patterns import ConventionPattern, PatternList
from rally_lint.text import paths
from rally_lint.text.patterns import lazy

# What is installed, or shown as a sample, is not the team's own account of its work.
_NOT_THE_TEAMS_OWN = lazy(
    r"(?:^|/)(?:node_modules|vendor|templates|fixtures|examples|(?:[^/]*[-_])?skills|\.[^/]+/(?:commands?|workflows|prompts))/"
    r"|template[^/]*\Z"
)
# A word of a folder's name, as in `docs_old/`, or of a file's, that marks a copy which is kept only for the record.
_OLD_FOLDER = lazy(
    r"(?<![a-z])(?:archive[ds]?|legacy|old|deprecated|backups?|bak|alumni)(?![a-z])|(?:^|/)history(?:/|$)"
)
_OLD_FILE = lazy(r"legacy|deprecated|^archived[-_]|[-_. ](?:old|original|backup|bak|copy)\.\w+$")


class RoleRow(NamedTuple):
    pattern: ConventionPattern
    # An item of a convention's `files`, with the convention's traits added to its own.
    entry: dict[str, Any]
    convention: str
    is_custom: bool


class RoleTable:
    """The first row that matches a path decides. `links` are symbolic links, whose targets are read in their place."""

    def __init__(self, conventions: Iterable[Convention], links: Collection[str] = ()) -> None:
        self.links = links
        self.rows: list[RoleRow] = []
        skipped: list[ConventionPattern] = []
        for convention in conventions:
            self.rows += _rows_of(convention)
            skipped += map(ConventionPattern, convention.get("skip", ()))
        self._skipped = PatternList(skipped)
        self._patterns = PatternList([row.pattern for row in self.rows])
        named = (ending for row in self.rows for ending in row.pattern.endings)
        # Only a path that ends in one of these, in lower case, can have a role.
        self.endings = tuple({*paths.MARKDOWN_SUFFIXES, *named})

    def may_have_role(self, candidates: Iterable[str]) -> list[str]:
        return self._patterns.may_match(path for path in candidates if path.lower().endswith(self.endings))

    def row_for(self, path: str, lowered: str) -> RoleRow | None:
        if not lowered.endswith(self.endings) or path in self.links:
            return None
        matching = (self.rows[index] for index in self._patterns.matching(path, lowered))
        row = next((row for row in matching if _applies(row, path, lowered)), None)
        if row is None or self._skipped.matching(path, lowered):
            return None
        if is_skipped_everywhere(lowered) and not row.is_custom:
            return None
        if is_archived(lowered) and row.entry["role"] in ("instructions", "current"):
            return row._replace(entry={"role": "record", "traits": _of_any_role(row.entry["traits"])})
        return row


def is_skipped_everywhere(lowered: str) -> bool:
    return bool(_NOT_THE_TEAMS_OWN.search(lowered))


def is_archived(lowered: str) -> bool:
    folder, _, name = lowered.rpartition("/")
    return bool(_OLD_FOLDER.search(folder) or _OLD_FILE.search(name))


def _rows_of(convention: Convention) -> Iterator[RoleRow]:
    for entry in convention["files"]:
        pattern = ConventionPattern(entry["path"], match_case=entry.get("match-case", False))
        traits = convention.get("traits", {}) | entry.get("traits", {})
        yield RoleRow(pattern, entry | {"traits": traits}, convention["name"], convention.get("is-custom", False))


def _applies(row: RoleRow, path: str, lowered: str) -> bool:
    # Detection has listed the folders in which the file has its neighbour.
    if "beside" in row.entry and path.rpartition("/")[0] not in row.entry.get("in-folders", ()):
        return False
    return lowered.endswith((*paths.MARKDOWN_SUFFIXES, *row.pattern.endings))


def _of_any_role(traits: dict[str, Any]) -> dict[str, Any]:
    """How a file is written still holds in an archive. What was expected of it does not."""
    return {name: value for name, value in traits.items() if name in ("loose-keys", "loose-front-matter")}
