"""Review threads: which files belong together, and in what order their documents came."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from rally_lint.hosts.names import agent_key
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.node import Claim
from rally_lint.text import dates, spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.secrets import masked
from rally_lint.text.source import Span

APPROVED = "Approved"
# The 5 of `gpt5` is no place in a thread.
_ORDINAL = lazy(r"(?:(?<![^\W_])[a-z]?|(?<=\d)t|handoff|review|round|step|task)(\d{1,18})", re.IGNORECASE)
_AUTHOR_FIELD = {"task": "", "handoff": "From", "review": "Reviewer"}


class Turn(NamedTuple):
    """One document of a thread. `author` is a handoff's sender or a review's reviewer."""

    path: str
    line: int
    kind: str
    heading: str
    span: Span
    author: str = ""
    author_span: Span | None = None
    recipient: str = ""
    status: str = ""
    is_final: bool = False
    moment: datetime | None = None
    claims: tuple[Claim, ...] = ()
    digest: str = ""
    # An approval's whole text, and that of the handoff that it answers, if that is in the same file.
    text: str = ""
    answered: str = ""

    @property
    def words(self) -> str:
        """By these an approval is known from one commit to the next."""
        return _plain(self.text)

    @property
    def answers(self) -> str:
        return _plain(self.answered)

    @property
    def stage(self) -> int:
        """Its place in the cycle: task, scaffold, review, correction, approval."""
        if self.kind == "task":
            return 0
        if self.kind == "handoff":
            return 3 if self.is_final else 1
        return 4 if self.is_final else 2

    def is_by_author_of(self, other: "Turn") -> bool:
        """Only a first name is surely a name: what follows a comma may be a remark."""
        mine, theirs = ([agent_key(name) for name in spelling.agent_names(turn.author)] for turn in (self, other))
        return bool(mine and theirs) and (mine[0] in theirs or theirs[0] in mine)


@lru_cache(maxsize=1024)
def _plain(text: str) -> str:
    return " ".join(spelling.words(masked(text)))


class ThreadFile(NamedTuple):
    """Files that share a `link`, a folder or a `Thread` field, are one thread."""

    path: str
    links: frozenset[str]
    turns: tuple[Turn, ...]


def thread_file(parsed: ParsedFile) -> ThreadFile | None:
    documents = [document for document in parsed.of_kind(*_AUTHOR_FIELD) if not document.is_instruction]
    if not documents:
        return None
    path = parsed.source.path
    names = ("".join(spelling.words(masked(document.root.string("Thread")))) for document in documents)
    links = {f"thread:{name}" for name in names if name}
    if folder := parsed.classification.thread_folder:
        links.add(f"folder:{folder}")
    return ThreadFile(path, frozenset(links), tuple(_turns(parsed, documents)))


def claims_of(document: Document) -> tuple[Claim, ...]:
    return tuple(claim for node in document.root.fields.values() for claim in node.claims)


def _turns(parsed: ParsedFile, documents: list[Document]) -> Iterator[Turn]:
    handoff = Span(0, 0)
    for document in documents:
        if document.kind.name == "handoff":
            handoff = document.root.span
        yield _turn(parsed, document, handoff)


def _turn(parsed: ParsedFile, document: Document, handoff: Span) -> Turn:
    root, kind = document.root, document.kind.name
    author, date = root.known(_AUTHOR_FIELD[kind]), root.known("Date")
    status = root.string("Status") if kind == "review" else ""
    return Turn(
        path=parsed.source.path,
        line=parsed.source.position(root.label.start)[0],
        kind=kind,
        heading=root.text,
        span=root.label,
        author=author.text if author else "",
        author_span=author.span if author else None,
        recipient=root.string("To") or root.string("Agent"),
        status=status,
        is_final=status == APPROVED or "Ready for Final Approval" in root.fields,
        moment=dates.moment_or_none(date.text) if date else None,
        claims=claims_of(document),
        digest=root.string("Reviewed"),
        text=parsed.source.slice(root.span) if status == APPROVED else "",
        answered=parsed.source.slice(handoff) if status == APPROVED else "",
    )


def grouped(files: Iterable[ThreadFile]) -> list[list[ThreadFile]]:
    """The files of each thread."""
    files = list(files)
    by_link: dict[str, list[ThreadFile]] = {}
    for file in files:
        for link in file.links:
            by_link.setdefault(link, []).append(file)
    threads, seen = [], set()
    for first in files:
        thread, waiting = [], [first]
        while waiting:
            file = waiting.pop()
            if file.path not in seen:
                seen.add(file.path)
                thread.append(file)
                waiting += [other for link in file.links for other in by_link.pop(link, [])]
        if thread:
            threads.append(thread)
    return threads


def in_order(files: list[ThreadFile]) -> tuple[Turn, ...]:
    """By date if every file has one, then by the numbers in the names if every name has some, then by the cycle."""
    moments = {file.path: next((turn.moment for turn in file.turns if turn.moment), None) for file in files}
    numbers = {file.path: tuple(map(int, _ORDINAL.findall(file.path.rpartition("/")[2]))) for file in files}
    dated, numbered = all(moments.values()), all(numbers.values())
    # A date with no time says nothing about its order within that day.
    timed = all(moment and (moment.hour or moment.minute) for moment in moments.values())

    def place(file: ThreadFile) -> tuple[float, tuple[int, ...], int, tuple[int, ...], str]:
        moment = moments[file.path]
        when = 0.0
        if dated and moment:
            when = moment.timestamp() if timed else moment.toordinal()
        shared_numbering = numbers[file.path] if numbered else ()
        return when, shared_numbering, file.turns[0].stage, numbers[file.path], file.path

    return tuple(turn for file in sorted(files, key=place) for turn in file.turns)


def reviews_with_handoffs(thread: Iterable[Turn]) -> Iterator[tuple[Turn, Turn | None]]:
    """Each review, with the handoff that it answers."""
    handoff = None
    for turn in thread:
        if turn.kind == "handoff":
            handoff = turn
        elif turn.kind == "review":
            yield turn, handoff
