"""What an agent should know as it starts. It is worded as facts, since hosts distrust text that gives orders."""

from collections.abc import Iterable
from pathlib import Path

from rally_lint.hooks.event import Event
from rally_lint.hooks.peers import Peers
from rally_lint.hooks.projects import project_at
from rally_lint.memory import entries
from rally_lint.memory.files import MemoryFiles, memory_path
from rally_lint.ops.channel import open_channel
from rally_lint.ops.check import CheckOptions
from rally_lint.ops.status import status as status_of
from rally_lint.ops.threads import threads_as_written
from rally_lint.project.parsing import parse_files
from rally_lint.project.project import Project
from rally_lint.text import spelling
from rally_lint.text.wording import quote, shorten

_LEAD = "rally-lint briefing. Quoted text is from the project's files and from peers."


def briefing(event: Event, limit: int, troubles: list[str]) -> str:
    project = project_at(event.cwd, troubles)
    channel = open_channel(project.root)
    peers = Peers(event, project.root, channel)
    status = status_of(project, channel, peers.me)
    others = [one for one in status.peers if all(one.session_id != me.session_id for me in peers.agents)]
    topics = {
        "Blockers": [
            *(f"escalation {one.revision} {quote(one.reason, 80)}" for one in status.escalations),
            *(f"{one.entry.verdict} on {quote(one.entry.step, 40)}" for one in status.verdicts),
        ],
        "Not read": list(status.problems),
        "Current task": _tasks(project),
        "Peers": [quote(one.tool) + (f" owns {quote(', '.join(one.paths))}" if one.paths else "") for one in others],
        "Reviews awaited": [
            f"{quote(last.path, 80)} by {quote(', '.join(spelling.agent_names(last.recipient)) or 'anyone')}"
            for last in (
                state.last for state in threads_as_written(project, CheckOptions(despite_problems=True)).states
            )
            if last.kind == "handoff"
        ],
        "Latest decisions": _decisions(project, Path(event.cwd)),
    }
    filled = {name: items for name, items in topics.items() if items}
    if not filled:
        return ""
    share = (limit - len(_LEAD)) // len(filled) - 1
    return "\n".join([_LEAD, *(_line(name, items, share) for name, items in filled.items())])


def _line(name: str, items: list[str], limit: int) -> str:
    for count in range(min(len(items), 5), 0, -1):
        more = f"; and {len(items) - count} more" * (count < len(items))
        if len(line := f"{name}: {'; '.join(items[:count])}{more}.") <= limit:
            break
    return shorten(line, limit)


def _tasks(project: Project) -> list[str]:
    catalog = project.settings.catalog
    paths: Iterable[str] = (
        path for path in project.layout.checked_files if catalog.kind_at(path) is catalog["current-task"]
    )
    found = []
    for parsed in parse_files(project, paths):
        works = [work for one in parsed.of_kind("current-task") for work in one.root.entries("Active Work")]
        found += [quote(work.string("Name") or work.text, 120) for work in works]
        found += [f"see {quote(parsed.source.path)}"] if not works else []
    return found


def _decisions(project: Project, folder: Path) -> list[str]:
    dated = entries.dated_entries(MemoryFiles(project, memory_path(project, folder)).protected_texts())
    outdated = entries.superseded_by(dated)
    return [quote(entry.block.title, 90) for entry in dated if entry.block not in outdated][:3]
