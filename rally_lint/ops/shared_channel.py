"""Opens the channel that a team shares through a server. It is loaded only where one is asked for."""

from typing import TYPE_CHECKING

from rally_lint.channel.folder.channel import FolderChannel
from rally_lint.channel.interface import Channel
from rally_lint.channel.redis import address as server_address
from rally_lint.channel.redis.clone_notes import CloneNotes
from rally_lint.channel.types import ChannelLocation, ChannelUnavailable, DamagedError
from rally_lint.channel.unavailable import unavailable_channel
from rally_lint.coord.checkouts import Checkouts
from rally_lint.coord.location import Address, locate_folder
from rally_lint.coord.project_name import name_from_remote, plain_name
from rally_lint.coord.team_settings import team_settings
from rally_lint.disk.scratch import private_folder
from rally_lint.own_files import STATE_FOLDER
from rally_lint.text.keys import key_of
from rally_lint.text.wording import shorten

if TYPE_CHECKING:
    from rally_lint.channel.redis.channel import RedisChannel

# The clone's note of how far each folder had got when it was moved.
MOVED = "moved"
_NO_ADDRESS = (
    "The team shares a channel (`[coord] shared`), and this clone has no address for it. "
    "Set RALLY_CHANNEL, or run `git config rally.channel redis://HOST:PORT`."
)
_FROM_CHECKOUT = (
    "`rally.channel` comes from a file in the checkout, which must not choose where to connect. "
    "Set RALLY_CHANNEL, or run `git config rally.channel redis://HOST:PORT`."
)
_NO_LIBRARY = (
    "A channel on a server needs redis-py 8 or later. "
    'Install rally-lint again with its extra: `pip install ".[redis]"`.'
)
_NO_REMOTE = "the project has no remote, so the server knows it by its path; set `[coord] name`"


def open_shared(checkouts: Checkouts, given: Address | None, patience: float | None = None) -> Channel:
    """One that cannot be used is still given, and says why whenever it is asked anything."""
    try:
        channel = open_server(checkouts, given, patience)
    except ChannelUnavailable as error:
        return unavailable_channel(_unusable_location(checkouts, given), str(error))
    channel.location = channel.location._replace(others=_folders_in_use(checkouts, channel.script.notes))
    return channel


def _unusable_location(checkouts: Checkouts, given: Address | None) -> ChannelLocation:
    why = given.why if given else "`[coord] shared`"
    return ChannelLocation("(no usable address)", why, checkouts.slug, is_shared=True)


def open_server(checkouts: Checkouts, given: Address | None, patience: float | None = None) -> "RedisChannel":
    """It connects at the first question. Raises `ChannelUnavailable`."""
    team = team_settings(checkouts)
    if team.problem:
        raise ChannelUnavailable(team.problem)
    if given is None:
        raise ChannelUnavailable(_NO_ADDRESS)
    if given.is_from_checkout:
        raise ChannelUnavailable(_FROM_CHECKOUT)
    url = given.text.strip()
    shown = server_address.shown(url)
    try:
        # redis-py is an extra, and importing it takes five times as long as a whole hook call.
        from rally_lint.channel.redis.channel import RedisChannel
        from rally_lint.channel.redis.connection import Connection
        from rally_lint.channel.redis.script import Script
    except ImportError:
        raise ChannelUnavailable(_NO_LIBRARY) from None

    notes: tuple[str, ...] = ()
    project = team.name or name_from_remote(checkouts)
    if project is None:
        # This is also the name that a clone of this checkout gives it.
        project, notes = plain_name(str(checkouts.main), ""), (_NO_REMOTE,)
    why = f"{given.why}, for the project {shorten(project, 120)}"
    location = ChannelLocation(shown, why, checkouts.slug, notes=notes, is_named=True, is_shared=True)
    script = Script(Connection(url, shown, patience), project, _clone_notes(checkouts, shown, project))
    return RedisChannel(location, script, str(checkouts.main / STATE_FOLDER))


def _clone_notes(checkouts: Checkouts, address: str, project: str) -> CloneNotes:
    """Git's folder outlasts `git clean` and a restart. A sandbox may allow only the temporary one."""
    folders = []
    if checkouts.git_folder:
        folders.append(str(checkouts.git_folder / "rally-lint"))
    if temporary := private_folder():
        folders.append(temporary)
    return CloneNotes(folders, f"server-{key_of(str(checkouts.main), address, project)[:16]}")


def _folders_in_use(checkouts: Checkouts, notes: CloneNotes) -> tuple[str, ...]:
    """The project's folder counts as a second channel while it holds something that was not moved."""
    location = locate_folder(checkouts, None)
    folder = FolderChannel(location, str(checkouts.root))
    if not folder.exists():
        return ()
    try:
        summary, lease = folder.summary(), folder.lease()
        if summary.revision == notes.read(MOVED).get(location.address):
            return ()
        is_in_use = summary.open_escalations or summary.verdicts or (lease is not None and lease.is_valid)
        if is_in_use or any(not sent.read_by for sent in folder.messages()):
            return (location.address,)
    except (ChannelUnavailable, DamagedError):
        return (location.address,)
    return ()
