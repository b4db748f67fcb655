"""Review threads: which files belong together, and in what order their documents came."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from rally_lint.model.review_words import agents_in, is_unconditional, is_withheld
from rally_lint.parse.document import Document, ParsedFile
from rally_lint.parse.node import Claim, Node
from rally_lint.text import dates, spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.secrets import masked
from rally_lint.text.source import Span

APPROVED = "Approved"
# The 5 of `gpt5` is no place in a thread.
_ORDINAL = lazy(r"(?:(?<![^\W_])[a-z]?|(?<=\d)t|handoff|review|round|step|task)(\d{1,18})", re.IGNORECASE)
_AUTHOR_FIELD = {"task": "", "handoff": "From", "review": "Reviewer"}
DIGEST_FIELD = {"task": "", "handoff": "Handed Off", "review": "Reviewed"}
# The rest of a value that was wrapped: a next line that starts in lower case, and is no field.
_RUNS_ON = lazy(r"[ \t]*\r?\n[ \t]*([a-z][^:\n]*)(?:\n|$)")
# The name that `new` gives a file which it adds to a thread's folder.
_ADDED_BY_NEW = lazy(r"/(\d{2,4})-(?:task|handoff|review)\.md$")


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
    # `Approved` only if that is unconditional. Else the status is as it is written.
    status: str = ""
    status_span: Span | None = None
    is_final: bool = False
    moment: datetime | None = None
    claims: tuple[Claim, ...] = ()
    # The value of `Reviewed` or `Handed Off`.
    digest: str = ""
    # The whole document, which starts where `span` does.
    text: str = ""

    @property
    def words(self) -> str:
        """By these a document is known, wherever it is and however it is wrapped. Its digest is not among them."""
        return _plain(self.text, self.digest, DIGEST_FIELD[self.kind])

    @property
    def subject(self) -> str:
        """The words of the heading, after its kind."""
        return " ".join(spelling.words(self.heading.partition(":")[2] or self.heading))

    @property
    def listed(self) -> list[str]:
        return [claim.path for claim in self.claims]

    @property
    def is_approval(self) -> bool:
        return self.status == APPROVED

    @property
    def is_rejection(self) -> bool:
        """Whatever a review says other than a plain yes."""
        return self.kind == "review" and not self.is_approval

    @property
    def has_patch_digest(self) -> bool:
        return "patch:" in self.digest

    @property
    def stated_at(self) -> int:
        """The offset by which it has said what it is: the end of a review's status, or else of the heading."""
        return max(self.span.end, self.status_span.end if self.status_span else 0)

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
        mine, theirs = agents_in(self.author), agents_in(other.author)
        return bool(mine and theirs) and (mine[0] in theirs or theirs[0] in mine)


@lru_cache(maxsize=4096)
def _plain(text: str, digest: str, label: str) -> str:
    if digest:
        text = re.sub(rf"(?i){label}[\W_]*\0", "", text.replace(digest, "\0"))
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
    return ThreadFile(path, frozenset(links), tuple(_turn(parsed, document) for document in documents))


def claims_of(document: Document) -> tuple[Claim, ...]:
    return tuple(claim for node in document.root.fields.values() for claim in node.claims)


def _turn(parsed: ParsedFile, document: Document) -> Turn:
    root, kind = document.root, document.kind.name
    author, date = root.known(_AUTHOR_FIELD[kind]), root.known("Date")
    status_node = root.get("Status") if kind == "review" else None
    status = root.string("Status") if status_node else ""
    if status_node and status == APPROVED:
        status = _strict_status(parsed, root, status_node)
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
        status_span=status_node.span if status_node else None,
        is_final=status == APPROVED or "Ready for Final Approval" in root.fields,
        moment=dates.moment_or_none(date.text) if date else None,
        claims=claims_of(document),
        digest=root.string(DIGEST_FIELD[kind]),
        text=parsed.source.slice(root.span) if kind != "task" else "",
    )


def _strict_status(parsed: ParsedFile, review: Node, status: Node) -> str:
    """`Approved`, or else the words that take it back."""
    wrapped = _RUNS_ON.match(parsed.source.text, status.span.end)
    said = f"{status.text} {wrapped[1]}" if wrapped else status.text
    if not is_unconditional(said):
        return said
    if is_withheld(review.string("Approval")):
        return f"Approval: {review.string('Approval')}"
    return APPROVED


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

    added = _added_last(files)

    def place(file: ThreadFile) -> tuple[float, tuple[int, ...], int, int, tuple[int, ...], str]:
        moment = moments[file.path]
        when = 0.0
        if dated and moment:
            when = moment.timestamp() if timed else moment.toordinal()
        shared_numbering = numbers[file.path] if numbered else ()
        return when, shared_numbering, added.get(file.path, 0), file.turns[0].stage, numbers[file.path], file.path

    return tuple(turn for file in sorted(files, key=place) for turn in file.turns)


def _added_last(files: list[ThreadFile]) -> dict[str, int]:
    """In a folder of names with no numbers, `new` numbers its file past all that were there."""
    found = ((file.path, _ADDED_BY_NEW.search(file.path)) for file in files)
    numbers = {path: int(number[1]) for path, number in found if number}
    return {path: number for path, number in numbers.items() if number > len(files) - len(numbers)}


def reviews_with_handoffs(thread: Iterable[Turn]) -> Iterator[tuple[Turn, Turn | None]]:
    """Each review, with the handoff that it answers."""
    handoff = None
    for turn in thread:
        if turn.kind == "handoff":
            handoff = turn
        elif turn.kind == "review":
            yield turn, handoff
