"""Finds the checkouts of a repository, and the one channel that they share."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from rally_lint.channel.store import FolderStore, Store
from rally_lint.errors import RallyError
from rally_lint.text.wording import printable

LOCAL_CHANNEL = ".build-loop/channel"
_ROOT_VARIABLES = ("AGENT_RALLY_APPS_ROOT", "BUILD_LOOP_APPS_ROOT")
_HOME_ROOTS = (".agent-rally-point/apps", ".build-loop/apps")


class ChannelLocation(NamedTuple):
    workdir: Path
    # This checkout, the main one, and all of them. Outside git they are one folder.
    root: Path
    main: Path
    checkouts: tuple[Path, ...]
    is_git: bool
    slug: str
    channel: Path
    why: str
    # Other channels that exist for this repository, and that we do not read.
    rivals: tuple[Path, ...]

    @property
    def store(self) -> Store:
        is_inside = any(
            self.channel.is_relative_to(checkout) and self.channel != checkout for checkout in self.checkouts
        )
        is_ours = self.channel == self.main / LOCAL_CHANNEL or (is_inside and not self.channel.exists())
        return FolderStore(str(self.channel), ignores_itself=is_ours)

    @property
    def notes(self) -> list[str]:
        has_native = (self.main / ".rally").is_dir()
        return [".rally/ exists and is not read, so agents that use it are not seen"] if has_native else []


def locate(workdir: Path, channel: str | None = None) -> ChannelLocation:
    if not workdir.is_dir():
        raise RallyError(f"{printable(str(workdir))} is not a folder. Check `--workdir`.")
    workdir = workdir.resolve()
    above = (workdir, *workdir.parents)
    root = next((folder for folder in above if (folder / ".git").exists()), None)
    main, checkouts, named = _checkouts(root) if root else (_plain_root(above), (), "")
    slug = re.sub(r"-+", "-", re.sub(r"[^a-z0-9._-]", "-", named.lower())).strip("-")[:64]
    slug = slug if slug and not slug.startswith(".") else "_unscoped"
    chosen, why, rivals = _channel(main, slug, channel, is_git=root is not None)
    return ChannelLocation(
        workdir, root or main, main, checkouts or (main,), root is not None, slug, chosen, why, rivals
    )


def _plain_root(above: tuple[Path, ...]) -> Path:
    marked = (folder for folder in above if (folder / ".ai").is_dir() or (folder / ".build-loop").is_dir())
    return next((folder for folder in marked if str(folder) != os.path.expanduser("~")), above[0])


def _pointer(file: Path) -> Path | None:
    try:
        return (file.parent / os.fsdecode(file.read_bytes()).removeprefix("gitdir:").strip()).resolve()
    except OSError:
        return None


def _checkouts(root: Path) -> tuple[Path, tuple[Path, ...], str]:
    """From git's own pointer files, which is quicker than asking it and works when it hangs."""
    own = _pointer(root / ".git") or root / ".git"
    common = _pointer(own / "commondir") or own
    linked = (_pointer(file) for file in sorted(common.glob("worktrees/*/gitdir")))
    others = [link.parent for link in linked if link and link.exists()]
    if common.name == ".git" or own == common:
        main = root if own == common else common.parent
    else:
        # A submodule's configuration names its checkout. A bare repository has none, so its own folder serves.
        found = re.search(r"^\s*worktree = (.+)$", os.fsdecode((common / "config").read_bytes()), re.MULTILINE)
        main = (common / found[1].strip()).resolve() if found else common
    return main, tuple(dict.fromkeys([root, main, *others])), common.parent.name


def _channel(main: Path, slug: str, named: str | None, *, is_git: bool) -> tuple[Path, str, tuple[Path, ...]]:
    if given := named or os.environ.get("RALLY_CHANNEL"):
        return Path(given).expanduser().resolve(), "--channel" if named else "RALLY_CHANNEL", ()
    local = main / LOCAL_CHANNEL
    # Outside git every folder would share build-loop's one unscoped channel.
    homes = [(Path(os.path.expanduser("~")) / root / slug).resolve() for root in _HOME_ROOTS if is_git]
    existing = [folder for folder in (local, *homes) if folder.is_dir()]
    variable = next(filter(os.environ.get, _ROOT_VARIABLES), None)
    if variable:
        chosen, why = (Path(os.environ[variable]).expanduser() / slug).resolve(), variable
    elif existing:
        chosen = existing[0]
        why = "it exists in the main checkout" if chosen == local else "build-loop already uses it"
    else:
        chosen, why = local, "no channel exists yet, and the first write makes it here"
    return chosen, why, tuple(folder for folder in existing if folder.resolve() != chosen.resolve())
