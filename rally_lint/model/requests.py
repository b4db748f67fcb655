"""Questions, failure reports and tasks, and the answers and completion reports that close them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from rally_lint.hosts.names import agent_keys
from rally_lint.model.threads import claims_of
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.text import dates, spelling
from rally_lint.text.wording import shorten

QUESTION, FAILURE, ANSWER, COMPLETION = "question", "failure-report", "answer", "completion-report"
TASK, TASK_START = "task", "task-start"
# For each kind, the part that has its point.
_MAIN_PART = {
    QUESTION: "Question",
    FAILURE: "Help Needed",
    ANSWER: "Answer",
    COMPLETION: "Task",
    TASK: "Description",
    TASK_START: "Overview",
}
_MAX_SUBJECT = 80
_MAX_TEXT = 300
MAX_PATHS = 50


class Placed(Protocol):
    @property
    def path(self) -> str: ...
    @property
    def line(self) -> int: ...
    @property
    def written_at(self) -> float | None: ...


class Note(NamedTuple):
    """One document of those kinds. Its texts are short, and safe to show."""

    kind: str
    path: str
    line: int
    last_line: int
    # Its thread's folder, or else its file.
    thread: str
    author: str
    recipient: str
    # From its heading.
    subject: str
    task: str
    text: str
    has_blanks: bool
    written_at: float | None
    # The paths that it claims, or the globs that a task start gives to its agent.
    paths: Sequence[str] = ()
    # How many with the same words stand above it in its file.
    repeats: int = 0

    @property
    def title(self) -> str:
        """What an answer to it has as its subject."""
        if self.subject:
            return self.subject
        if self.kind in (QUESTION, TASK, TASK_START) and self.text:
            return shorten(self.text, _MAX_SUBJECT)
        return self.task

    @property
    def names(self) -> set[str]:
        """The subjects by which an answer may mean it."""
        return {words_key(name) for name in (self.title, self.task, self.text)} - {""}

    @property
    def identity(self) -> tuple[str, ...]:
        """The same in every copy of its file."""
        words = map(words_key, (self.author, self.recipient, self.subject, self.task, self.text))
        return (self.path, self.kind, *words, str(self.repeats))


class Exchange(NamedTuple):
    """A question or a failure report, and what has become of it."""

    request: Note
    answer: Note | None
    is_task_complete: bool

    @property
    def is_open(self) -> bool:
        return self.answer is None and not self.is_task_complete


def words_key(text: str) -> str:
    return " ".join(spelling.words(text))


def notes_in(parsed: ParsedFile) -> list[Note]:
    documents = [document for document in parsed.of_kind(*_MAIN_PART) if not document.is_instruction]
    notes = []
    seen: Counter[tuple[str, ...]] = Counter()
    for note in (_note(parsed, document) for document in documents):
        notes.append(note._replace(repeats=seen[note.identity]))
        seen[note.identity] += 1
    return notes


def _paths_in(document: Document) -> list[str]:
    ownership = document.root.get("File Ownership")
    if ownership:
        return [glob.text for glob in ownership.entries("exclusive_write")]
    return [claim.path for claim in claims_of(document)]


def _note(parsed: ParsedFile, document: Document) -> Note:
    root, source, kind = document.root, parsed.source, document.kind.name

    def said(part: str) -> str:
        node = root.known(part)
        return shorten(node.text, _MAX_TEXT) if node else ""

    moment = dates.moment_or_none(said("Date"))
    return Note(
        kind=kind,
        path=source.path,
        line=source.position(root.label.start)[0],
        last_line=source.position(root.span.end)[0],
        thread=parsed.classification.thread_folder or source.path,
        author=said("From"),
        recipient=said("To"),
        subject=said("Subject"),
        task=said("Task"),
        text=said(_MAIN_PART[kind]),
        has_blanks=bool(document.placeholders),
        written_at=moment.timestamp() if moment else None,
        paths=tuple(_paths_in(document)[:MAX_PATHS]),
    )


def exchanges(notes: Iterable[Note]) -> list[Exchange]:
    """One for each question and failure report. An answer that still has a blank answers nothing."""
    ordered = sorted(notes, key=lambda note: (note.path, note.line))
    requests = [note for note in ordered if note.kind in (QUESTION, FAILURE)]
    in_thread: dict[str, list[Note]] = {}
    by_name: dict[str, list[Note]] = {}
    for request in requests:
        in_thread.setdefault(request.thread, []).append(request)
        for name in request.names:
            by_name.setdefault(name, []).append(request)

    answers: dict[Note, Note] = {}
    completions: dict[str, list[Note]] = {}
    for note in ordered:
        if note.kind == COMPLETION and words_key(note.task):
            completions.setdefault(words_key(note.task), []).append(note)
        elif note.kind == ANSWER and note.text and not note.has_blanks:
            named = by_name.get(words_key(note.subject), [])
            choices = [
                one for one in _could_be_answered(note, in_thread.get(note.thread, []), named) if one not in answers
            ]
            if choices:
                answers[_likeliest(note, choices)] = note
    return [
        Exchange(one, answers.get(one), any(may_follow(done, one) for done in completions.get(words_key(one.task), [])))
        for one in requests
    ]


def may_follow(later: Placed, earlier: Placed) -> bool:
    if later.path == earlier.path:
        return later.line > earlier.line
    if later.written_at and earlier.written_at:
        return later.written_at >= earlier.written_at
    return True


def _could_be_answered(answer: Note, in_thread: Sequence[Note], named: Sequence[Note]) -> list[Note]:
    """Those of its thread that its subject names, else any of its thread, else those elsewhere that it names."""
    earlier = [request for request in in_thread if may_follow(answer, request)]
    if not earlier:
        return [request for request in named if may_follow(answer, request)]
    named_earlier = [request for request in earlier if request in named]
    return named_earlier or earlier


def _likeliest(answer: Note, requests: Sequence[Note]) -> Note:
    """The last one above it that was put to its author, else the last one."""
    authors = agent_keys(answer.author)
    put_to_author = [request for request in requests if authors & agent_keys(request.recipient)]
    return (put_to_author or requests)[-1]
