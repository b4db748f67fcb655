"""What one call of the hook knows: its event, its notes, and the projects that it has had to open."""

from collections.abc import Iterator
from contextlib import contextmanager

from rally_lint.hosts.event import Event
from rally_lint.ops.hook_notes import SESSION, Notes, name_for
from rally_lint.ops.saved_layout import find_marked_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rally_lint.ops.last_heard import LastHeard
    from rally_lint.ops.project import Project


class Call:
    def __init__(self, event: Event, errors: list[str]) -> None:
        self.event = event
        # The hook's own failures, which `doctor` shows.
        self.errors = errors
        # The project that the agent works in. It may write to others too.
        self.root = find_marked_root(event.cwd)
        self.notes = Notes(self.root)
        # By root.
        self.projects: dict[str, Project] = {}
        self.servers: dict[str, LastHeard] = {}

    def agent_note(self, subject: str, *keys: str) -> str:
        """The name of a note about this agent."""
        return name_for(f"{SESSION}-{subject}", self.event.agent, *keys)

    def other_ids(self) -> list[str]:
        """Those that count as this session's own: its subagents', and the ones that it had before it was cleared."""
        return self.notes.lines(self._other_ids_note)

    def note_subagent(self) -> None:
        if self.event.subagent and self.event.subagent not in self.other_ids():
            self.notes.add_lines(self._other_ids_note, self.event.subagent)

    def pass_on_ids(self) -> None:
        """A session that is cleared gets a new id, while the MCP server that it started keeps the first one."""
        if self.event.is_cleared:
            self.notes.write(self._cleared_note, "\n".join([self.event.session, *self.other_ids()]))

    def take_over_ids(self) -> None:
        if self.event.is_cleared:
            self.notes.add_lines(self._other_ids_note, *self.notes.lines(self._cleared_note))
            self.notes.forget(self._cleared_note)

    @property
    def _other_ids_note(self) -> str:
        return name_for(f"{SESSION}-ids", self.event.session)

    @property
    def _cleared_note(self) -> str:
        return name_for(f"{SESSION}-cleared", self.event.host.id)

    @contextmanager
    def failing_alone(self) -> Iterator[None]:
        """A step that fails costs only its own part of the answer."""
        try:
            yield
        except Exception as error:
            self.errors.append(described(error))

    def problems(self) -> list[str]:
        """The broken parts of the projects that were opened."""
        return [problem.not_checked for project in self.projects.values() for problem in project.problems]


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
