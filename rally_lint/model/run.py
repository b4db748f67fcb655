"""A coord file's pieces, and where its verdicts leave each step."""

from dataclasses import dataclass, field

from rally_lint.hosts.names import agent_key, agent_keys
from rally_lint.model import piece_ids
from rally_lint.model.verdicts import BLOCKING as BLOCKING
from rally_lint.model.verdicts import LOG as LOG
from rally_lint.model.verdicts import SELF_REPORT, verdicts_in
from rally_lint.model.verdicts import VERDICTS as VERDICTS
from rally_lint.model.verdicts import Verdict as Verdict
from rally_lint.parse.document import Document
from rally_lint.parse.node import Node
from rally_lint.text import limits, spelling
from rally_lint.text.secrets import masked
from rally_lint.text.wording import quote

PACKETS = "MECE Ownership Packets per Piece"
TABLE = "Step status"
CRITERIA = "Acceptance criteria per piece"
# The id under which the run as a whole is a step.
WHOLE_RUN = ""
_WHOLE_RUN_NAMES = (["run"], ["the", "run"])
_ALL_NAMES = (["all"], ["all", "pieces"], ["all", "steps"])
_PASSED: dict[tuple[str, ...], str] = {
    (word,): "passed" for word in ("pass", "passed", "done", "complete", "completed", "verified")
}
_MAX_PIECES = 1000


@dataclass(slots=True, eq=False, repr=False)
class Step:
    """A piece, or anything else that a verdict names."""

    id: str
    packet: Node | None = None
    row: Node | None = None
    criteria: Node | None = None
    is_piece: bool = False
    passed: bool = False
    blockers: list[Verdict] = field(default_factory=list)
    # The owner's own PASS or OVERRIDE, if nothing has come since.
    own_pass: Verdict | None = None
    # The entries in doubt that do not block, since the last one that could be read.
    doubts: list[Verdict] = field(default_factory=list)
    # The entries that had the right to unblock it.
    lifts: list[Verdict] = field(default_factory=list)
    # Each part that has ever been blocked, as `part_of` gives it.
    blocked_parts: set[str] = field(default_factory=set)

    @property
    def owner(self) -> str:
        if self.row and self.row.string("Owner"):
            return self.row.string("Owner")
        return self._owner_in_packet

    @property
    def _owner_in_packet(self) -> str:
        owns = self.packet.get("Owns") if self.packet else None
        return owns.remark if owns else ""

    @property
    def owner_keys(self) -> frozenset[str]:
        names = [*spelling.agent_names(self.owner), *spelling.agent_names(self._owner_in_packet)]
        return frozenset(agent_key(name.partition(":")[0]) for name in names)

    @property
    def is_marked_passed(self) -> bool:
        return self.row is not None and means_passed(self.row.string("Status"))

    def is_owned_by(self, verifier: str) -> bool:
        # `nexus:01` is one session of nexus.
        verifiers = agent_keys(verifier.partition(":")[0])
        return bool(verifiers) and verifiers <= self.owner_keys

    def apply(self, entry: Verdict) -> None:
        if entry.verdict in BLOCKING:
            self.passed, self.own_pass, self.doubts = False, None, []
            self.blockers.append(entry)
            self.blocked_parts.add(self.part_of(entry))
        elif entry.doubt:
            self.doubts.append(entry)
        elif self._is_own_word(entry):
            self.own_pass = entry
        elif entry.verdict != SELF_REPORT:
            self._unblock(entry)

    def _is_own_word(self, entry: Verdict) -> bool:
        if entry.verdict == "OVERRIDE" and (entry.is_by_user or agent_key(entry.verifier) == "user"):
            return False
        return entry.verdict in ("PASS", "OVERRIDE", SELF_REPORT) and self.is_owned_by(entry.verifier)

    def _unblock(self, entry: Verdict) -> None:
        left = []
        # If its own part has had a block, it is plain that the entry does not mean the others.
        is_plain = self.part_of(entry) in self.blocked_parts
        for blocker in self.blockers:
            is_too_weak = entry.verdict == "RESOLVED" and blocker.verdict == "BLOCKED"
            if is_too_weak or (is_plain and self._is_on_another_part(blocker, entry)):
                left.append(blocker)
            elif doubt := self._why_it_stands(blocker, entry):
                entry.doubt = doubt
                left.append(blocker)
        self.blockers = left
        if entry.doubt:
            self.doubts.append(entry)
            return
        self.lifts.append(entry)
        if entry.verdict != "RESOLVED" and not left:
            self.passed, self.own_pass, self.doubts = True, None, []

    def _why_it_stands(self, blocker: Verdict, entry: Verdict) -> str | None:
        if entry.node.get("Verdict") is None:
            return "has no `Verdict` field"
        if entry.is_older_than(blocker):
            return f"is dated before the {blocker.verdict} above it"
        if self._is_on_another_part(blocker, entry):
            return f"is on {quote(entry.step_text, 60)}, and the {blocker.verdict} on {quote(blocker.step_text, 60)}"
        return None

    def _is_on_another_part(self, blocker: Verdict, entry: Verdict) -> bool:
        return piece_ids.are_two_parts(self.part_of(blocker), self.part_of(entry))

    def names_two_parts(self, one: str, other: str) -> bool:
        """As `P2-security` and `P2-docs` do. The bare id and the piece's title both mean all of it."""
        return piece_ids.are_two_parts(self.part_in(one), self.part_in(other))

    def part_in(self, text: str) -> str:
        """`security` for `P2-security`, and nothing for all of the step."""
        if self.id == WHOLE_RUN:
            return ""
        title = {word for node in (self.packet, self.row) if node for word in spelling.words(_title_in(node))}
        # These words are shown, and in lower case a token is no longer known for one.
        return " ".join(sorted(piece_ids.words_after(masked(text), self.id) - title))

    def part_of(self, entry: Verdict) -> str:
        return self.part_in(entry.step_text) if len(entry.steps) == 1 else ""


def _title_in(node: Node) -> str:
    return node.string("Piece") or node.text


def means_passed(status: str) -> bool:
    return spelling.choose(status, _PASSED) is not None


class Run:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.steps: dict[str, Step] = {}
        self._read_table()
        self._read_packets()
        self._read_criteria()
        self._piece_ids = [piece.id for piece in self.pieces]
        self.verdicts = verdicts_in(document)
        for entry in self.verdicts:
            entry.steps = self.steps_named(entry.step_text, is_blocking=entry.verdict in BLOCKING)
            names = list(entry.steps)
            if entry.verdict not in BLOCKING and spelling.words(entry.step_text[:300]) in _ALL_NAMES:
                names.append(WHOLE_RUN)
            for name in names:
                self.steps.setdefault(piece_ids.key_of(name), Step(name)).apply(entry)

    @property
    def pieces(self) -> list[Step]:
        return [step for step in self.steps.values() if step.is_piece]

    @property
    def open_verdicts(self) -> list[Verdict]:
        blockers = {blocker for step in self.steps.values() for blocker in step.blockers}
        return [entry for entry in self.verdicts if entry in blockers]

    @property
    def open_doubts(self) -> list[Verdict]:
        """The entries that may have been meant to block or to unblock, and that no later one has made up for."""
        doubts = {entry for step in self.steps.values() for entry in step.doubts}
        return [entry for entry in self.verdicts if entry in doubts]

    def steps_named(self, text: str, *, is_blocking: bool) -> list[str]:
        """By id, else by a piece's title, else as `all`. Where a list is unclear, a block takes it to name more."""
        said = spelling.words(text[:300])
        if not said or (said in _WHOLE_RUN_NAMES and not self._is_piece(said[-1])):
            return [WHOLE_RUN]
        ids = piece_ids.ids_in(text.partition("\n")[0], self._piece_ids)
        if not any(map(self._is_piece, ids)):
            ids = self._named_in_words(text, said) or ids
        for item in piece_ids.items_of(text)[1:]:
            for one in piece_ids.ids_in(item, self._piece_ids):
                is_an_id = self._is_piece(one) or (not self._piece_ids and piece_ids.is_numbered(one))
                if is_an_id and (is_blocking or piece_ids.is_only_an_id(item, one)):
                    ids.append(one)
        return list({piece_ids.key_of(one): one for one in ids}.values()) or [text]

    def _named_in_words(self, text: str, said: list[str]) -> list[str]:
        if said in _ALL_NAMES:
            return list(self._piece_ids)
        titled = [piece.id for piece in self.pieces if piece.row and spelling.words(piece.row.string("Piece")) == said]
        if titled or piece_ids.is_numbered(text):
            return titled
        # What is no piece has no title to leave out, so `release: tag` is not `release: changelog`.
        return [name.strip(" *_`") for name in text[:300].replace("\n", ",").split(",") if spelling.words(name)]

    def _is_piece(self, piece_id: str) -> bool:
        step = self.steps.get(piece_ids.key_of(piece_id))
        return step is not None and step.is_piece

    def _read_table(self) -> None:
        for row in self.document.root.entries(TABLE):
            id_column = "#" if "#" in row.fields else "Piece"
            for step in self._pieces(row.string(id_column)):
                # Of two rows for one piece, the one that claims more is checked.
                if not step.is_marked_passed:
                    step.row = row

    def _read_packets(self) -> None:
        for packet in self.document.root.entries(PACKETS):
            for step in self._pieces(packet.text):
                if step.packet is None:
                    step.packet = packet

    def _read_criteria(self) -> None:
        for criteria in self.document.root.entries(CRITERIA):
            names_a_piece = piece_ids.is_numbered(criteria.text) or any(map(self._knows, self._ids(criteria.text)))
            if not names_a_piece:
                continue
            for step in self._pieces(criteria.text):
                if criteria.fields:
                    step.criteria = criteria

    def _ids(self, text: str) -> list[str]:
        return piece_ids.ids_in(text, [piece.id for piece in self.pieces])

    def _knows(self, piece_id: str) -> bool:
        return piece_ids.key_of(piece_id) in self.steps

    def _pieces(self, text: str) -> list[Step]:
        ids = [] if "{{" in text.partition(" ")[0] else self._ids(text)
        steps = [self.steps.setdefault(piece_ids.key_of(one), Step(one, is_piece=True)) for one in ids]
        if len(self.steps) > _MAX_PIECES:
            raise limits.past_limit(f"it has more than {_MAX_PIECES:,} pieces")
        return steps
