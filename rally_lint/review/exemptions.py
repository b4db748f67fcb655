"""Which changed files need no review. Only the base's configuration can say so."""

from functools import cache

from rally_lint.conventions import loader
from rally_lint.conventions.protection import Guard
from rally_lint.disk.git import SUBMODULE_MODE, SYMLINK_MODE
from rally_lint.errors import UnreadableError
from rally_lint.hosts.catalog import all_hosts
from rally_lint.kinds.catalog import RECORD_KINDS
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import parse
from rally_lint.parse.page import LineType
from rally_lint.project.history import History
from rally_lint.project.project import Project
from rally_lint.text import globs, paths
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source

_EXECUTABLE_MODE = "100755"
# What keeps a folder in git, or its files out of it.
_FOLDER_MARKERS = (".gitkeep", ".keep", ".gitignore")
# The files of a channel, beside its data.
_CHANNEL_SUFFIXES = (*paths.DATA_SUFFIXES, ".lock")
# Hosts also read `NAME.local.md` and `NAME.override.md`, where they read `NAME.md`.
_VARIANT = lazy(r"\.(?:local|override)\.md$")
_SKILL_OR_RULE = lazy(r"(?:^|/)(?:SKILL\.md$|\.[^/]+/(?:skills|rules|prompts)/)")


def needs_review(project: Project, history: History, path: str) -> bool:
    if globs.matches_any(project.base_settings.gate_exempt, path):
        return False
    about = project.layout.classify(path)
    if about.needs_review and not about.is_readable:
        return True
    if _instructs_agents(project, path) or _is_a_program(project, history, path):
        return True
    if not about.needs_review:
        return not _belongs_among_records(project, history, path)
    versions = _versions(project, history, path)
    if not versions:
        return True
    if project.base_settings.layout.classify(path).protection is Guard.DATED_ENTRIES:
        return not all(parsed.of_kind("memory") for parsed in versions)
    return not all(map(_is_wholly_records, versions))


@cache
def _names_that_hosts_read() -> frozenset[str]:
    """A host reads a file of such a name, or in such a folder, wherever it is."""
    names = (name for host in all_hosts() for name in (host.guide_file, host.folder, host.agent_folder))
    return frozenset(name.rpartition("/")[2].lower() for name in names if name)


def _instructs_agents(project: Project, path: str) -> bool:
    names = _VARIANT.sub(".md", path.lower()).split("/")
    if _SKILL_OR_RULE.search(path) or not _names_that_hosts_read().isdisjoint(names):
        # Unless the team keeps its records there on purpose.
        return not project.base_settings.layout.is_configured(path)
    layouts = (project.settings.layout, project.base_settings.layout)
    return any(layout.classify(path).role == "instructions" for layout in layouts)


def _is_a_program(project: Project, history: History, path: str) -> bool:
    """Some file systems make every file executable, so the mode alone does not tell."""
    for tree in (project.tree, history.base_tree):
        entry = tree.entries().get(path)
        if entry is None:
            continue
        if entry.mode in (SYMLINK_MODE, SUBMODULE_MODE):
            return True
        try:
            if entry.mode == _EXECUTABLE_MODE and tree.read(path).startswith(b"#!"):
                return True
        except (FileNotFoundError, UnreadableError):
            return True
    return False


def _belongs_among_records(project: Project, history: History, path: str) -> bool:
    """For a file in a place that needs no review. A team may lay its pages out as it likes, but data may be run."""
    name = path.rpartition("/")[2].lower()
    about = project.base_settings.layout.classify(path)
    if paths.is_markdown(path) or name.endswith(".txt") or name in _FOLDER_MARKERS:
        return True
    if f"/{loader.channel_folder()}/" in f"/{path}":
        return name.endswith(_CHANNEL_SUFFIXES) or "." not in name
    if about.holds and paths.is_data(path):
        versions = _versions(project, history, path)
        return bool(versions) and all(parsed.documents for parsed in versions)
    return about.is_readable


def _versions(project: Project, history: History, path: str) -> list[ParsedFile]:
    """The file now and at the base, as the base's configuration reads it. Nothing if either cannot be read."""
    trees = [tree for tree in (project.tree, history.base_tree) if path in tree.entries()]
    try:
        sources: list[Source] = [tree.source(path) for tree in trees]
    except (FileNotFoundError, UnreadableError):
        return []
    return [parse(source, project.base_settings.catalog) for source in sources]


def _is_wholly_records(parsed: ParsedFile) -> bool:
    """A title may stand above the documents, and comments and dividers between them."""
    documents = [document for document in parsed.documents if not document.is_instruction]
    if parsed.page is None or not documents or any(one.kind.name not in RECORD_KINDS for one in documents):
        return False
    spans = [document.root.span for document in documents]
    at = 0
    for index, line in enumerate(parsed.page.lines):
        while at < len(spans) - 1 and spans[at].end <= line.start:
            at += 1
        is_inside = line.end > spans[at].start and line.start < spans[at].end
        is_title = index == 0 and line.level > 0
        if not (is_inside or is_title or line.type in (LineType.COMMENT, LineType.RULE)):
            return False
    return True
