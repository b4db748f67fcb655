"""Which files a run covers."""

from collections.abc import Sequence
from pathlib import Path

from rally_lint.channel.file_names import channel_of
from rally_lint.errors import RallyError
from rally_lint.own_files import CONFIG_FILE
from rally_lint.project.discovery import walk
from rally_lint.project.project import Project
from rally_lint.project.protected_files import ProtectedFiles
from rally_lint.text.paths import is_data, is_under
from rally_lint.text.wording import counted, printable


class Selection:
    def __init__(self) -> None:
        self.named: list[str] = []
        self.paths: set[str] = set()
        # To be compared with their history. They need not exist any more.
        self.protected: set[str] = set()
        # Each named place that is a channel or lies in one, with that channel.
        self.channels: list[tuple[Path, Path]] = []
        self.not_checked: list[str] = []

    def holds(self, path: str) -> bool:
        return any(is_under(path, named) for named in self.named)


def select(project: Project, named: Sequence[Path], protected: ProtectedFiles | None, *, forced: bool) -> Selection:
    """With no paths, the whole project. With `forced`, a named file is taken whatever it is."""
    chosen = Selection()
    for given in named or [project.root]:
        path = project.relative(given)
        chosen.named.append(path)
        protected_here = protected.under(path) if protected else set()
        chosen.protected |= protected_here
        channel = channel_of(project.root / path) if named else None
        if channel:
            chosen.channels.append((project.root / path, channel))
        if project.tree.is_folder(path):
            _add_folder(chosen, project, path)
        elif not (project.tree.exists(path) or protected_here):
            if _was_committed(project, path):
                continue
            raise RallyError(f"{printable(str(given))} does not exist. Check the path.")
        elif forced or project.layout.classify(path).is_checked:
            chosen.paths.add(path)
        elif why := _why_not_checked(project, path, is_in_channel=channel is not None):
            chosen.not_checked.append(f"{printable(path)} ({why})")
    return chosen


def _was_committed(project: Project, path: str) -> bool:
    """A path that the change took away may be named, to learn what still refers to it."""
    history = project.history
    return history is not None and (history.base_tree.exists(path) or path in history.commits.paths)


def _why_not_checked(project: Project, path: str, *, is_in_channel: bool) -> str | None:
    """None for a file that could hold no document, such as a program."""
    left_out = project.layout.classify(path).left_out
    if left_out == "closed":
        return "an archived run; `--kind` checks it anyway"
    if left_out:
        return "a template or excluded; `--kind` checks it anyway"
    if is_data(path) and not is_in_channel:
        messages = project.layout.folder_for("message")
        return f"outside {printable(messages)}/; `--kind message` checks it anyway"
    return None


def _add_folder(chosen: Selection, project: Project, folder: str) -> None:
    listing, classify = project.listing, project.settings.layout.classify
    paths = [path for path in listing.paths if is_under(path, folder)]
    if folder and not paths:
        # A folder that git ignores is checked when it is asked for.
        paths = list(walk(project.root, folder, listing))
    chosen.paths.update(path for path in paths if classify(path).is_checked)
    chosen.paths.update(path for path in listing.closed if is_under(path, folder) and not classify(path).left_out)
    if sparse := [path for path in listing.sparse if is_under(path, folder) and classify(path).is_readable]:
        chosen.not_checked.append(f"{counted(len(sparse), 'file')} outside the sparse checkout")
    inner_configurations = (path for path in paths if path.endswith(f"/{CONFIG_FILE}") and not classify(path).left_out)
    for path in sorted(inner_configurations):
        chosen.not_checked.append(f"{printable(path)} (only the configuration at the root is read)")
