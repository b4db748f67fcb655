"""A coord file's pieces, and where its verdicts leave each step."""

from dataclasses import dataclass, field

from rally_lint.hosts.names import agent_key, agent_keys
from rally_lint.model import piece_ids
from rally_lint.parse.document import Document
from rally_lint.parse.node import Node
from rally_lint.parse.values import canonical
from rally_lint.text import limits, spelling

PACKETS = "MECE Ownership Packets per Piece"
TABLE = "Step status"
CRITERIA = "Acceptance criteria per piece"
LOG = "Verifier feedback log"
BLOCKING = ("VARIANCE", "BLOCKED")
VERDICTS = ("PASS", *BLOCKING, "RESOLVED", "OVERRIDE")
_PASSED: dict[tuple[str, ...], str] = {
    (word,): "passed" for word in ("pass", "passed", "done", "complete", "completed", "verified")
}
_MAX_PIECES = 1000


@dataclass(slots=True, eq=False)
class Verdict:
    node: Node
    verdict: str
    verifier: str
    steps: list[str]


@dataclass(slots=True, eq=False)
class Step:
    """A piece, or anything else that a verdict names."""

    id: str
    packet: Node | None = None
    row: Node | None = None
    criteria: Node | None = None
    is_piece: bool = False
    passed: bool = False
    blockers: list[Verdict] = field(default_factory=list)
    # The owner's own PASS, if nothing has come since.
    own_pass: Verdict | None = None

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

    def apply(self, entry: Verdict) -> None:
        # `nexus:01` is one session of nexus.
        verifiers = agent_keys(entry.verifier.partition(":")[0])
        if entry.verdict == "PASS" and verifiers and verifiers <= self.owner_keys:
            self.own_pass = entry
        elif entry.verdict in ("PASS", "OVERRIDE"):
            self.passed, self.blockers, self.own_pass = True, [], None
        elif entry.verdict in BLOCKING:
            self.passed, self.own_pass = False, None
            self.blockers.append(entry)
        elif entry.verdict == "RESOLVED":
            self.blockers = [blocker for blocker in self.blockers if blocker.verdict == "BLOCKED"]


def means_passed(status: str) -> bool:
    return spelling.choose(status, _PASSED) is not None


class Run:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.steps: dict[str, Step] = {}
        self._read_table()
        self._read_packets()
        self._read_criteria()
        self.verdicts = [self._verdict(entry) for entry in document.root.entries(LOG)]
        for entry in self.verdicts:
            for name in entry.steps:
                self.steps.setdefault(piece_ids.key_of(name), Step(name)).apply(entry)

    @property
    def pieces(self) -> list[Step]:
        return [step for step in self.steps.values() if step.is_piece]

    @property
    def open_verdicts(self) -> list[Verdict]:
        blockers = {blocker for step in self.steps.values() for blocker in step.blockers}
        return [entry for entry in self.verdicts if entry in blockers]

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
        return piece_ids.ids_in(text, (step.id for step in self.steps.values() if step.is_piece))

    def _knows(self, piece_id: str) -> bool:
        return piece_ids.key_of(piece_id) in self.steps

    def _pieces(self, text: str) -> list[Step]:
        ids = [] if "{{" in text.partition(" ")[0] else self._ids(text)
        steps = [self.steps.setdefault(piece_ids.key_of(one), Step(one, is_piece=True)) for one in ids]
        if len(self.steps) > _MAX_PIECES:
            raise limits.past_limit(f"it has more than {_MAX_PIECES:,} pieces")
        return steps

    def _verdict(self, entry: Node) -> Verdict:
        """The heading decides if the field is unusable, or would clear what the heading blocks."""
        log = self.document.shape.parts[LOG].shape
        assert log is not None
        verdict = entry.string("Verdict")
        in_heading = str(canonical(log.parts["Verdict"], entry.string("Label")))
        if verdict not in VERDICTS or (verdict == "PASS" and in_heading in BLOCKING):
            verdict = in_heading
        steps = self._steps_named(entry.string("Step"))
        if not steps:
            steps = [""]  # The run as a whole.
        return Verdict(entry, verdict, entry.string("Verifier"), steps)

    def _steps_named(self, text: str) -> list[str]:
        """By id, else by a piece's title, else as `all`."""
        ids, said = self._ids(text), spelling.words(text[:300])
        if any(map(self._knows, ids)):
            return ids
        named = []
        if said in (["all"], ["all", "pieces"], ["all", "steps"]):
            named = self.pieces
        elif said:
            named = [piece for piece in self.pieces if piece.row and spelling.words(piece.row.string("Piece")) == said]
        if not named:
            return ids
        return [piece.id for piece in named]
