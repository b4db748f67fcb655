"""Reads one place's threads, runs, questions and answers."""

from collections.abc import Collection, Sequence
from pathlib import Path

from rally_lint.coord.run_state import archived
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.lint.cache import Cache
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.run import LintRun
from rally_lint.model.requests import TASK, Note, notes_in
from rally_lint.ops.check import start_run
from rally_lint.ops.threads import ThreadState, threads_in
from rally_lint.ops.waiting.places import Place
from rally_lint.ops.waiting.saved import Saved
from rally_lint.ops.waiting.times import Times
from rally_lint.ops.waiting.topics import Reading, Topic, handoffs_in, run_topic, thread_topic
from rally_lint.parse.document import ParsedFile
from rally_lint.project.parsing import parse_file
from rally_lint.project.project import Project, Version
from rally_lint.results import Part
from rally_lint.review.thread_state import Verdict, verdict_as_written
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import quote

_OPTIONS = CheckOptions(no_baseline=True, despite_problems=True, use_cache=False)
# A file with none of these words has no note, and need not be parsed again.
_NOTE_WORDS = lazy(r"(?i)question|answer|failure|completion|task\W+(for|start)")


class PlaceReader:
    def __init__(self, project: Project, saved: Saved, runs: Sequence[str], parsed: Cache | None = None) -> None:
        """Only the archives of `runs` are read. `parsed` has what another run of this project has parsed already."""
        self._project = project
        self._saved = saved
        self._archives = [archived(Path(path)).as_posix() for path in runs]
        # For each configuration, what has been parsed. Most files are the same in every place.
        self._caches: dict[str, Cache] = {}
        if parsed:
            self._caches[project.settings.origin] = parsed

    def saved_reading(self, place: Place) -> Reading | None:
        saved = self._saved.recall(self._key_of(place))
        return Reading.restored(saved) if saved else None

    def read(self, place: Place) -> Reading:
        try:
            reading = self._read(place)
        except (RallyError, UnreadableError, OSError) as error:
            return Reading(not_checked=[f"its documents ({error})"])
        # Outside git nothing tells that the files are the same, and a missing base may come with a fetch.
        if place.commit and place.fork.base:
            self._saved.remember(self._key_of(place), reading)
        return reading

    def _read(self, place: Place) -> Reading:
        project = open_place(self._project, place)
        run = self._start_run(project)
        wanted = project.layout.checked_files
        if not place.is_read_whole:
            wanted = [path for path in wanted if path in place.own_paths]
        not_checked = [problem.not_checked for problem in project.problems_in(Part.CONFIGURATION)]
        if place.fork.depth and place.fork.base is None:
            not_checked.append("its approvals (this clone has no history that it shares with the default branch)")

        states = _states(run, place, set(wanted), not_checked)
        topics = list(map(thread_topic, states))
        notes: list[Note] = []
        for path in wanted:
            summary, about = run.files.summary(path), project.layout.classify(path)
            if summary is None:
                continue
            if summary.is_broken and (about.holds or about.kind == "coord"):
                not_checked.append(f"all of {quote(path, 200)} (`rally-lint check` says what is wrong)")
            if about.kind == "coord":
                topics += _runs_in(run.files.parsed(path), not_checked)
            elif summary.documents:
                notes += notes_at(run, path)
        for path in self._archives_in(place):
            if project.tree.exists(path):
                topics += _runs_in(parse_file(project, path, project.settings.catalog["coord"]), not_checked)
        topics = [_with_task_subjects(topic, notes) for topic in topics]
        notes = [note for note in notes if note.kind != TASK]
        handoffs = [handoff for state in states for handoff in handoffs_in(state)]
        return _with_times(project, place, Reading(topics, notes, not_checked, handoffs))

    def dated(self, place: Place, handoffs: Sequence[Note]) -> list[Note]:
        key = ("times", _key_of(place), [(one.path, one.line) for one in handoffs])
        moments = self._saved.recall(key)
        if moments is None:
            times = Times(open_place(self._project, place), place, handoffs)
            moments = [times.dated(one).written_at for one in handoffs]
            if place.commit:
                self._saved.remember(key, moments)
        return [one._replace(written_at=moment) for one, moment in zip(handoffs, moments, strict=True)]

    def _archives_in(self, place: Place) -> list[str]:
        return [path for path in self._archives if place.is_read_whole or path in place.own_paths]

    def _key_of(self, place: Place) -> object:
        return _key_of(place), self._archives_in(place)

    def _start_run(self, project: Project) -> LintRun:
        origin = project.settings.origin
        if origin not in self._caches:
            self._caches[origin] = Cache(self._project.root)
            self._caches[origin].use_for(project.settings)
        run = start_run(project, _OPTIONS)
        run.cache.entries = self._caches[origin].entries
        return run


def open_place(project: Project, place: Place) -> Project:
    """`project` is this checkout's."""
    if place.folder:
        return Project(place.folder, Version(base=place.fork.base))
    opened = Project(project.root, Version(commit=place.commit, base=place.fork.base))
    opened.git = project.git
    return opened


def notes_at(run: LintRun, path: str) -> list[Note]:
    if not _NOTE_WORDS.search(run.project.tree.source(path).text):
        return []
    parsed = run.files.parsed(path)
    return notes_in(parsed) if parsed else []


def _key_of(place: Place) -> object:
    folder = str(place.folder) if place.uncommitted else None
    manner = (place.is_read_whole, place.is_default and bool(place.own_paths))
    return "reading", place.commit, place.fork.base, sorted(place.own_paths), place.uncommitted, folder, manner


def _states(run: LintRun, place: Place, paths: Collection[str], not_checked: list[str]) -> list[ThreadState]:
    """Of the threads that have a document in one of the files. Only a new approval is held against git."""
    unmerged = set(place.uncommitted) if place.is_default else place.own_paths
    states, to_check = [], set()
    for turns in run.threads.all_threads():
        files = {turn.path for turn in turns}
        verdict = verdict_as_written(turns)
        if files.isdisjoint(paths):
            continue
        if verdict is not Verdict.NOT_CHECKED:
            states.append(ThreadState(turns, verdict))
        elif files.isdisjoint(unmerged) or run.history is None:
            states.append(ThreadState(turns, Verdict.MERGED))
        else:
            to_check |= files
    if to_check:
        checked = threads_in(run)
        not_checked += [reason for reason in checked.not_checked if reason not in not_checked]
        states += [state for state in checked.states if state.last.path in to_check]
    return states


def _runs_in(parsed: ParsedFile | None, not_checked: list[str]) -> list[Topic]:
    if parsed is None or not parsed.of_kind("coord"):
        return []
    try:
        return [run_topic(parsed)]
    except UnreadableError as error:
        not_checked.append(f"the verdicts in {quote(parsed.source.path, 200)} ({error.reason})")
        return []


def _with_task_subjects(topic: Topic, notes: Sequence[Note]) -> Topic:
    """A task whose heading has no subject goes by its first words."""
    if all(need.kind != "task" for need in topic.needs):
        return topic
    titles = {(note.path, note.line): note.title for note in notes if note.kind == TASK and not note.subject}
    needs = [need._replace(subject=titles.get((need.path, need.line)) or need.subject) for need in topic.needs]
    return topic._replace(needs=needs)


def _with_times(project: Project, place: Place, reading: Reading) -> Reading:
    times = Times(project, place, [*(need for topic in reading.topics for need in topic.needs), *reading.notes])
    topics = [topic._replace(needs=[times.dated(need) for need in topic.needs]) for topic in reading.topics]
    return reading._replace(topics=topics, notes=[times.dated(note) for note in reading.notes])
