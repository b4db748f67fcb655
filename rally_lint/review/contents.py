"""The lines of a file's versions, wherever they can be had: from git, from the present files, or worked out."""

import hashlib
from collections.abc import Iterable
from functools import cached_property

from rally_lint.errors import UnreadableError
from rally_lint.project.history import History
from rally_lint.project.tree import Tree
from rally_lint.review.line_diff import Lines
from rally_lint.review.patches import ID_LENGTH, Version
from rally_lint.text import limits

_SHA1_DIGITS = 40


class Contents:
    def __init__(self, history: History, now: Tree) -> None:
        self._history = history
        self._now = now
        self._lines: dict[str, Lines | None] = {}

    def lines(self, version: Version) -> Lines | None:
        """None if it is not text, is past the size limit, or is not to be had."""
        self.fetch([version])
        return self._lines[version.id]

    def fetch(self, versions: Iterable[Version]) -> None:
        """Asks git for all of them at once."""
        wanted = [version.id for version in versions if version.id not in self._lines]
        for blob_id, blob in self._history.git.blobs(wanted).items():
            if blob is None:
                blob = self._uncommitted(blob_id)
            is_text = blob is not None and len(blob) <= limits.MAX_BYTES and b"\0" not in blob
            self._lines[blob_id] = blob.splitlines(keepends=True) if blob is not None and is_text else None

    def add(self, lines: Lines) -> str:
        """Keeps a version that was worked out, and gives its id."""
        blob_id = self._id_of(b"".join(lines))
        self._lines[blob_id] = lines
        return blob_id

    def _id_of(self, content: bytes) -> str:
        method = "sha1" if len(self._history.base.commit) == _SHA1_DIGITS else "sha256"
        blob = b"blob %d\0%b" % (len(content), content)
        return hashlib.new(method, blob, usedforsecurity=False).hexdigest()[:ID_LENGTH]

    @cached_property
    def _present_paths(self) -> dict[str, str]:
        entries = self._now.entries()
        return {entries[path].object[:ID_LENGTH]: path for path in self._history.changed if path in entries}

    def _uncommitted(self, blob_id: str) -> bytes | None:
        if blob_id not in self._present_paths:
            return None
        try:
            saved = self._now.read(self._present_paths[blob_id])
        except (FileNotFoundError, UnreadableError):
            return None
        # Git may convert line endings when it stores the file.
        forms = (saved, saved.replace(b"\r\n", b"\n"))
        return next((form for form in forms if self._id_of(form) == blob_id), None)
