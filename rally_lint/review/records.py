"""A handoff or review as one thing that lasts, though its words and its file may change."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from rally_lint.model.review_words import agents_in
from rally_lint.model.threads import Turn
from rally_lint.review.patches import Patch, PatchDigest, key_of, patch_digest_in
from rally_lint.text import spelling
from rally_lint.text.patterns import lazy

_CONTENT_DIGEST = lazy(r"(?i)sha256\s*:\s*[0-9a-z]*|^\W*[0-9a-f]{7,64}\W*$")


@dataclass(eq=False)
class Record:
    # Its latest wording.
    turn: Turn
    # The step that added it. None if the base has it.
    step: int | None
    # For each path that a handoff lists, the step that listed it.
    claimed_in: dict[str, int | None] = field(default_factory=dict)
    is_present: bool = False

    @cached_property
    def digest(self) -> PatchDigest | None:
        return patch_digest_in(self.turn.digest)

    @cached_property
    def digest_text(self) -> str:
        """The patch digest alone, with none of the words around it."""
        return str(self.digest or "")

    def recorded_patch(self, path: str) -> Patch | None:
        return self.digest.patches.get(key_of(path)) if self.digest else None

    @cached_property
    def key(self) -> str:
        """How a later review's digest refers to this one. A change of wording below the heading leaves it alone."""
        return key_of(" ".join([*agents_in(self.turn.author), self.turn.subject, self.digest_text]))


def content_digest_in(turn: Turn) -> str:
    """Nothing if its `Reviewed` field has only other words, such as a date or "all files"."""
    found = _CONTENT_DIGEST.search(turn.digest)
    return "".join(found[0].lower().split()) if found else ""


def identity_of(turn: Turn) -> tuple[str, str]:
    return turn.words, turn.digest


def earlier_records(turns: list[Turn], before: list[Record]) -> list[Record | None]:
    """For each turn that a step leaves, the record that it was before: by the same words first, and then as an edit."""
    found: list[Record | None] = [None] * len(turns)
    unmatched = dict.fromkeys(before)

    def match(likeness: Callable[[Turn], object], is_edit: Callable[[int, Record], bool]) -> None:
        waiting: dict[object, list[Record]] = {}
        for record in reversed(unmatched):
            waiting.setdefault(likeness(record.turn), []).append(record)
        for index, turn in enumerate(turns):
            candidates = waiting.get(likeness(turn))
            if found[index] is None and candidates and is_edit(index, candidates[-1]):
                found[index] = candidates[-1]
                del unmatched[candidates.pop()]

    def keeps_digest(index: int, earlier: Record) -> bool:
        return not _is_renewed(turns[index], earlier)

    def is_retitled(index: int, earlier: Record) -> bool:
        """As against a file that each change writes over, with another subject and another handoff."""
        turn = turns[index]
        if turn.kind == "handoff":
            return keeps_digest(index, earlier) and _body(turn) == _body(earlier.turn)
        answers_new_handoff = index > 0 and turns[index - 1].kind == "handoff" and found[index - 1] is None
        return keeps_digest(index, earlier) and not answers_new_handoff

    match(lambda turn: (turn.path, identity_of(turn)), keeps_digest)
    match(identity_of, keeps_digest)
    match(lambda turn: (turn.path, turn.subject, _who_says_what(turn)), keeps_digest)
    match(lambda turn: (turn.subject, _who_says_what(turn)), keeps_digest)
    match(lambda turn: (turn.path, _who_says_what(turn)), is_retitled)
    return found


def _who_says_what(turn: Turn) -> object:
    return turn.kind, turn.is_rejection, *agents_in(turn.author)


def _body(turn: Turn) -> list[str]:
    return spelling.words(turn.text.partition("\n")[2])


def _is_renewed(turn: Turn, earlier: Record) -> bool:
    """A reviewer may give its approval a new digest. One that the base has is not renewed by a line added to it."""
    if turn.has_patch_digest:
        return turn.digest != earlier.turn.digest
    return earlier.step is not None and content_digest_in(turn) not in ("", content_digest_in(earlier.turn))
