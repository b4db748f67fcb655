"""Which files a run covers."""

from collections.abc import Sequence
from pathlib import Path

from rally_lint import layout
from rally_lint.channel.file_names import channel_of
from rally_lint.disk.config_files import CONFIG_FILE
from rally_lint.errors import RallyError
from rally_lint.project.discovery import walk
from rally_lint.project.history import History
from rally_lint.project.project import Project
from rally_lint.text.wording import counted, printable


class Selection:
    def __init__(self) -> None:
        self.named: list[str] = []
        self.paths: set[str] = set()
        # To be judged by history. They need not exist any more.
        self.guarded: set[str] = set()
        # Each named place that is a channel or lies in one, with that channel.
        self.channels: list[tuple[Path, Path]] = []
        self.gaps: list[str] = []

    def holds(self, path: str) -> bool:
        return any(layout.is_under(path, named) for named in self.named)


def select(project: Project, named: Sequence[Path], history: History | None, *, forced: bool) -> Selection:
    """With `forced`, a named file is taken whatever it is."""
    chosen = Selection()
    for given in named or [project.root]:
        path = project.relative(given)
        held = history.guarded_under(path) if history else set()
        chosen.named.append(path)
        chosen.guarded |= held
        if channel := channel_of(project.root / path) if named else None:
            chosen.channels.append((project.root / path, channel))
        if project.is_folder(path):
            _add_folder(chosen, project, path)
        elif not project.exists(path) and not held:
            raise RallyError(f"{printable(str(given))} does not exist. Check the path.")
        elif forced or project.is_covered(path):
            chosen.paths.add(path)
        elif project.is_left_out(path):
            why = "an archived run" if layout.is_archived_run(path) else "a template or excluded"
            chosen.gaps.append(f"{printable(path)} ({why}; `--kind` checks it anyway)")
        elif layout.is_data(path) and not channel:
            chosen.gaps.append(f"{printable(path)} (outside .ai/messages/; `--kind message` checks it anyway)")
    return chosen


def _add_folder(chosen: Selection, project: Project, folder: str) -> None:
    listing = project.listing
    # A folder that git ignores is checked when it is asked for.
    paths = [path for path in listing.paths if layout.is_under(path, folder)] or (
        list(walk(project.root, folder, listing)) if folder else []
    )
    chosen.paths.update(filter(project.is_covered, paths))
    chosen.paths.update(
        path for path in listing.closed if layout.is_under(path, folder) and not project.is_left_out(path)
    )
    if sparse := [path for path in listing.sparse if layout.is_under(path, folder) and project.is_candidate(path)]:
        chosen.gaps.append(f"{counted(len(sparse), 'file')} outside the sparse checkout")
    for path in sorted(path for path in paths if path.endswith(f"/{CONFIG_FILE}") and not project.is_left_out(path)):
        chosen.gaps.append(f"{printable(path)} (only the configuration at the root is read)")
