"""The name that keeps a project apart from the others on a server, when the configuration gives none."""

import os
import re
from urllib.parse import unquote

from rally_lint.coord.checkouts import Checkouts, git_config_files
from rally_lint.coord.git_settings import Setting, settings_named

_URL = r"(?P<scheme>[\w+.-]+)://(?:[^/]*@)?(?P<host>\[[^/]*\]|[^/:]*)(?::\d*)?(?P<path>/[^?#]*)?.*"
_SCP_FORM = r"(?P<scheme>)(?:[^/]*@)?(?P<host>\[[^/]*\]|[^/:\\]{2,}):(?P<path>.*)"


def name_from_remote(checkouts: Checkouts) -> str | None:
    """The default remote is `origin`, or else the first. None if there is no remote."""
    if not checkouts.is_git:
        return None
    pattern = r"remote\..*\.url|url\..*\.insteadof"
    settings = settings_named(checkouts.root, git_config_files(checkouts.root), pattern)
    remotes = [setting for setting in settings if setting.name.startswith("remote.")]
    if not remotes:
        return None
    default = next((remote for remote in remotes if remote.name == "remote.origin.url"), remotes[0])
    address = default.value
    parts = _parts(address)
    # A rewrite of a full host name leads to a mirror, which is one machine's choice. That of an alias is a spelling.
    if parts is None or "." not in parts["host"]:
        address = _rewritten(address, settings)
    return plain_name(address, str(checkouts.main))


def plain_name(address: str, start: str) -> str:
    """Without the scheme, user, password, port, letter case and `.git`. A relative path begins at `start`."""
    parts = _parts(address)
    if parts is None:
        return _without_git(os.path.realpath(os.path.join(start, os.path.expanduser(address))))
    path = unquote(parts["path"] or "")
    if parts["scheme"] == "file":
        return _without_git(os.path.realpath(path))
    # Large hosts serve SSH, or the web, under a second name.
    host = re.sub(r"^(ssh|altssh|www)\.(?=.*\.)", "", parts["host"].lower())
    return _without_git(f"{host}/{path.strip('/').lower()}")


def _parts(address: str) -> re.Match[str] | None:
    """None for a path."""
    return re.fullmatch(_URL if "://" in address else _SCP_FORM, address)


def _rewritten(address: str, settings: list[Setting]) -> str:
    """By git's `insteadOf`, of which the longest match wins."""
    rewrites = [one for one in settings if one.name.startswith("url.") and address.startswith(one.value)]
    if not rewrites:
        return address
    best = max(rewrites, key=lambda one: len(one.value))
    return best.name.removeprefix("url.").removesuffix(".insteadof") + address.removeprefix(best.value)


def _without_git(name: str) -> str:
    return name.removesuffix(".git").rstrip("/\\")
