"""What a document mentions, and what the repository shows against it. Plain data, which the cache stores."""

from enum import StrEnum
from typing import NamedTuple

from rally_lint.text.source import Span


class Form(StrEnum):
    """How a thing is mentioned. The comments say what a mention's `text` and `detail` are."""

    PATH = "path"
    HEDGED_PATH = "hedged path"  # In an example, a command or another language, so it need not exist. Its `line_key`.
    LINK = "link"  # The target.
    DIAGRAM = "diagram"  # A file's name in a tree diagram, and its folder's. `group` tells diagrams apart.
    EXCUSED_DIAGRAM = "excused diagram"  # The same, but it only counts towards how true its diagram is.
    SCRIPT = "script"  # A package script's name, and the command that runs it.
    TARGET = "target"  # A makefile target's name, and the command.
    WORK = "work"  # A path that finished work is said to have written.
    TEST = "test"  # The file of a test that is said to have passed, and what follows its `::`.
    DATE = "date"  # An ISO date that says when the text was written.
    STATE = "state"  # The file as a whole, if it says that work is going on.
    STARTER = "starter"  # The text that a tool wrote for its user to replace.


# These name no path or command. In a file that has not changed, only an audit looks them up.
OF_THE_PAST = (Form.DATE, Form.STATE, Form.STARTER)


class Mention(NamedTuple):
    form: str
    text: str
    start: int
    end: int
    detail: str = ""
    group: int = 0
    # The text suggests that it need not exist, so it is reported only to the change that takes it away.
    is_in_doubt: bool = False

    def doubted(self) -> "Mention":
        return self._replace(is_in_doubt=True)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Fault(StrEnum):
    """The comments say what the evidence's `other` is."""

    DELETED = "deleted"  # Where it had moved to by then, if it had moved.
    RENAMED = "renamed"  # The new path.
    REWRITTEN = "rewritten"  # The path that has a part of it.
    SPLIT = "split"  # The folder that took the place of a module.
    NEAR_MISS = "near miss"  # The path that is probably meant.
    NOWHERE = "nowhere"
    NO_COMMAND = "no command"  # A similar name, if there is one.
    NEVER_WRITTEN = "never written"  # A similar path, if there is one.
    NO_TEST = "no test"  # The name that the file lacks.
    TOO_EARLY = "too early"  # The day of the first commit.
    TOO_LATE = "too late"  # The day on which the line was written.
    STALE = "stale"  # The day of the file's last change.
    LOST_ENTRY = "lost entry"  # Its title.
    LOST_HEADING = "lost heading"  # Its title.


class Evidence(NamedTuple):
    fault: Fault
    mention: Mention
    # The commit that shows it. It is empty for a change that is not committed yet.
    commit: str = ""
    other: str = ""
    # Days for a date, commits for a stale file, renames for a path, and entries for a loss.
    number: int = 0
    # What to write in place of the mention, if that is sure.
    replacement: str = ""
    # The paths whose change since the base made the mention false.
    causes: tuple[str, ...] = ()
