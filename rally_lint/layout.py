"""Where the protocol keeps its files. Paths are relative to the repository's root, with `/`, in any letter case.

These run on every path of a repository, so a plain search for a word comes before the slower pattern.
"""

import re

from rally_lint.text.patterns import lazy

MARKDOWN_SUFFIXES = (".md", ".markdown")
DATA_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl")
STATE_FOLDER = ".rally-lint"
CACHE_FOLDER = ".rally-lint-cache"
BASELINE = "rally-lint-baseline.json"
MEMORY = ".ai/AGENT_MEMORY.md"
PROTOCOL_FOLDERS = (".ai", ".build-loop")


def _pattern(text: str) -> re.Pattern[str]:
    return lazy(rf"(?:^|/)(?:{text})", re.IGNORECASE)


_RECORD = _pattern(r"\.ai/(handoffs|reports|messages)/")
_THREAD_FOLDER = _pattern(r"\.ai/handoffs/[^/]+/")
_AI_FOLDER = _pattern(r"\.ai/")
_MEMORY_NAME = _pattern(r"agent_memory\.md$")
_MEMORY_ARCHIVE = _pattern(r"\.ai/archive/[^/]+\.md$")
_ARCHIVED_RUN = _pattern(r"\.build-loop/coordination/archived/[^/]+\.md$")
_UNREVIEWED = _pattern(
    r"\.ai/((handoffs|reports|messages)/|(archive/[^/]+|agent_memory|current_task)\.md$)|"
    r"\.build-loop/(coordination|channel)/"
)
_README = _pattern(r"readme(\.[a-z]+)?$")
_SKIPPED = _pattern(r"(node_modules|templates)/|(template|_template[^/]*|[^/]*_template)\.md$")
_OWN_FOLDER = _pattern(r"(\.ai(/(handoffs|reports|messages|agents|commands|archive))?|\.build-loop(/coordination)?)$")


def record_folder(path: str) -> str | None:
    """`handoffs`, `reports` or `messages`, for a file in one of the folders that hold only documents."""
    found = _RECORD.search(path)
    return found[1].lower() if found else None


def thread_folder(path: str) -> str | None:
    found = _THREAD_FOLDER.search(path) if "/hand" in path.lower() else None
    return path[: found.end()] if found else None


def ai_folder(path: str) -> str | None:
    """The innermost `.ai/` that holds `path`, with its slash."""
    ends = [found.end() for found in _AI_FOLDER.finditer(path)]
    return path[: ends[-1]] if ends else None


def project_folder(path: str) -> str:
    """The folder that holds the path's `.ai/`: empty at the root, else with its slash."""
    return (ai_folder(path) or "")[: -len(".ai/")]


def has_memory_name(path: str) -> bool:
    return "_memory" in path.lower() and bool(_MEMORY_NAME.search(path))


def is_memory_archive(path: str) -> bool:
    return "/arch" in path.lower() and bool(_MEMORY_ARCHIVE.search(path))


def is_archived_run(path: str) -> bool:
    return "/arch" in path.lower() and bool(_ARCHIVED_RUN.search(path))


def needs_no_review(path: str) -> bool:
    return bool(_UNREVIEWED.search(path))


def is_readme(path: str) -> bool:
    return "readme" in path.lower() and bool(_README.search(path))


def is_skipped(path: str) -> bool:
    lowered = path.lower()
    return ("template" in lowered or "node_module" in lowered) and bool(_SKIPPED.search(path))


def is_protocol_folder(path: str) -> bool:
    return bool(_OWN_FOLDER.search(path))


def is_data(path: str) -> bool:
    return path.lower().endswith(DATA_SUFFIXES)


def is_candidate(path: str) -> bool:
    """Whether the name alone says that the file could hold a document."""
    lowered = path.lower()
    if lowered.rpartition("/")[2].startswith((".#", "._")):  # Emacs's locks and macOS's resource forks.
        return False
    if lowered.endswith(MARKDOWN_SUFFIXES):
        return True
    return lowered.endswith((*DATA_SUFFIXES, ".txt")) and record_folder(path) is not None


def is_under(path: str, folder: str) -> bool:
    """A path is under itself, and all are under the root, whose name is empty."""
    return not folder or path == folder or (path.startswith(folder) and path[len(folder)] == "/")
