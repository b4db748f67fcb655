"""Finds the folders that hold a copy of another project, whose agent files are not the team's to mend."""

from collections.abc import Iterable
from itertools import accumulate

from rally_lint.lint.lookup.repository import Repository
from rally_lint.project.past import Past

_FILES_OF_A_PROJECT = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml", "LICENSE", ".gitignore")
_FEWEST_FILES = 20
# With fewer, the team may just not have got to that folder yet.
_FEWEST_COMMITS_ELSEWHERE = 10


def copies_around(paths: Iterable[str], repository: Repository, past: Past) -> list[str]:
    """Each with its slash. A copy came whole in one commit, and the work has since gone on without it."""
    folders = {folder for path in paths for folder in accumulate(f"{part}/" for part in path.split("/")[:-1])}
    copies: list[str] = []
    for folder in sorted(folders):
        if not folder.startswith(tuple(copies)) and _is_a_copy(folder, repository, past):
            copies.append(folder)
    return copies


def _is_a_copy(folder: str, repository: Repository, past: Past) -> bool:
    is_a_project = any(past.versions(folder + name) for name in _FILES_OF_A_PROJECT)
    if not (is_a_project and past.versions(f"{folder}README.md")):
        return False
    files = repository.ever.files_under(folder.removesuffix("/"))
    positions = {version.position for file in files for version in past.versions(file)}
    if len(files) < _FEWEST_FILES or len(positions) != 1:
        return False
    position = positions.pop()
    if _was_moved_here(f"{folder}README.md", position, repository, past):
        return False
    if any(path.startswith(folder) for path in repository.history.changed):
        return False
    later = past.commits_from(position + 1)
    return sum(commit.changes_code for commit in later) >= _FEWEST_COMMITS_ELSEWHERE


def _was_moved_here(readme: str, position: int, repository: Repository, past: Past) -> bool:
    others = (past.versions(path) for path in repository.ever.files_named["README.md"] if path != readme)
    return any(one.position == position and one.new_blob is None for versions in others for one in versions)
