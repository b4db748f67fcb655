"""Where a new document goes."""

import posixpath
import re
from datetime import date

from rally_lint.authoring.filling import Values
from rally_lint.authoring.new_template import NewTemplate
from rally_lint.errors import RallyError
from rally_lint.project.project import Project
from rally_lint.text import spelling
from rally_lint.text.paths import is_markdown
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import quote

# The first of these blanks that has a value names the file.
_NAMING_BLANKS = ("NAME", "TITLE", "SUBJECT", "TASK", "TO")
# A file's place in its thread, which the start of a date is not.
_LEADING_NUMBER = lazy(r"\d{1,4}(?!\d|-\d\d-)")


def thread_path(project: Project, name: str, kind: str, package: str) -> str:
    """The named thread's file or, in a thread that is a folder, its next one. A file's path names its thread too."""
    layout = project.layout
    # A bare name, such as `README.md`, is one in the folder of the handoffs. The root's is `./README.md`.
    if "/" in name and is_markdown(name) and name.removeprefix("./") in project.listing.paths:
        name = name.removeprefix("./")
        thread_folder = layout.classify(name).thread_folder
        return next_in_folder(project, thread_folder.rstrip("/"), kind) if thread_folder else name
    for example in layout.paths_for("handoff", "name", package):
        name = name.removeprefix(posixpath.dirname(example) + "/")
    name = name.removesuffix(".md").rstrip("/")
    if not re.fullmatch(r"\w[\w .-]*", name):
        raise RallyError(f"{quote(name)} cannot name a thread. Use letters, digits and hyphens.")
    # A configured path that names one file has no room for a thread's name.
    fixed = layout.paths_for("handoff", f"not {name}", package)
    places = [path for path in layout.paths_for("handoff", name, package) if path not in fixed]
    # A thread that has begun goes on where it is.
    for path in places:
        folder = path.removesuffix(".md")
        if project.tree.is_folder(folder) and layout.classify(f"{folder}/{kind}.md").thread_folder:
            return next_in_folder(project, folder, kind)
        if project.tree.exists(path):
            return path
    return places[0]


def thread_name_for(text: str) -> str:
    """From a branch's name or a subject. It can name a file and a branch."""
    return "-".join(spelling.words(text))[:60].strip("-") or "thread"


def title_for(thread: str) -> str:
    """From a thread's name, or the path of its file."""
    return posixpath.basename(thread.rstrip("/")).removesuffix(".md").replace("-", " ").capitalize()


def next_in_folder(project: Project, folder: str, kind: str) -> str:
    inside = (posixpath.split(path) for path in project.listing.paths if path.endswith(".md"))
    names = [name for parent, name in inside if parent == folder]
    numbers = [int(found[0]) for found in map(_LEADING_NUMBER.match, names) if found]
    return f"{folder}/{max(numbers, default=len(names)) + 1:02}-{kind}.md"


def own_path(project: Project, template: NewTemplate, given: Values, today: date, package: str) -> str:
    """For a document that is no part of a thread."""
    kind = template.kind
    said = next((given[blank][0] for blank in _NAMING_BLANKS if blank in given), kind.name)
    name = "-".join(spelling.words(said))[:60] or kind.name
    if kind.name == "guide":
        name = name.upper().replace("-", "_")
    elif kind.name == "coord":
        name = f"{name}-{today}"
    elif not kind.paths:
        name = f"{today}-{name}"
    path = project.layout.path_for(kind.name, name, package, template.suffix)
    if path is None:
        raise RallyError(
            f"The kind {kind.name} has no `paths` with one `*`, so print the document and save it yourself."
        )
    return path


def as_thread_name(path: str) -> str:
    """What `thread_path` takes for the thread of this file."""
    return path if "/" in path else f"./{path}"
