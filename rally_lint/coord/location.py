"""Chooses the one channel that the checkouts of a repository share."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from rally_lint.channel.location import ChannelLocation
from rally_lint.conventions import loader
from rally_lint.coord.checkouts import Checkouts, git_setting
from rally_lint.own_files import CONFIG_FILE, PYPROJECT

LOCAL_CHANNEL = loader.channel_folder()
# build-loop keeps channels under the home folder, in a folder of the same name as the one that it has in a project.
_HOME_ROOTS = (".agent-rally-point/apps", f"{Path(LOCAL_CHANNEL).parent}/apps")
# What its Rust binary uses.
NATIVE_CHANNEL = ".rally"
_NATIVE_LEDGERS = ("log/*", "*.jsonl")
_ROOT_VARIABLES = ("AGENT_RALLY_APPS_ROOT", "BUILD_LOOP_APPS_ROOT")
# Any URL, and the usual slips in typing one. None may become a folder, whose name would show the password.
_LIKE_A_SERVER = r"(?i)://|^\W*(rediss?|unix|valkeys?):|^[^/\\]+:\d+(/\d*)?\s*$|^[^/\\]*:[^/\\]*@"


class Address(NamedTuple):
    # It may hold a password.
    text: str
    why: str
    # Whether git's configuration took it from a file of the checkout.
    is_from_checkout: bool = False


def given_address(checkouts: Checkouts, address: str | None = None) -> Address | None:
    if address:
        return Address(address, "--channel")
    if os.environ.get("RALLY_CHANNEL"):
        return Address(os.environ["RALLY_CHANNEL"], "RALLY_CHANNEL")
    setting = git_setting(checkouts.root, "channel")
    if setting is None:
        return None
    text = setting.value
    if not is_server(text):
        text = str(checkouts.main / os.path.expanduser(text))
    return Address(text, "git config rally.channel", _is_in_checkout(checkouts, setting.included_file))


def is_server(address: str) -> bool:
    return ":" in address and re.search(_LIKE_A_SERVER, address) is not None


def is_shared(checkouts: Checkouts, given: Address | None) -> bool:
    """Whether the channel is on a server, or should be. If not, it is the folder that `locate_folder` gives."""
    if given:
        return given.is_from_checkout or is_server(given.text)
    if not _may_say_shared(checkouts):
        return False
    from rally_lint.coord.team_settings import team_settings

    team = team_settings(checkouts)
    return team.is_shared or team.problem is not None


def _may_say_shared(checkouts: Checkouts) -> bool:
    """Reading TOML would take a quarter of the hook's time, so this looks for the words first."""
    for checkout in {checkouts.root, checkouts.main}:
        for file in (checkout / CONFIG_FILE, checkout / PYPROJECT):
            if not file.is_file() or not os.access(file, os.R_OK):
                continue
            # UTF-16 has a zero beside each letter.
            content = file.read_bytes().replace(b"\0", b"")
            if b"coord" in content and re.search(rb"shared\W{0,20}=", content):
                return True
    return False


def _is_in_checkout(checkouts: Checkouts, file: Path | None) -> bool:
    if file is None:
        return False
    file = file.resolve()
    return checkouts.holding(file) is not None and not file.is_relative_to(checkouts.git_folder or checkouts.root)


def locate_folder(checkouts: Checkouts, given: Address | None) -> ChannelLocation:
    existing = [folder for folder in _usual_folders(checkouts) if os.path.lexists(folder)]
    if given:
        chosen, why = Path(given.text).expanduser().resolve(), given.why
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
