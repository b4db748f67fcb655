"""The coord files of every worktree, and the verdicts that are open in them."""

import hashlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rally_lint.channel import data
from rally_lint.channel.data import Json
from rally_lint.conventions.layout import default_layout
from rally_lint.coord.location import ChannelLocation
from rally_lint.disk import files, scratch
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.hosts.names import agent_key, agent_keys
from rally_lint.text.encoding import decode
from rally_lint.text.paths import is_readme
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source
from rally_lint.text.wording import printable

if TYPE_CHECKING:
    from rally_lint.kinds.catalog import Catalog
    from rally_lint.model.run import Verdict

FOLDER = ".build-loop/coordination"


_SIGN = lazy(rb"(?im)^# .*coordination|verdict\W*:|^### .* (?:PASS|VARIANCE|BLOCKED)\b")


class NoSuchRunError(RallyError):
    pass


class RunState(NamedTuple):
    path: Path
    unresolved: list[Json]
    latest: list[Json]
    # A hash of each verdict, in order.
    log: list[str]
    # Each unfinished piece's id, owner and globs.
    pieces: list[tuple[str, str, list[str]]]
    problem: str | None


def coord_files(checkout: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(checkout / FOLDER))
    except (FileNotFoundError, NotADirectoryError):
        return []
    wanted = (name for name in names if default_layout().classify(name).is_checked and not is_readme(name))
    return [checkout / FOLDER / name for name in wanted]


def pieces_of(runs: Iterable[RunState], tool: str) -> list[str]:
    key = agent_key(tool.partition(":")[0])
    pieces = (piece for run in runs for piece in run.pieces)
    return [glob for _, owner, patterns in pieces if key in agent_keys(owner.partition(":")[0]) for glob in patterns]


def named_file(place: ChannelLocation, name: str) -> Path:
    """From the working folder, or from the root or the coordination folder of any checkout."""
    bases = (place.workdir, *(base for checkout in place.checkouts for base in (checkout, checkout / FOLDER)))
    found = next((path for base in bases if os.path.lexists(path := base / name) and not path.is_dir()), None)
    if found is None:
        raise NoSuchRunError(f"The coord file {printable(name)} does not exist. Check the path, or leave it out.")
    found = found.parent.resolve() / found.name
    if found.parent.name != "coordination" and not (found.is_file() and _SIGN.search(found.read_bytes())):
        raise RallyError(f"{printable(name)} is no coord file. Name one in {FOLDER}/.")
    return found


def home_of(place: ChannelLocation, path: Path) -> tuple[Path, str]:
    """The checkout that holds a file, and its path there."""
    holders = [checkout for checkout in place.checkouts if path.is_relative_to(checkout)]
    root = max(holders, key=lambda checkout: len(checkout.parts), default=path.parent.resolve())
    return root, path.relative_to(root).as_posix() if holders else path.name


class Runs:
    """`catalog` gives a team's own labels, if it has any for coord files."""

    def __init__(self, place: ChannelLocation, catalog: "Callable[[], Catalog] | None" = None) -> None:
        self.place = place
        self.catalog = catalog

    def live(self, name: str | None) -> list[RunState]:
        """Every worktree's copy of each run, or of the named one, short of those that are merely behind."""
        paths = [path for checkout in self.place.checkouts for path in coord_files(checkout)]
        if name:
            named = named_file(self.place, name)
            if named not in paths:
                return [self.state(named)]
            paths = [named, *(path for path in paths if path.name == named.name and path != named)]
        states = [self.state(path) for path in paths]
        names = {path.name for path in paths}
        archived = (checkout / FOLDER / "archived" / name for checkout in self.place.checkouts for name in names)
        rivals = states + [self.state(path) for path in archived if path.is_file()]
        return [state for state in states if not any(_supersedes(other, state) for other in rivals)]

    def only(self, name: str | None) -> Path | None:
        """The file to write to: the copy that is furthest on, so that worktrees do not fork its log."""
        states = self.live(name)
        if len(names := sorted({state.path.name for state in states})) > 1:
            raise RallyError(
                f"Several runs are live: {printable(', '.join(names[:10]))}. Name one with `--coordination-file`."
            )
        best = max(states, key=lambda state: (bool(state.unresolved), len(state.log), len(state.pieces)), default=None)
        return best.path if best else None

    def state(self, path: Path) -> RunState:
        """Parsing costs more than all else in `status`, so its result is kept while the content is the same."""
        try:
            content = files.read_bytes(*home_of(self.place, path))
            key, digest = f"run {path}", hashlib.sha256(content).hexdigest()
            known = None if self.catalog else scratch.recall(key)
            if not known or known[0] != digest:
                known = [digest, *self._read(decode(content))]
                if self.catalog is None:
                    scratch.remember(key, known)
        except FileNotFoundError:
            return RunState(path, [], [], [], [], "it has just been moved")
        except UnreadableError as error:
            return RunState(path, [], [], [], [], error.reason)
        return RunState(path, *known[1:])

    def _read(self, text: str) -> list[object]:
        from rally_lint.kinds.catalog import builtin_catalog
        from rally_lint.model.run import VERDICTS, Run
        from rally_lint.parse.file import parse

        catalog = self.catalog() if self.catalog else builtin_catalog()
        parsed = parse(Source("run.md", text), catalog, catalog["coord"])
        if parsed.unreadable:
            raise parsed.unreadable
        run = Run(parsed.of_kind("coord")[0])
        latest = {tuple(entry.steps): entry for entry in run.verdicts}
        pieces = [
            (piece.id, piece.owner, [glob.text for glob in piece.packet.entries("Owns")])
            for piece in run.pieces
            if piece.packet and not piece.is_marked_passed
        ]
        problem = (
            "it has a merge conflict"
            if parsed.conflict_markers
            else "a fence or comment is never closed"
            if parsed.unclosed
            else None
        )
        if any(entry.verdict not in (*VERDICTS, "SELF-REPORT") for entry in latest.values()):
            problem = problem or "a verdict is not one that the protocol knows"
        log = [
            hashlib.sha256(ascii(parsed.source.slice(entry.node.span).split()).encode()).hexdigest()[:12]
            for entry in run.verdicts
        ]
        return [list(map(_shown, run.open_verdicts)), list(map(_shown, latest.values())), log, pieces, problem]


def _supersedes(newer: RunState, older: RunState) -> bool:
    """A worktree that is merely behind has the start of the same log."""
    is_copy = newer.path.name == older.path.name and not newer.problem and not older.problem
    is_closed = newer.path.parent.name == "archived" and not older.unresolved
    return is_copy and len(newer.log) + is_closed > len(older.log) and newer.log[: len(older.log)] == older.log


def _shown(entry: "Verdict") -> Json:
    node = entry.node
    stamp = node.text.partition("—")[0] if "—" in node.text else node.string("Date")
    about = {
        "stamp": stamp,
        "actor": entry.verifier,
        "label": node.string("Label"),
        "step": ", ".join(entry.steps),
        "verdict": entry.verdict,
    }
    return {key: data.text(value, 64) for key, value in about.items()} | {
        "requested_action": data.text(node.string("Requested action"))
    }
