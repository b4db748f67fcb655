"""Every commit that HEAD reaches, and every version of every path. It is read once, and then only added to."""

import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from rally_lint.disk.cache_file import PAST, CacheFile
from rally_lint.disk.git import Git
from rally_lint.disk.git_log import commits_of
from rally_lint.disk.git_process import GitError

T = TypeVar("T")
# A scheduled job may commit data every day, while the work stands still.
_NO_CODE = (
    *(".md", ".markdown", ".mdc", ".txt", ".lock", "-lock.yaml"),
    *(".json", ".jsonl", ".csv", ".tsv", ".parquet", ".log", ".png", ".jpg", ".svg", ".pdf"),
)


class PastCommit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    time: int
    # Whether it changes anything but documents, data, lock files and what is hidden at the root.
    changes_code: bool


class PastVersion(NamedTuple):
    """What one commit did to a path. A blob is None where there is no file."""

    # The commit's place in the history.
    position: int
    commit: PastCommit
    old_blob: str | None
    new_blob: str | None


class Past:
    """Parents come before their children, so after a rebase the start of the stored history still holds."""

    def __init__(self, git: Git, head: str, file: CacheFile | None) -> None:
        self.git = git
        self.head = head
        self._file = file
        stored = file.load(PAST) if file else None
        stored = stored or {"commits": [], "versions": {}, "notes": {}}
        self._commits: list[tuple[str, tuple[str, ...], int, bool]] = stored["commits"]
        # For each path, one packed record for each commit that changed it.
        self._versions: dict[str, bytes | bytearray] = stored["versions"]
        self._notes: dict[str, Any] = stored["notes"]
        id_bytes = len(head) // 2
        self._record = struct.Struct(f"<I{id_bytes}s{id_bytes}s")
        self._is_changed = False

    def __len__(self) -> int:
        return len(self._commits)

    @property
    def paths(self) -> Iterable[str]:
        return self._versions.keys()

    def commit(self, position: int) -> PastCommit:
        return PastCommit(*self._commits[position])

    def commits_from(self, position: int) -> Iterator[PastCommit]:
        return map(PastCommit._make, self._commits[position:])

    def first_commits(self) -> list[PastCommit]:
        """Those with no parent."""
        return [PastCommit(*commit) for commit in self._commits if not commit[1]]

    def versions(self, path: str) -> list[PastVersion]:
        """Oldest first."""
        records = self._record.iter_unpack(self._versions.get(path, b""))
        return [PastVersion(at, self.commit(at), _blob(old), _blob(new)) for at, old, new in records]

    def first_commit_of(self, path: str) -> PastCommit:
        """It unpacks no other version, of which a log may have thousands."""
        position, _, _ = self._record.unpack_from(self._versions[path])
        return self.commit(position)

    def note(self, name: str) -> Any:
        """Plain data that was worked out from commits. Its name or content must say from which."""
        return self._notes.get(name)

    def keep_note(self, name: str, value: T) -> T:
        self._notes[name] = value
        self._is_changed = True
        return value

    def catch_up(self, progress: Callable[[int, int], None], most_commits: int | None = None) -> bool:
        """Reads what is not stored yet. False, with nothing read, if that is more than `most_commits`."""
        if self._commits and self._commits[-1][0] == self.head:
            return True
        stored = len(self)
        self._drop_what_head_left_behind()
        # The last commit of a history that has caught up reaches all the others.
        tips = [commit[0] for commit in self._commits[-1:]] if len(self) == stored else self._tips()
        revisions = [self.head, *(f"^{tip}" for tip in tips)]
        limit = [] if most_commits is None else [f"--max-count={most_commits + 1}"]
        new = int(self.git.settled_output("rev-list", "--count", *limit, *revisions, "--"))
        if most_commits is not None and new > most_commits:
            return False
        for done, commit in enumerate(commits_of(self.git, revisions)):
            progress(done, new)
            for path, old_blob, new_blob in commit.changes:
                self._add_version(path, self._record.pack(len(self), bytes.fromhex(old_blob), bytes.fromhex(new_blob)))
            changes_code = any(_is_code(path) for path, _, _ in commit.changes)
            self._commits.append((commit.id, commit.parents, commit.time, changes_code))
        self._is_changed = True
        return True

    def _tips(self) -> list[str]:
        parents = {parent for commit in self._commits for parent in commit[1]}
        return [commit[0] for commit in self._commits if commit[0] not in parents]

    def _add_version(self, path: str, record: bytes) -> None:
        records = self._versions.get(path, b"")
        if not isinstance(records, bytearray):
            records = self._versions[path] = bytearray(records)
        records += record

    def _drop_what_head_left_behind(self) -> None:
        if not self._commits:
            return
        try:
            left = self.git.settled_output("rev-list", self._commits[-1][0], f"^{self.head}", "--").decode().split()
        except GitError:
            # Git has since thrown the old commits away.
            left = [self._commits[0][0]]
        if not left:
            return
        unreached = set(left)
        kept = next((at for at, commit in enumerate(self._commits) if commit[0] in unreached), 0)
        del self._commits[kept:]
        for path, records in list(self._versions.items()):
            count = sum(at < kept for at, _, _ in self._record.iter_unpack(records))
            self._versions[path] = records[: count * self._record.size]
            if not count:
                del self._versions[path]

    def save(self) -> None:
        """Only a history that has caught up is stored, so that its last commit reaches all the others."""
        if self._file and self._is_changed:
            with suppress(OSError):
                self._file.prepare()
                self._file.save(PAST, {"commits": self._commits, "versions": self._versions, "notes": self._notes})
        self._is_changed = False


def _blob(packed: bytes) -> str | None:
    return packed.hex() if any(packed) else None


def _is_code(path: str) -> bool:
    return not (path.startswith(".") or path.lower().endswith(_NO_CODE))
