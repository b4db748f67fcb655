"""What `init` finds in a project that it has not been set up for."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass

from rally_lint.conventions.classification import Classification, Role
from rally_lint.conventions.protection import Guard
from rally_lint.history.lost_entries import says_to_prune
from rally_lint.project.parsing import parse_files
from rally_lint.project.project import Project
from rally_lint.text.paths import is_readme
from rally_lint.text.patterns import lazy

_LIKELY_FOLDERS = {"handoff": r"hand-?offs?", "review": r"reviews"}
_LIKELY_LOG = lazy(r"(?:^|/)decisions(?:[-_]log)?\.md$", re.IGNORECASE)


@dataclass(frozen=True)
class FoundConvention:
    name: str
    title: str
    # Its files, by role.
    files: dict[Role, list[str]]
    # The logs that `guard-logs` guards, or would.
    logs: list[str]
    # Those of them from which the convention drops entries by design.
    trimmed_logs: list[str]
    # The logs that say to prune them, so that no guard applies.
    pruned_logs: list[str]
    # Whether it has a folder of its own, or any file that is not instructions.
    keeps_records: bool
    # Whether it describes a log, which may be still to come.
    has_logs: bool


@dataclass(frozen=True)
class Survey:
    # How many documents there are of each kind.
    kinds: Counter[str]
    # For each kind, patterns for the folders that seem to be meant for it.
    likely_paths: dict[str, list[str]]
    # Files that look like a memory, and that nothing protects as a whole.
    unprotected_logs: list[str]
    has_home_folder: bool
    # The conventions other than the protocol that have files here.
    others: list[FoundConvention]

    @property
    def follows_protocol(self) -> bool:
        return bool(self.kinds or self.likely_paths or self.has_home_folder)

    @property
    def rivals(self) -> list[FoundConvention]:
        """Those that keep what the protocol's files would. Instructions for a host keep no such thing."""
        return [one for one in self.others if one.keeps_records]


def survey(project: Project) -> Survey:
    layout = project.layout
    documents = (one for parsed in parse_files(project, layout.checked_files) for one in parsed.documents)
    kinds = Counter(one.kind.name for one in documents if not one.is_instruction)
    others = _other_conventions(project)
    follows_only_another = not kinds and any(one.keeps_records for one in others)
    # Their conventions say which of these are logs. A name that the protocol knows too keeps its protection.
    theirs = (path for one in others for paths in one.files.values() for path in paths)
    adoptable = {path for path in theirs if not layout.classify(path).may_be}
    return Survey(
        kinds=kinds,
        likely_paths={} if follows_only_another else _likely_paths(project),
        unprotected_logs=[path for path in _unprotected_logs(project) if path not in adoptable],
        has_home_folder=any(_is_in_home(layout.classify(path)) for path in layout.checked_files),
        others=others,
    )


def _is_in_home(about: Classification) -> bool:
    return about.project is not None and not about.is_foreign


def _other_conventions(project: Project) -> list[FoundConvention]:
    layout = project.layout
    files: dict[str | None, dict[Role, list[str]]] = {}
    for path in layout.checked_files:
        about = layout.classify(path)
        if about.role:
            files.setdefault(about.convention, {}).setdefault(about.role, []).append(path)
    found = []
    for convention in layout.conventions:
        by_role = files.get(convention["name"], {})
        # A tool that is installed, and has written nothing yet, is there all the same.
        is_detected = "detect" in convention and convention["name"] not in (project.settings.conventions.pinned or ())
        if convention.get("is-protocol") or not (by_role or is_detected):
            continue
        logs = [path for path in by_role.get("log", ()) if layout.classify(path).protection in (None, Guard.LOG)]
        pruned = [parsed.source.path for parsed in parse_files(project, logs) if says_to_prune(parsed.source.text)]
        found.append(
            FoundConvention(
                name=convention["name"],
                title=convention["title"],
                files=by_role,
                logs=[path for path in logs if path not in pruned],
                trimmed_logs=[path for path in logs if "drops-entries" in layout.classify(path).traits],
                pruned_logs=pruned,
                keeps_records=is_detected or set(by_role) != {"instructions"},
                has_logs=any(entry.get("role") == "log" for entry in convention["files"]),
            )
        )
    return found


def _likely_paths(project: Project) -> dict[str, list[str]]:
    layout = project.layout
    tools = {convention["name"] for convention in layout.conventions if "detect" in convention}
    unclaimed = (path for path in layout.checked_files if layout.classify(path).convention not in tools)
    loose = (path for path in unclaimed if not (layout.classify(path).holds or is_readme(path)))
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
