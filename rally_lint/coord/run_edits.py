"""Edits to a coord file's text: a new run, a piece, a step's status, a verdict."""

import re
from collections.abc import Mapping, Sequence

from rally_lint.channel.channel import RefusedError
from rally_lint.errors import RallyError
from rally_lint.hosts.names import agent_keys
from rally_lint.model import piece_ids
from rally_lint.model.run import BLOCKING, CRITERIA, LOG, PACKETS, TABLE, Run, Step, means_passed
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.labels import cells_of
from rally_lint.parse.node import Node
from rally_lint.parse.page import LineType
from rally_lint.templates import fill, templates_of
from rally_lint.text import spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit, insertion, paragraph_at
from rally_lint.text.wording import printable, quote, suggestion

STATUSES = {
    "awaiting-dispatch": "⏸️ awaiting dispatch",
    "executing": "🏃 executing",
    "verification-pending": "✅ executed; verification-pending",
    "variance": "⚠️ VARIANCE",
    "pass": "✅ PASS (verifier)",
    "done": "done",
}
_PIECE_BLOCK = lazy(r"^### \{\{PIECE_ID\}\}.*\n\n(?:- .*\n)+\n|^\| \{\{PIECE_ID\}\}.*\n", re.MULTILINE)


def one_line(text: str) -> str:
    """So that a value can start no heading, field, fence or comment."""
    line = printable(" ".join(text.split())).replace("<!--", "&lt;!--")
    return re.sub(r"^(?=[#>|]|```|~~~|[-=*_]{3}|\*\*[^*]*:)", r"\\", line)


def new_run(values: Mapping[str, str]) -> str:
    """The template with no pieces yet."""
    return fill(
        _PIECE_BLOCK.sub("", templates_of("coord")[0].text), {name: one_line(value) for name, value in values.items()}
    )


class RunEditor:
    def __init__(self, parsed: ParsedFile) -> None:
        if parsed.unreadable or parsed.unclosed or parsed.conflict_markers or parsed.page is None:
            raise RallyError(
                f"{printable(parsed.source.path)} does not parse, and was left as it is. `rally-lint check` says why."
            )
        self.source = parsed.source
        self.page = parsed.page
        self.run = Run(parsed.of_kind("coord")[0])

    def _section(self, name: str) -> Node:
        section = self.run.document.root.get(name)
        if section is None:
            raise RallyError(f"{printable(self.source.path)} has no `{name}` section. Add it first.")
        return section

    def _after(self, span: Span) -> int:
        """The start of the line after a span's content, short of a divider and past a closing fence."""
        inside = [
            line for line in self.page.lines if span.start <= line.start < span.end and line.type is not LineType.RULE
        ]
        end = inside[-1].end if inside else span.end
        end = next((fence.body[1] for fence in self.page.fences if fence.body[0] <= end <= fence.body[1]), end)
        return min(self.source.line_span(end).end + 1, len(self.source.text))

    def _at_end_of(self, name: str, block: str) -> Edit:
        section = self._section(name)
        return paragraph_at(
            self.source.text, max(map(self._after, [section.span, *(item.span for item in section.items)])), block
        )

    def step(self, name: str) -> Step:
        ids = piece_ids.ids_in(name, (piece.id for piece in self.run.pieces))
        found = self.run.steps.get(piece_ids.key_of(ids[0])) if len(ids) == 1 else None
        if found is None:
            known = [piece.id for piece in self.run.pieces]
            raise RallyError(
                f"The run has no piece {quote(name)}. "
                f"{suggestion(name, known) if known else 'Add it with `coord piece`.'}"
            )
        return found

    def add_piece(
        self, name: str, title: str, owner: str, packet: Mapping[str, str], criteria: Sequence[str]
    ) -> list[Edit]:
        if not re.fullmatch(r"\w[\w.-]{0,40}", name) or piece_ids.ids_in(name) != [name]:
            raise RallyError(f"{quote(name)} cannot be a piece's id. Use one such as P1.")
        if any(piece_ids.key_of(piece.id) == piece_ids.key_of(name) for piece in self.run.pieces):
            raise RefusedError(f"The run already has a piece {name}.")
        owner = one_line(re.sub(r"[()|]", " ", owner))
        bullets = "".join(
            (
                f"\n- **{label}**{f' ({owner})' * (label == 'Owns')}: "
                f"{value if label in ('Owns', 'Does not own') else one_line(value)}"
            )
            for label, value in packet.items()
        )
        cells = {
            "#": name,
            "Piece": one_line(title),
            "Owner": owner,
            "Status": STATUSES["awaiting-dispatch"],
            "Pending verifier check": "yes",
        }
        return [
            self._at_end_of(PACKETS, f"### {name} — {one_line(title)}\n{bullets}"),
            self._add_row(cells),
            self._at_end_of(CRITERIA, f"### {name}\n" + "".join(f"\n- {one_line(check)}" for check in criteria)),
        ]

    def _add_row(self, cells: Mapping[str, str]) -> Edit:
        section = self._section(TABLE)
        shape = self.run.document.shape.parts[TABLE].shape
        lines = [line for line in self.page.lines if section.span.start <= line.start < section.span.end]
        head = next((line for line in lines if line.type in (LineType.TABLE_HEAD, LineType.TABLE_ROW)), None)
        if head is None or shape is None:
            return self._at_end_of(
                TABLE, "\n".join(map(_row, (list(cells), ["---"] * len(cells), list(cells.values()))))
            )
        parts = [shape.by_label.get(spelling.label_key(name)) for name, _ in cells_of(head)]
        if not any(part and part.name == "#" for part in parts):
            cells = {**cells, "Piece": f"{cells['#']} — {cells['Piece']}"}
        last = (
            section.items[-1].span.end
            if section.items
            else min(self.source.line_span(head.end).end + 1, len(self.source.text))
        )
        return insertion(
            self.source.line_span(last).end, "\n" + _row([cells.get(part.name, "") if part else "" for part in parts])
        )

    def set_status(self, step: Step, status: str) -> list[Edit]:
        cell = step.row.get("Status") if step.row else None
        if cell is None:
            raise RallyError(f"Piece {step.id} has no status in the step table. Add its row first.")
        if means_passed(status) and not step.passed:
            why = (
                f"a {step.blockers[-1].verdict} verdict blocks it"
                if step.blockers
                else "no other agent has logged a PASS"
            )
            raise RefusedError(f"Step {step.id} cannot pass: {why}.")
        return [Edit(cell.span, one_line(status).replace("|", "\\|"))]

    def add_verdict(
        self, step: Step, heading: str, verifier: str, verdict: str, fields: Mapping[str, str]
    ) -> list[Edit]:
        """Entries that would change nothing are refused, because build-loop would take them as clearing the step."""
        if verdict == "PASS" and agent_keys(verifier.partition(":")[0]) <= step.owner_keys:
            raise RefusedError(f"{verifier} owns {step.id}, so its PASS would not count. Another agent must verify it.")
        if verdict == "RESOLVED" and any(entry.verdict == "BLOCKED" for entry in step.blockers):
            raise RefusedError(
                f"Step {step.id} is BLOCKED, which RESOLVED does not lift. It needs a PASS or an OVERRIDE."
            )
        lines = "".join(
            f"\n**{label}:** {one_line(value)}"
            for label, value in {"Step": step.id, "Verdict": verdict, **fields}.items()
            if value
        )
        reopened = (
            self.set_status(step, STATUSES["variance" if verdict == "VARIANCE" else "verification-pending"])
            if verdict in BLOCKING and step.is_marked_passed
            else []
        )
        return [*reopened, self._at_end_of(LOG, f"### {heading}\n{lines}")]


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
