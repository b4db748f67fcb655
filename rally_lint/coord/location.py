"""Chooses the one channel that the checkouts of a repository share."""

import os
from pathlib import Path

from rally_lint.channel.types import ChannelLocation
from rally_lint.conventions import loader
from rally_lint.coord.checkouts import Checkouts

LOCAL_CHANNEL = loader.channel_folder()
# build-loop keeps channels under the home folder, in a folder of the same name as the one that it has in a project.
_HOME_ROOTS = (".agent-rally-point/apps", f"{Path(LOCAL_CHANNEL).parent}/apps")
# What its Rust binary uses.
NATIVE_CHANNEL = ".rally"
_NATIVE_LEDGERS = ("log/*", "*.jsonl")
_ROOT_VARIABLES = ("AGENT_RALLY_APPS_ROOT", "BUILD_LOOP_APPS_ROOT")


def locate(checkouts: Checkouts, address: str | None = None) -> ChannelLocation:
    existing = [folder for folder in _usual_folders(checkouts) if os.path.lexists(folder)]
    given = address or os.environ.get("RALLY_CHANNEL")
    if given:
        chosen, why = Path(given).expanduser().resolve(), "--channel" if address else "RALLY_CHANNEL"
    else:
        chosen, why = _choose(checkouts, existing)
    others = [str(folder) for folder in existing if os.path.realpath(folder) != os.path.realpath(chosen)]

    notes: tuple[str, ...] = ()
    native = checkouts.main / NATIVE_CHANNEL
    if native.is_dir() and native != chosen:
        notes = (f"{NATIVE_CHANNEL}/ exists and is not read, so agents that use it are not seen",)
        if any(any(native.glob(pattern)) for pattern in _NATIVE_LEDGERS):
            others.append(str(native))
    return ChannelLocation(str(chosen), why, checkouts.slug, tuple(others), notes, is_named=bool(given))


def is_build_loops(checkouts: Checkouts, location: ChannelLocation) -> bool:
    """Whether the channel is where build-loop looks for one: under a root, by the repository's name."""
    folder = Path(location.address)
    return folder.name == checkouts.slug and folder.is_absolute()


def spare_folder(checkouts: Checkouts, folder: Path) -> str | None:
    """Where a channel keeps what must outlast `git clean`. One outside the checkouts has no need."""
    if checkouts.git_folder is None or checkouts.holding(folder) is None:
        return None
    return str(checkouts.git_folder / "rally-lint")


def should_ignore_itself(checkouts: Checkouts, folder: Path) -> bool:
    """Whether a channel's folder is one that we make inside a checkout, where git would list its files."""
    if folder == checkouts.main / LOCAL_CHANNEL:
        return True
    return checkouts.holding(folder) is not None and not folder.exists()


def _usual_folders(checkouts: Checkouts) -> list[Path]:
    folders = [checkouts.main / LOCAL_CHANNEL]
    # Outside git every folder would share build-loop's one unscoped channel.
    if checkouts.is_git:
        home = Path(os.path.expanduser("~"))
        folders += [(home / root / checkouts.slug).resolve() for root in _HOME_ROOTS]
    return folders


def _choose(checkouts: Checkouts, existing: list[Path]) -> tuple[Path, str]:
    for variable in _ROOT_VARIABLES:
        if os.environ.get(variable):
            return (Path(os.environ[variable]).expanduser() / checkouts.slug).resolve(), variable
    local = checkouts.main / LOCAL_CHANNEL
    if not existing:
        return local, "no channel exists yet, and the first write makes it here"
    if existing[0] == local:
        return local, "it exists in the main checkout"
    return existing[0], "build-loop already uses it"
