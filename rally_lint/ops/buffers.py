"""What `check` would find in an editor's buffers. Whatever has not changed is kept between keystrokes."""

from dataclasses import dataclass, replace
from datetime import date

from rally_lint.errors import UnreadableError
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.reporting import beyond_baseline
from rally_lint.lint.selection import Selection, select
from rally_lint.lint.uncached import unchanged_entries
from rally_lint.ops.check import check, start_run
from rally_lint.own_files import CONFIG_FILE, PYPROJECT
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import parse
from rally_lint.project.project import Project
from rally_lint.results import Diagnostic
from rally_lint.settings import Settings
from rally_lint.text.source import Source, Span
from rally_lint.text.splice import Edit

_OPTIONS = CheckOptions(despite_problems=True)


@dataclass(frozen=True)
class CheckedBuffer:
    source: Source
    findings: tuple[Diagnostic, ...] = ()
    # None for a file that `check` does not parse. It may have blank lines for a long memory's unchanged entries.
    parsed: ParsedFile | None = None
    # Whether an edit of it can change the findings in other buffers.
    affects_others: bool = False
    not_checked: tuple[str, ...] = ()

    @property
    def has_documents(self) -> bool:
        return self.parsed is not None and self.parsed.is_relevant


class OpenBuffers:
    """A project with an editor's buffers laid over it, and what earlier keystrokes found out."""

    def __init__(self, project: Project) -> None:
        self.unsaved: dict[str, bytes] = {}
        self.project = Project(project.root, project.version, self.unsaved)
        self.reload()

    def reload(self) -> None:
        """For when something has changed on disk or in git."""
        self.run = start_run(self.project.afresh(), _OPTIONS)
        self.project = self.run.project
        self.selections: dict[str, Selection] = {}
        self.clean_entries: dict[str, set[unchanged_entries.EntryKey]] = {}

    def close(self, path: str) -> None:
        """Other buffers see the saved file again after the next `reload`."""
        self.unsaved.pop(path, None)

    @property
    def settings(self) -> Settings:
        return self.run.settings

    @property
    def today(self) -> date:
        return self.run.today


def concerns_protocol(buffers: OpenBuffers, source: Source) -> bool:
    """False for ordinary Markdown, whose project need not be watched."""
    about = buffers.project.layout.classify(source.path)
    if about.role or about.kind or about.protection or source.path == CONFIG_FILE:
        return True
    return about.is_checked and parse(source, buffers.settings.catalog).is_relevant


def check_buffer(buffers: OpenBuffers, source: Source) -> CheckedBuffer:
    """The text stands in for the file from now on."""
    path = source.path
    if path in (CONFIG_FILE, PYPROJECT):
        # A configuration that is half typed must not govern the other buffers.
        return _checked_from_scratch(buffers, source)
    buffers.unsaved[path] = source.text.encode(errors="replace")
    chosen = _selection(buffers, path)
    if path not in chosen.paths and path not in chosen.protected:
        buffers.close(path)
        return CheckedBuffer(source)
    try:
        buffers.project.tree.source(path)
    except UnreadableError:
        return _checked_from_scratch(buffers, source)

    parsed, findings = _lint(buffers, source, history_only=path not in chosen.paths)
    shown, _ = beyond_baseline(buffers.run, findings, chosen)
    # The baseline's stale entries are findings in the baseline's own file.
    own = sorted((found for found in shown if found.path == path), key=lambda found: found.order)
    not_checked = []
    if parsed.is_relevant or path in chosen.protected:
        not_checked = [problem.not_checked for problem in buffers.project.problems]
    return CheckedBuffer(
        source,
        tuple(_with_fix_for(source, found, parsed.source) for found in own),
        parsed,
        buffers.run.affects_others(path),
        tuple(not_checked),
    )


def whole_document(buffers: OpenBuffers, checked: CheckedBuffer) -> ParsedFile | None:
    """With no entry left out. None for a buffer that holds no document."""
    if checked.parsed is None or not checked.has_documents:
        return None
    if checked.parsed.source is checked.source:
        return checked.parsed
    return parse(checked.source, buffers.settings.catalog)


def _selection(buffers: OpenBuffers, path: str) -> Selection:
    if path not in buffers.selections:
        about = buffers.project.layout.classify(path)
        is_new = path not in buffers.project.listing.paths
        if is_new and (about.is_readable or about.protection):
            buffers.reload()
        project = buffers.project
        buffers.selections[path] = select(project, [project.root / path], buffers.run.protected, forced=False)
    return buffers.selections[path]


def _checked_from_scratch(buffers: OpenBuffers, source: Source) -> CheckedBuffer:
    project = buffers.project.with_unsaved({source.path: source.text.encode(errors="replace")})
    report = check(project, [project.root / source.path], _OPTIONS)
    return CheckedBuffer(source, tuple(found for found in report.diagnostics if found.path == source.path))


def _lint(buffers: OpenBuffers, source: Source, *, history_only: bool) -> tuple[ParsedFile, list[Diagnostic]]:
    run, path = buffers.run, source.path
    entries = []
    if buffers.project.layout.classify(path).kind == "memory":
        entries = unchanged_entries.entries_to_track(source)
    unchanged = unchanged_entries.still_clean(entries, buffers.clean_entries.pop(path, ()))
    at_base = None
    if unchanged and run.history:
        before = run.linter.change.before.get(path, Source(path, ""))
        unchanged &= unchanged_entries.texts_in(before)
        if unchanged:
            at_base = unchanged_entries.blanked(before, unchanged)

    parsed, findings = run.lint_source(unchanged_entries.blanked(source, unchanged), at_base, history_only=history_only)
    # Where part of the text was not read, an entry with no finding may still have a problem.
    if not (parsed.unclosed or parsed.conflict_markers or parsed.unreadable or parsed.is_broken):
        buffers.clean_entries[path] = unchanged_entries.without_findings(entries, findings)
    return parsed, findings


def _with_fix_for(source: Source, found: Diagnostic, linted: Source) -> Diagnostic:
    """A fix counts characters in the text that was linted, which has the buffer's lines but not all their content."""
    if found.fix is None or linted is source:
        return found

    def in_buffer(offset: int) -> int:
        line, column = linted.position(offset)
        return source.line_starts[line - 1] + column - 1

    edits = (Edit(Span(in_buffer(edit.span.start), in_buffer(edit.span.end)), edit.text) for edit in found.fix.edits)
    return replace(found, fix=replace(found.fix, edits=tuple(edits)))
