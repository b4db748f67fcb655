"""Lets the hook see that no peer can own a path, without loading the code that reads coord files.

The globs of all unfinished pieces are saved, and used while the program, the configuration and the coord files stay as
they were. This only ever rules a path out: `ops.owners` says who owns one.
"""

import json
import os
import posixpath
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from rally_lint.channel.types import Session
from rally_lint.conventions import loader
from rally_lint.coord.checkouts import Checkouts, checkouts_of
from rally_lint.ops.hook_notes import Notes, file_stat, name_for
from rally_lint.ops.saved_layout import sources_state
from rally_lint.own_files import CONFIG_FILE, PYPROJECT

__all__ = ["checkouts_of", "may_be_owned", "recall", "remember", "runs_state"]


def may_be_owned(checkouts: Checkouts, peers: Sequence[Session], pieces: Sequence[str], paths: Sequence[str]) -> bool:
    globs = checkouts.meanings([*pieces, *(glob for peer in peers for glob in peer.paths)])
    for peer in peers:
        if os.path.isabs(peer.folder) and Path(peer.folder) not in checkouts.all:
            globs += checkouts.meanings(peer.paths, Path(peer.folder))
    # Letter case may not count here, and `ops.owners` will know.
    starts = tuple(_plain_start(glob).lower() for glob in globs)
    return any(path.lower().startswith(starts) for path in checkouts.meanings(paths))


def _plain_start(glob: str) -> str:
    """Every path that matches begins with this. It may be empty."""
    if glob.startswith(("./", "/", ".\\")) or glob == "." or "//" in glob:
        return ""
    start = re.split(r"[^\w./-]", glob, maxsplit=1, flags=re.ASCII)[0]
    # The last letter may be stored joined to an accent that follows it.
    return start[:-1]


def runs_state(checkouts: Checkouts) -> object:
    """It changes whenever the pieces in the usual folder could."""
    state = [sources_state(None, ())]
    for checkout in checkouts.all:
        files = [checkout / CONFIG_FILE, checkout / PYPROJECT]
        for pattern in loader.usual_paths("coord"):
            folder = checkout / posixpath.dirname(pattern)
            if folder.is_dir():
                files += [folder / name for name in sorted(os.listdir(folder))]
        state += [(str(file), file_stat(str(file))) for file in files]
    return state


def recall(notes: Notes, checkouts: Checkouts, state: object) -> list[str] | None:
    """None if none are saved, or they may be out of date."""
    checksum, _, text = (notes.read(_name(checkouts)) or "").partition("\n")
    if checksum != _checksum(text, state):
        return None
    return list(json.loads(text))


def remember(notes: Notes, checkouts: Checkouts, state: object, pieces: Sequence[str]) -> None:
    """`state` is from before the pieces were read, so that a change meanwhile is noticed."""
    text = json.dumps(pieces)
    notes.write(_name(checkouts), f"{_checksum(text, state)}\n{text}")


def _name(checkouts: Checkouts) -> str:
    return name_for("piece-globs", str(checkouts.root))


def _checksum(text: str, state: object) -> str:
    return str(zlib.crc32(ascii((text, state)).encode()))
