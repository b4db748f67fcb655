"""`memory_add` and `memory_search`."""

from typing import Any

from rally_lint.channel.types import Json
from rally_lint.mcp.call import Call
from rally_lint.mcp.tool import MAX_ITEMS, Tool, number, text, texts, without_empty
from rally_lint.ops.memory.add import Decision, add_memory
from rally_lint.ops.memory.entries import MemoryEntry, search_entries
from rally_lint.ops.memory.writing import write
from rally_lint.results import Part

_USUAL_LIMIT = 5
_MAX_TEXT = 1000
_FILE = text("The memory's path, if the project has several.")


def memory_add_tool(call: Call, file: str | None = None, **fields: Any) -> Json:
    """Add a dated decision to the project's shared memory, safely beside other writers. Use this, and do not edit the
    file."""
    path = call.file(file) if file else None
    added = write(call.project, lambda project: add_memory(project, Decision(**fields), call.folder, path))
    return without_empty({"added": added.is_new, "path": added.path, "heading": added.heading, "notes": added.notes})


def memory_search_tool(call: Call, query: str, limit: int = _USUAL_LIMIT, file: str | None = None) -> Json:
    """Find earlier decisions in the shared memory and its archives, best match first."""
    project = call.project.require(Part.REPOSITORY, Part.CONFIGURATION)
    path = call.file(file) if file else None
    found = search_entries(project, query, call.folder, path, limit=min(int(limit), MAX_ITEMS))
    rest = {"more_entries": found.left_out or None, "not_checked": found.not_checked}
    return {"entries": [_entry_data(entry) for entry in found.entries]} | without_empty(rest)


def _entry_data(entry: MemoryEntry) -> Json:
    shown = entry.text.strip()
    if len(shown) > _MAX_TEXT:
        shown = f"{shown[:_MAX_TEXT]}… (the file has the rest)"
    return without_empty({"path": entry.path, "line": entry.line, "superseded_by": entry.superseded_by, "text": shown})


TOOLS = (
    Tool(
        memory_add_tool,
        {
            "title": text("The decision, in a few words."),
            "decision": text("What was decided."),
            "rationale": text("Why, and what it was chosen over."),
            "pattern": text("How to apply it."),
            "supersedes": texts("The headings of entries that this one outdates."),
            "file": _FILE,
        },
        required=["title", "decision", "rationale"],
        is_personal=False,
    ),
    Tool(
        memory_search_tool,
        {
            "query": text("Words that an entry must all have."),
            "limit": number(f"How many entries. By default {_USUAL_LIMIT}, and at most {MAX_ITEMS}.", minimum=1),
            "file": _FILE,
        },
        required=["query"],
        only_reads=True,
        is_personal=False,
    ),
)
