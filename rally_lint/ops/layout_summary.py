"""Reads from a project what `saved_layout` keeps."""

import posixpath
from contextlib import suppress

from rally_lint.conventions.protection import COPIED, Guard
from rally_lint.errors import RallyError
from rally_lint.ops import saved_layout
from rally_lint.ops.hook_notes import Notes
from rally_lint.ops.saved_layout import SavedLayout
from rally_lint.project.config import load_settings
from rally_lint.project.project import Project
from rally_lint.results import Part
from rally_lint.settings import Settings


def save_layout(notes: Notes, project: Project | None) -> SavedLayout:
    """Nothing may have been read from the project yet. With none, the layout of a path outside any project."""
    if project is None:
        layout = SavedLayout(_keywords(Settings()), [], [])
        saved_layout.remember(notes, None, layout, saved_layout.sources_state(None, []))
        return layout
    root = str(project.root)
    files = _configuration_files(project.afresh())
    state = saved_layout.sources_state(root, files)
    folders = _growing_folders(project)
    protected = [path for path in project.layout.protected() if not _is_in(folders, path)]
    keywords = _keywords(project.settings, project.base_settings)
    layout = SavedLayout(keywords, _memories(project), files, protected, sorted(folders))
    # While git fails, the base's configuration is not known.
    if not project.problems_in(Part.REPOSITORY):
        saved_layout.remember(notes, root, layout, state)
    return layout


def _memories(project: Project) -> list[str]:
    """The files to watch for unseen writes, with the place where the first memory would be made."""
    paths = [path for path, guard in project.layout.protected().items() if guard in COPIED]
    first = project.layout.path_for("memory")
    if first and first not in paths:
        paths.append(first)
    return paths


def _growing_folders(project: Project) -> set[str]:
    layout = project.layout
    paths = [path for path, guard in layout.protected().items() if guard in (Guard.ARCHIVE, Guard.VERDICTS)]
    folders = {*map(posixpath.dirname, paths), layout.folder_for("coord"), layout.entry_folder("")}
    for memory in layout.files_of_kind("memory"):
        package = layout.classify(memory).project or ""
        folders |= {layout.entry_folder(package), layout.archive_folder("memory", memory)}
    return set(filter(None, folders))


def _is_in(folders: set[str], path: str) -> bool:
    return posixpath.dirname(path) in folders and path.endswith(".md")


def _keywords(*versions: Settings) -> list[str]:
    return sorted({keyword for settings in versions for keyword in settings.layout.keywords})


def _configuration_files(project: Project) -> list[str]:
    asked_for = []

    def read(path: str) -> bytes | None:
        asked_for.append(path)
        return project.tree.read_optional(path)

    with suppress(RallyError):
        load_settings(read)
    return asked_for
