"""Checks open buffers, keeping between keystrokes whatever has not changed."""

from dataclasses import dataclass, field
from pathlib import Path

from rally_lint.history.trimming import chunks
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.run import LintRun
from rally_lint.ops.project import open_project
from rally_lint.parse.document import ParsedFile
from rally_lint.project.project import Project
from rally_lint.results import Diagnostic
from rally_lint.rules.registry import BY_NAME
from rally_lint.text.source import Source

_WORTH_THINNING = 20_000


@dataclass
class Buffer:
    """`checked` may lack a long memory's untouched entries, but has every line in its true place."""

    project: "OpenProject"
    source: Source
    raw: str
    checked: ParsedFile | None = None
    findings: list[Diagnostic] = field(default_factory=list)

    @property
    def newline(self) -> str:
        return "\r\n" if "\r\n" in self.raw else "\n"


class OpenProject:
    def __init__(self, project: Project) -> None:
        self.unsaved: dict[str, bytes] = {}
        self.project = Project(project.root, unsaved=self.unsaved)
        self.reload()

    def reload(self) -> None:
        """A problem in the configuration or the base is kept in `trouble`, and all else is still checked."""
        self.project = self.project.afresh()
        self._clean: dict[str, set[tuple[str, str]]] = {}
        self.baseline = self.project.baseline
        self.session = LintRun(self.project, CheckOptions(despite_problems=True))
        self.trouble = next((f"Not checked: {problem.not_checked}" for problem in self.project.problems), None)

    @classmethod
    def around(cls, path: Path) -> "OpenProject":
        return cls(open_project(path))

    def check(self, buffer: Buffer) -> None:
        source = buffer.source
        self.unsaved[source.path] = source.text.encode(errors="replace")
        if source.path not in self.project.listing.paths and self.project.layout.classify(source.path).is_readable:
            self.reload()
        if not self.project.layout.classify(source.path).is_checked:
            buffer.checked, buffer.findings = None, []
            return
        entries = self._entries(source)
        past = self.session.linter.change.before.get(source.path) if self.session.history and entries else None
        # An entry that was clean, and is as it was at the base, has nothing to add.
        idle = {text for topic, text, _ in entries if (topic, text) in self._clean.get(source.path, ())}
        idle -= {text for topic, text, _ in entries if (topic, text) not in self._clean.get(source.path, ())}
        idle &= {text for text, _ in chunks(past.text)} if past else set() if self.session.history else idle
        buffer.checked, found = self.session.lint_source(
            _thinned(source, idle), _thinned(past, idle) if past and idle else None
        )
        if (
            buffer.checked.unclosed
            or buffer.checked.conflict_markers
            or buffer.checked.unreadable
            or buffer.checked.is_broken
        ):
            entries = []
        lines = {one.line for one in found}
        self._clean[source.path] = {
            (topic, text) for topic, text, at in entries if lines.isdisjoint(range(at, at + text.count("\n") + 1))
        }
        soft = [one for one in found if not BY_NAME[one.rule].is_guard]
        buffer.findings = [one for one in found if BY_NAME[one.rule].is_guard] + (
            self.baseline.sift(soft)[0] if self.baseline else soft
        )

    def _entries(self, source: Source) -> list[tuple[str, str, int]]:
        """A long memory's dated entries, each with the headings above it and its line."""
        catalog = self.project.settings.catalog
        if (
            len(source.text) < _WORTH_THINNING
            or catalog.kind_at(source.path) is not catalog["memory"]
            or "rally-lint: ignore" in source.text
        ):
            return []
        found, topic, offset = [], "", 0
        for text, is_entry in chunks(source.text):
            offset = source.text.index(text, offset)
            if not is_entry:
                topic += text.partition("\n")[0]
            elif "amends" not in (lowered := text.lower()) and "redacts" not in lowered:
                found.append((topic, text, source.position(offset)[0]))
            offset += len(text)
        return found


def _thinned(source: Source, idle: set[str]) -> Source:
    pieces, position = [], 0
    for text, _ in chunks(source.text) if idle else ():
        start = source.text.index(text, position)
        pieces += [source.text[position:start], "\n" * text.count("\n") if text in idle else text]
        position = start + len(text)
    return Source(source.path, "".join(pieces) + source.text[position:]) if idle else source
