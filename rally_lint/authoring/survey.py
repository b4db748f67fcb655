"""What `init` finds in a project that it has not been set up for."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass

from rally_lint.conventions.protection import Guard
from rally_lint.project.parsing import parse_files
from rally_lint.project.project import Project
from rally_lint.text.paths import is_readme
from rally_lint.text.patterns import lazy

_LIKELY_FOLDERS = {"handoff": r"hand-?offs?", "review": r"reviews"}
_LIKELY_LOG = lazy(r"(?:^|/)decisions(?:[-_]log)?\.md$", re.IGNORECASE)


@dataclass(frozen=True)
class Survey:
    # How many documents there are of each kind.
    kinds: Counter[str]
    # For each kind, patterns for the folders that seem to be meant for it.
    likely_paths: dict[str, list[str]]
    # Files that look like a memory, and that nothing protects as a whole.
    unprotected_logs: list[str]
    has_home_folder: bool

    @property
    def has_documents(self) -> bool:
        return bool(self.kinds or self.likely_paths or self.has_home_folder)


def survey(project: Project) -> Survey:
    layout = project.layout
    documents = (one for parsed in parse_files(project, layout.checked_files) for one in parsed.documents)
    return Survey(
        kinds=Counter(one.kind.name for one in documents if not one.is_instruction),
        likely_paths=_likely_paths(project),
        unprotected_logs=_unprotected_logs(project),
        has_home_folder=any(layout.classify(path).project is not None for path in layout.checked_files),
    )


def _likely_paths(project: Project) -> dict[str, list[str]]:
    layout = project.layout
    loose = (path for path in layout.checked_files if not (layout.classify(path).holds or is_readme(path)))
    # A skill's folder is named for what it teaches, and not for what it holds.
    folders = sorted({posixpath.dirname(path) for path in loose if "skills/" not in path})
    found: dict[str, list[str]] = {}
    for kind, name in _LIKELY_FOLDERS.items():
        for folder in folders:
            if re.fullmatch(name, posixpath.basename(folder), re.IGNORECASE):
                found.setdefault(kind, []).append(f"{folder}/*.md")
    return found


def _unprotected_logs(project: Project) -> list[str]:
    """Where only a file's dated entries are protected, it may have none."""
    classify = project.layout.classify
    likely = [path for path in project.layout.checked_files if _LIKELY_LOG.search(path) or classify(path).may_be]
    unprotected = [path for path in likely if classify(path).protection in (None, Guard.DATED_ENTRIES)]
    return [parsed.source.path for parsed in parse_files(project, unprotected) if not parsed.of_kind("memory")]
