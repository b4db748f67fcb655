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
        owns = self.packet.get("Owns") if self.packet else None
        return (self.row.string("Owner") if self.row else "") or (owns.remark if owns else "")

    @property
    def owner_keys(self) -> frozenset[str]:
        owns = self.packet.get("Owns") if self.packet else None
        names = [name for text in (self.owner, owns.remark if owns else "") for name in spelling.agent_names(text)]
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
        root = document.root
        for row in root.entries(TABLE):
            for step in self._pieces(row.string("#") if "#" in row.fields else row.string("Piece")):
                # Of two rows for one piece, the one that claims more is judged.
                step.row = step.row if step.is_marked_passed else row
        for packet in root.entries(PACKETS):
            for step in self._pieces(packet.text):
                step.packet = step.packet or packet
        for criteria in root.entries(CRITERIA):
            is_piece = piece_ids.is_numbered(criteria.text) or any(map(self._knows, self._ids(criteria.text)))
            for step in self._pieces(criteria.text) if is_piece else []:
                step.criteria = criteria if criteria.fields else step.criteria
        self.verdicts = [self._verdict(entry) for entry in root.entries(LOG)]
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
        verdict, headed = entry.string("Verdict"), str(canonical(log.parts["Verdict"], entry.string("Label")))
        if verdict not in VERDICTS or (verdict == "PASS" and headed in BLOCKING):
            verdict = headed
        return Verdict(entry, verdict, entry.string("Verifier"), self._steps_named(entry.string("Step")) or [""])

    def _steps_named(self, text: str) -> list[str]:
        """By id, else by a piece's title, else as `all`."""
        ids, said = self._ids(text), spelling.words(text[:300])
        if any(map(self._knows, ids)):
            return ids
        if said in (["all"], ["all", "pieces"], ["all", "steps"]):
            return [piece.id for piece in self.pieces] or ids
        return [
            piece.id
            for piece in self.pieces
            if piece.row and said and spelling.words(piece.row.string("Piece")) == said
        ] or ids
