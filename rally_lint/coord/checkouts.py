"""The checkouts of one repository, its settings in git, and paths as they all share them."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rally_lint.coord.git_settings import Setting

_MAX_PATTERN = 1000


class Checkouts(NamedTuple):
    """This checkout, the main one, and all of them, this one first. Outside git they are one folder."""

    root: Path
    main: Path
    all: tuple[Path, ...]
    is_git: bool
    # The repository's name, as build-loop spells it.
    slug: str
    # The folder that git keeps for them all.
    git_folder: Path | None = None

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

    def meanings(self, patterns: Iterable[str], start: Path | None = None) -> list[str]:
        """All that each path or glob may mean, from the root. Ownership is compared in these forms alone."""
        forms = []
        for pattern in patterns:
            texts = [pattern]
            if " " in pattern and not os.path.lexists(os.path.join(start or self.root, pattern)):
                # It may be a list that a shell has joined.
                texts += [part for part in pattern.split() if re.search(r"[./*]", part.strip("."))]
            for path in self.from_root(texts, start):
                forms += [path, *self._on_disk(path)]
        return list(dict.fromkeys(forms))

    def _on_disk(self, path: str) -> list[str]:
        """Where its links lead, and the folder that it names although it has a dot."""
        if "\0" in path:
            return []
        real = self._from_root(os.path.realpath(os.path.join(self.root, path)), self.root)
        forms = [path]
        if not os.path.isabs(real) and real != path.rstrip("/"):
            forms.append(real)
        folders = [form for form in forms if "." in form.rpartition("/")[2] and os.path.isdir(self.root / form)]
        return forms[1:] + [f"{folder}/" for folder in folders]

    def ignores_case(self) -> bool:
        """Git finds out when it makes a repository, and writes it down. Outside git, the folder is tried."""
        if self.git_folder is None:
            other = str(self.root).swapcase()
            return other != str(self.root) and os.path.exists(other) and os.path.samefile(other, self.root)
        values = []
        for file in git_config_files(self.root):
            with suppress(OSError), open(file, "rb") as stream:
                values += re.findall(rb"(?im)^\s*ignorecase\b[ \t=\"]*(\w*)", stream.read())
        return bool(values) and values[-1].lower() in (b"", b"true", b"yes", b"on", b"1")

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
    own, common = git_folders(root)
    main = root if own == common else _main_checkout(common)
    links = [_pointed_at(file) for file in _worktree_links(common)]
    worktrees = [link.parent for link in links if link and link.name == ".git" and link.exists()]
    checkouts = tuple(dict.fromkeys([root, main, *worktrees]))
    return Checkouts(root, main, checkouts, is_git=True, slug=_slug(common.parent.name), git_folder=common)


def missing_worktrees(checkouts: Checkouts) -> list[str]:
    """Those that git still lists, each by its folder or else by git's name for it."""
    if checkouts.git_folder is None:
        return []
    missing = []
    for file in _worktree_links(checkouts.git_folder):
        link = _pointed_at(file)
        is_callers = file.parent == git_folders(checkouts.root)[0]
        if is_callers or not file.parent.is_dir():
            continue
        if link is None or link.name != ".git":
            missing.append(file.parent.name)
        elif not link.exists():
            missing.append(str(link.parent))
    return missing


def git_folders(root: Path) -> tuple[Path, Path]:
    """A checkout's own, and the one that it shares with the other worktrees."""
    own = _pointed_at(root / ".git") or root / ".git"
    return own, _pointed_at(own / "commondir") or own


def git_setting(root: Path, key: str) -> "Setting | None":
    """`git config rally.KEY`. Most repositories set none, and for those this loads no code and starts no process."""
    files = git_config_files(root)
    if not _may_set(files, key):
        return None
    from rally_lint.coord.git_settings import settings_named

    found = settings_named(root, files, rf"rally\.{key}")
    return found[-1] if found and found[-1].value else None


def git_config_files(root: Path) -> list[str]:
    """In the order in which git reads them. They need not exist."""
    files = []
    if not os.environ.get("GIT_CONFIG_NOSYSTEM"):
        files.append(os.environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig"))
    if "GIT_CONFIG_GLOBAL" in os.environ:
        files.append(os.environ["GIT_CONFIG_GLOBAL"])
    else:
        user_folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        files += [f"{user_folder}/git/config", os.path.expanduser("~/.gitconfig")]
    own, common = git_folders(root)
    return [*files, f"{common}/config", f"{own}/config.worktree"]


def _may_set(files: list[str], key: str) -> bool:
    if "GIT_CONFIG_COUNT" in os.environ or "GIT_CONFIG_PARAMETERS" in os.environ:
        return True
    for file in files:
        try:
            with open(file, "rb") as stream:
                content = stream.read().lower()
        except OSError:
            continue
        if b"[include" in content or (b"[rally" in content and key.encode() in content):
            return True
    return False


def _worktree_links(common: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(common / "worktrees"))
    except OSError:
        return []
    return [common / "worktrees" / name / "gitdir" for name in names]


def _pointed_at(file: Path) -> Path | None:
    try:
        return Path(os.path.realpath(file.parent / os.fsdecode(file.read_bytes()).removeprefix("gitdir:").strip()))
    except (OSError, ValueError):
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
