"""Hands the versions of a project's protected files to the code that compares them."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cache, partial

from rally_lint.conventions.protection import Guard
from rally_lint.errors import UnreadableError
from rally_lint.history.branch import Version
from rally_lint.history.change import MEMORIES, Change
from rally_lint.project.history import History
from rally_lint.project.project import Project
from rally_lint.project.protected_files import ProtectedFiles
from rally_lint.text.encoding import decode
from rally_lint.text.paths import is_markdown
from rally_lint.text.source import Source
from rally_lint.text.wording import printable


def change_since_base(protected: ProtectedFiles, today: date) -> Change:
    history, before = protected.history, {}
    for path, blob in history.base_tree.read_many(protected.guards).items():
        try:
            before[path] = Source(path, decode(blob))
        except UnreadableError as error:
            note_unreadable_version(history, path, error)
    catalog = protected.project.settings.catalog
    archives = [path for path in protected.present if protected.guards.get(path) is Guard.ARCHIVE]
    memories = [path for path, guard in protected.guards.items() if guard in MEMORIES]
    return Change(
        protected.guards,
        before,
        protected.present,
        catalog,
        today,
        between=partial(_versions, history),
        other_texts=cache(partial(possible_archives, protected.project)),
        memories_at=cache(lambda commit: "\n".join(history.texts_at(commit, memories).values())),
        ignored=frozenset(filter(protected.is_ignored, archives)),
    )


def possible_archives(project: Project) -> dict[str, str]:
    """The Markdown files to which a log's entries may have moved: those changed since the base, and archives."""
    changed = project.history.changed if project.history else {}
    texts = {}
    for path in project.listing.paths - project.listing.ignored:
        if is_markdown(path) and (path in changed or "archive" in path.lower()):
            with suppress(FileNotFoundError, UnreadableError):
                texts[path] = project.tree.source(path).text
    return texts


def note_unreadable_version(history: History, path: str, error: UnreadableError) -> None:
    history.has_unreadable_version = True
    history.not_checked.append(f"the history of {printable(path)} (in one version, {error.reason})")


def _versions(history: History, path: str) -> Iterator[Version]:
    commits = history.commits
    changing = [commit for commit in commits.all if path in commit.changes and commit.is_own_change(path)]
    if not changing:
        return
    own = {commit.id for commit in history.own_commits.all}
    changing = [commit for commit in changing if commit.id not in history.left_to_other_branches]
    for commit, texts in commits.with_texts(changing, [path]):
        new, olds = commit.changes[path]
        yield Version(commit.id, texts[new], tuple(texts[old] for old in olds), is_replaced=commit.id not in own)
