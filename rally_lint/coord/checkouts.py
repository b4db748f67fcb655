"""The checkouts of one repository, and paths as they all share them."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

_MAX_PATTERN = 1000


class Checkouts(NamedTuple):
    """This checkout, the main one, and all of them, this one first. Outside git they are one folder."""

    root: Path
    main: Path
    all: tuple[Path, ...]
    is_git: bool
    # The repository's name, as build-loop spells it.
    slug: str

    def holding(self, path: Path) -> Path | None:
        """The innermost, since a worktree may lie inside the main checkout."""
        holders = [checkout for checkout in self.all if path.is_relative_to(checkout)]
        return max(holders, key=lambda checkout: len(checkout.parts), default=None)

    def split(self, file: Path) -> tuple[Path, str]:
        """The checkout that holds a file, and its path there. A file outside them all goes by its own folder."""
        checkout = self.holding(file)
        if checkout is None:
            return file.parent.resolve(), file.name
        return checkout, file.relative_to(checkout).as_posix()

    def from_root(self, patterns: Iterable[str], start: Path | None = None) -> list[str]:
        """Paths and globs as seen from a checkout's root. Relative ones begin at `start`, or at the root."""
        return [self._from_root(pattern[:_MAX_PATTERN], start or self.root) for pattern in patterns]

    def _from_root(self, pattern: str, start: Path) -> str:
        full = Path(os.path.normpath(os.path.join(start, pattern)))
        if os.path.isabs(pattern) and "\0" not in pattern:
            full = Path(os.path.realpath(full.parent), full.name)
        checkout = self.holding(full)
        if checkout is None:
            return pattern
        relative = full.relative_to(checkout).as_posix()
        return f"{relative}/" if pattern.endswith("/") else relative


def checkouts_of(root: Path) -> Checkouts:
    """From git's own pointer files, which is quicker than asking it and works when it hangs."""
    if not (root / ".git").exists():
        return Checkouts(root, root, (root,), is_git=False, slug=_slug(""))
    own = _pointed_at(root / ".git") or root / ".git"
    common = _pointed_at(own / "commondir") or own
    main = root if own == common else _main_checkout(common)
    links = [_pointed_at(file) for file in _worktree_links(common)]
    worktrees = [link.parent for link in links if link and link.exists()]
    checkouts = tuple(dict.fromkeys([root, main, *worktrees]))
    return Checkouts(root, main, checkouts, is_git=True, slug=_slug(common.parent.name))


def _worktree_links(common: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(common / "worktrees"))
    except OSError:
        return []
    return [common / "worktrees" / name / "gitdir" for name in names]


def _pointed_at(file: Path) -> Path | None:
    try:
        return (file.parent / os.fsdecode(file.read_bytes()).removeprefix("gitdir:").strip()).resolve()
    except OSError:
        return None


def _main_checkout(common: Path) -> Path:
    if common.name == ".git":
        return common.parent
    # A submodule's configuration names its checkout. A bare repository has none, so its own folder serves.
    named = re.search(r"^\s*worktree = (.+)$", os.fsdecode((common / "config").read_bytes()), re.MULTILINE)
    return (common / named[1].strip()).resolve() if named else common


def _slug(name: str) -> str:
    slug = re.sub(r"[^a-z0-9._]+", "-", name.lower()).strip("-")[:64]
    if not slug or slug.startswith("."):
        return "_unscoped"
    return slug
