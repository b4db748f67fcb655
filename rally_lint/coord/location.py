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
_ROOT_VARIABLES = ("AGENT_RALLY_APPS_ROOT", "BUILD_LOOP_APPS_ROOT")


def locate(checkouts: Checkouts, address: str | None = None) -> ChannelLocation:
    notes: tuple[str, ...] = ()
    if (checkouts.main / NATIVE_CHANNEL).is_dir():
        notes = (f"{NATIVE_CHANNEL}/ exists and is not read, so agents that use it are not seen",)

    given = address or os.environ.get("RALLY_CHANNEL")
    if given:
        why = "--channel" if address else "RALLY_CHANNEL"
        return ChannelLocation(str(Path(given).expanduser().resolve()), why, checkouts.slug, (), notes)

    existing = [folder for folder in _usual_folders(checkouts) if folder.is_dir()]
    chosen, why = _choose(checkouts, existing)
    others = tuple(str(folder) for folder in existing if folder.resolve() != chosen.resolve())
    return ChannelLocation(str(chosen), why, checkouts.slug, others, notes)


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
