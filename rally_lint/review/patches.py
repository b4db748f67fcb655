"""One file's change, and the patch digest in which a document records the changes that it speaks of.

A digest is one word: `patch:BASE:FILE,FILE...`, and `:REVIEW,REVIEW...` after that in a review that follows some.
Each FILE is `KEY.BEFORE.AFTER`, and `.HINTS` after that if lines were edited. docs/gate.md describes the parts.
"""

import hashlib
import os
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from rally_lint.disk.git import SUBMODULE_MODE, SYMLINK_MODE, Entry
from rally_lint.text import globs
from rally_lint.text.patterns import lazy

PREFIX = "patch:"
ID_LENGTH = 12
HINT_LENGTH = 4
_KEY_LENGTH = 10
_NO_FILE = "0"
_LETTERS = {"100755": "x", SYMLINK_MODE: "l", SUBMODULE_MODE: "s"}
_DIGEST = lazy(r"patch:([0-9a-f]{12}):([0-9a-z.,]+)(?::([0-9a-f,]+))?")
_FILE = lazy(r"([0-9a-f]{10})\.(0|[fxls][0-9a-f]{12})\.(0|[fxls][0-9a-f]{12})(?:\.((?:[0-9a-f]{4})+))?")


class Version(NamedTuple):
    # `f` for a plain file, `x` for an executable one, `l` for a link and `s` for a submodule.
    mode: str
    # The start of git's id of its content.
    id: str

    @property
    def is_file(self) -> bool:
        return self.mode in "fx"


class Patch(NamedTuple):
    """None stands for no file."""

    before: Version | None
    after: Version | None
    # A short hash of each hunk. They help to find `after` where git no longer has it, and prove nothing.
    hints: tuple[str, ...] = ()

    @property
    def ends(self) -> tuple[Version | None, Version | None]:
        return self.before, self.after

    @property
    def is_edit(self) -> bool:
        """As against adding or deleting a file, or changing a link or a submodule."""
        return all(version is not None and version.is_file for version in self.ends)


class PatchDigest(NamedTuple):
    # The start of the id of the commit that the changes were measured from.
    base: str
    # By `key_of` their paths.
    patches: Mapping[str, Patch]
    # The keys of the rejections that had been written before it, and of the approvals that it was built on.
    follows: tuple[str, ...] = ()

    def __str__(self) -> str:
        files = ",".join(_file_text(key, patch) for key, patch in self.patches.items())
        parts = [self.base[:ID_LENGTH], files]
        if self.follows:
            parts.append(",".join(self.follows))
        return PREFIX + ":".join(parts)


def version_of(entry: Entry | None) -> Version | None:
    if entry is None:
        return None
    return Version(_LETTERS.get(entry.mode, "f"), entry.object[:ID_LENGTH])


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """Stands for a path, or other text, whatever characters it has."""
    return hashlib.sha256(os.fsencode(globs.composed(name))).hexdigest()[:_KEY_LENGTH]


def patch_digest_in(text: str) -> PatchDigest | None:
    """None if the text has none, or a damaged one."""
    found = _DIGEST.search(text)
    if found is None:
        return None
    patches = {}
    for item in found[2].rstrip(".,").split(","):
        file = _FILE.fullmatch(item)
        if file is None:
            return None
        key, before, after, hints = file.groups("")
        split_hints = tuple(hints[at : at + HINT_LENGTH] for at in range(0, len(hints), HINT_LENGTH))
        patches[key] = Patch(_version(before), _version(after), split_hints)
    follows = found[3].split(",") if found[3] else []
    return PatchDigest(found[1], patches, tuple(follows))


def _version(text: str) -> Version | None:
    return None if text == _NO_FILE else Version(text[0], text[1:])


def _file_text(key: str, patch: Patch) -> str:
    parts = [key, *("".join(version) if version else _NO_FILE for version in patch.ends)]
    if patch.hints:
        parts.append("".join(patch.hints))
    return ".".join(parts)
