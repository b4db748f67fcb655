"""Works out what `run_files` saves. It loads the project and the parser, so it is imported only when no note serves."""

from pathlib import Path

from rally_lint.channel.data import Json
from rally_lint.conventions import loader
from rally_lint.coord.run_parsing import state_of
from rally_lint.coord.run_paths import digest_of
from rally_lint.coord.run_state import RunState
from rally_lint.errors import UnreadableError
from rally_lint.ops.project import Project
from rally_lint.results import Part
from rally_lint.text.encoding import decode


def read_configuration(checkout: Path) -> Json:
    """A broken configuration gives the defaults, and its problem."""
    project = Project(checkout)
    settings = project.configuration
    kind = settings.catalog["coord"]
    problems = project.problems_in(Part.CONFIGURATION)
    return {
        "paths": settings.layout.configured,
        "patterns": [one for one in settings.layout.patterns_of("coord") if one not in loader.usual_paths("coord")],
        "origin": settings.origin,
        "changes_reading": bool(kind.aliases or kind.team_schema),
        "problem": problems[0].message if problems else None,
        # The configuration's files, and the schemas that it names.
        "read": {path: digest_of(checkout, path) for path in project.working_tree.asked_about},
    }


def read_run(checkout: Path, content: bytes) -> tuple[str, RunState]:
    """A coord file's state, with the `origin` of the configuration that it was read by."""
    settings = Project(checkout).configuration
    try:
        return settings.origin, state_of(decode(content), settings.catalog)
    except UnreadableError as error:
        return settings.origin, RunState(problem=error.reason)


def all_paths(checkout: Path) -> set[str]:
    return Project(checkout).require(Part.REPOSITORY).listing.paths
