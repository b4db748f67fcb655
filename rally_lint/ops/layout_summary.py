"""Reads from a project what `saved_layout` keeps."""

from contextlib import suppress

from rally_lint.errors import RallyError
from rally_lint.ops import saved_layout
from rally_lint.ops.hook_notes import Notes
from rally_lint.ops.memory_copies import memories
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
    layout = SavedLayout(_keywords(project.settings, project.base_settings), memories(project), files)
    # While git fails, the base's configuration is not known.
    if not project.problems_in(Part.REPOSITORY):
        saved_layout.remember(notes, root, layout, state)
    return layout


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
