"""What another convention's files say is being worked on now."""

import re
from dataclasses import dataclass

from rally_lint.history.log_entries import Form, LogEntry, is_header_line, read_entries
from rally_lint.project.parsing import parse_files
from rally_lint.project.project import Project
from rally_lint.text.patterns import lazy

_MAX_FILES = 3
# The state is at the top of such a file, or in its newest lines.
_MAX_CHARACTERS = 100_000
_FOCUS_FIELD = lazy(r"^[-*\s]{0,8}(?:current[ _])?(?:focus|task|goal)(?:[ _]area)?\**:\**[ \t]*(\w.*)", re.I | re.M)
_NOW_HEADING = lazy(r"\b(?:current|focus|focused|status|active|now|in progress)\b")


@dataclass(frozen=True)
class CurrentState:
    path: str
    # The passage that best says what is happening. Empty if none was found.
    summary: str


def current_states(project: Project) -> tuple[CurrentState, ...]:
    """Those nearest the root come first. A file that still has its starter text says nothing, and is left out."""
    classify = project.layout.classify
    paths = [path for path in project.layout.checked_files if _tells_the_present(project, path)]
    paths.sort(key=lambda path: path.count("/"))
    states = []
    for parsed in parse_files(project, paths[:_MAX_FILES]):
        path, text = parsed.source.path, parsed.source.masked_text[:_MAX_CHARACTERS]
        starter = classify(path).traits.get("starter-text")
        if text.strip() and not (starter and starter in text):
            body_start = parsed.page.body_start if parsed.page else 0
            states.append(CurrentState(path, _summary(text, body_start)))
    return tuple(states)


def _tells_the_present(project: Project, path: str) -> bool:
    about = project.layout.classify(path)
    return about.is_foreign and about.role == "current" and bool(about.traits.get("goes-stale"))


def _summary(text: str, body_start: int) -> str:
    """A field for the focus; else what is under a heading about the present; else the newest line, or the first."""
    field = _FOCUS_FIELD.search(text)
    if field:
        return field[1]
    entries = read_entries(text[body_start:], loosely=True)
    passages = [one for one in entries if one.form is not Form.TOPIC and _says_something(one)]
    about_now = [one for one in passages if one.parents[1:] and _NOW_HEADING.search(one.parents[-1].key)]
    passages = about_now or passages
    if not passages:
        return ""
    dated = [one for one in passages if one.is_dated and one.date]
    # Of one day's lines, the last is the newest.
    chosen = max(reversed(dated), key=lambda one: one.date) if dated else passages[0]
    return chosen.text.lstrip("#-*> ")


def _says_something(entry: LogEntry) -> bool:
    return bool(entry.key) and not is_header_line(entry) and not entry.text.startswith("<!--")
