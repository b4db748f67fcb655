"""What `install` and `doctor` know of a host: the `setup` part of its data file. The hook never needs it."""

from dataclasses import dataclass, field
from typing import Any

from rally_lint.hosts.catalog import Host


@dataclass(frozen=True, kw_only=True)
class ServerPlace:
    """Where the host looks for MCP servers."""

    file: str
    table: str
    # The program and its arguments are one list, and not `command` and `args`.
    is_one_list: bool = False
    # Further keys of the entry.
    more: dict[str, Any] = field(default_factory=dict)
    # Keys that the host would add to the file by itself.
    beside: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Fallback:
    """Instructions that the host reads only where its usual file is missing."""

    file: str
    # The line that leads there from the usual file.
    line: str
    # Files that hide it already.
    unless: list[str] = field(default_factory=list)
    # A list of further instruction files, in the server's settings file, for a host that follows no import.
    listed_in: str = ""


@dataclass(frozen=True, kw_only=True)
class OffSwitch:
    """A setting that stops all hooks. The first of the files that has the key decides."""

    key: str
    value: bool
    files: list[str]


@dataclass(frozen=True, kw_only=True)
class Setup:
    # Paths that show that a project uses the host, besides the host's folder.
    signs: list[str] = field(default_factory=list)
    # Paths that show it too, but leave open which other hosts are in use.
    weak_signs: list[str] = field(default_factory=list)
    # It is served where a project shows no sign of any host.
    is_usual: bool = False

    # Some host that reads the settings file denies a call when the hook's command fails.
    must_succeed: bool = False
    starts_hooks_in_root: bool = False
    # On Windows.
    uses_powershell: bool = False
    reads_settings_only_in_root: bool = False
    # Settings that are not committed, and that the host reads from a subfolder too.
    personal_settings: str = ""
    # The user trusts each handler by itself, so one that fires says nothing of the others.
    trusts_each_hook: bool = False
    # For a host that takes a plugin in place of settings: its template in this folder.
    script: str = ""

    server: ServerPlace
    fallback: Fallback | None = None
    off_switch: OffSwitch | None = None

    # Advice for the user.
    after_install: str = ""
    first_run: str = ""


def setup_of(host: Host) -> Setup:
    parts = {"server": ServerPlace, "fallback": Fallback, "off_switch": OffSwitch}
    return Setup(**{key: parts[key](**value) if key in parts else value for key, value in host.setup.items()})
