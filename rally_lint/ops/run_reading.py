"""Works out what `run_files` saves. It loads the project and the parser, so it is imported only when no note serves."""

from pathlib import Path

from rally_lint.channel.data import Json
from rally_lint.conventions import loader
from rally_lint.coord.run_layout import is_excluded, is_live_run
from rally_lint.coord.run_parsing import state_of
from rally_lint.coord.run_paths import digest_of, package_of, run_folders_among
from rally_lint.coord.run_state import RunState, live_path
from rally_lint.errors import UnreadableError
from rally_lint.ops.project import Project
from rally_lint.project.git_tree import GitTree
from rally_lint.project.project import Version
from rally_lint.results import Part
from rally_lint.settings import Settings
from rally_lint.text.encoding import decode


def read_configuration(checkout: Path) -> Json:
    """A broken configuration gives the defaults, and its problem."""
    project = Project(checkout)
    problems = project.problems_in(Part.CONFIGURATION)
    return _about_runs(project.configuration) | {
        "problem": problems[0].message if problems else None,
        # The configuration's files, and the schemas that it names.
        "read": {path: digest_of(checkout, path) for path in project.working_tree.asked_about},
    }


def _about_runs(settings: Settings) -> Json:
    kind = settings.catalog["coord"]
    return {
        "paths": settings.layout.configured,
        "patterns": [one for one in settings.layout.patterns_of("coord") if one not in loader.usual_paths("coord")],
        "origin": settings.origin,
        "changes_reading": bool(kind.aliases or kind.team_schema),
    }


def read_history(checkout: Path) -> Json:
    """The coord files of the gate's base and of HEAD. Raises `RallyError`."""
    project = Project(checkout).require(Part.REPOSITORY)
    saved: Json = {"folders": [], "runs": [], "new_archives": [], "old_archives": [], "base_configuration": None}
    if project.history is None:
        return saved
    base, head = project.history.base_tree, GitTree(project.history.git, "HEAD")
    now, at_base = project.configuration, Project(checkout, Version(commit=base.commit)).configuration
    if at_base.origin != now.origin:
        saved["base_configuration"] = _about_runs(at_base)
    layouts = (now.layout, at_base.layout)

    def is_run(path: str) -> bool:
        is_example = bool(package_of(path)) and all(is_excluded(layout, path) for layout in layouts)
        return not is_example and any(is_live_run(layout, path) for layout in layouts)

    versions: dict[tuple[str, bytes], None] = {}
    for tree in (base, head):
        versions |= dict.fromkeys(tree.read_many(filter(is_run, tree.entries())).items())
    saved["runs"] = [(path, _state(content, now)) for path, content in versions]
    saved["folders"] = sorted(run_folders_among(head.entries()))
    for path, entry in head.entries().items():
        if live_path(path) != path and is_run(live_path(path)):
            group = "old_archives" if base.entries().get(path) == entry else "new_archives"
            saved[group].append(path)
    return saved


def _state(content: bytes, settings: Settings) -> RunState:
    try:
        return state_of(decode(content), settings.catalog)
    except UnreadableError as error:
        return RunState(problem=error.reason)


def read_run(checkout: Path, content: bytes) -> tuple[str, RunState]:
    """A coord file's state, with the `origin` of the configuration that it was read by."""
    settings = Project(checkout).configuration
    return settings.origin, _state(content, settings)


def all_paths(checkout: Path) -> set[str]:
    return Project(checkout).require(Part.REPOSITORY).listing.paths
