"""Edits to a coord file's text: a new run, a piece, a step's status, a verdict."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from rally_lint.coord.own_word import ASK_THE_USER
from rally_lint.coord.packets import Packet
from rally_lint.coord.refusal import RefusedError
from rally_lint.errors import RallyError
from rally_lint.model import build_loop, piece_ids
from rally_lint.model.run import BLOCKING, CRITERIA, LOG, PACKETS, TABLE, Run, Step, Verdict, means_passed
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
    template = _PIECE_BLOCK.sub("", templates_of("coord")[0].text)
    return fill(template, {name: one_line(value) for name, value in values.items()})


class RunEditor:
    """Each method gives edits, and changes nothing. It raises `RefusedError` for what the protocol does not allow."""

    def __init__(self, parsed: ParsedFile) -> None:
        if parsed.unreadable or parsed.unclosed or parsed.conflict_markers or parsed.page is None:
            raise RallyError(
                f"{printable(parsed.source.path)} does not parse, and was left as it is. `rally-lint check` says why."
            )
        self.source = parsed.source
        self.page = parsed.page
        self.run = Run(parsed.of_kind("coord")[0])

    def piece(self, name: str) -> Step:
        known = [piece.id for piece in self.run.pieces]
        ids = piece_ids.ids_in(name, known)
        if len(ids) == 1 and piece_ids.key_of(ids[0]) in self.run.steps:
            return self.run.steps[piece_ids.key_of(ids[0])]
        remedy = suggestion(name, known) if known else "Add it with `coord piece`."
        raise RallyError(f"The run has no piece {quote(name)}. {remedy}")

    def step_for_verdict(self, name: str) -> Step:
        """A run with no pieces may have a verdict on anything, and what is blocked or in doubt can be settled."""
        named = self.run.steps_named(name, is_blocking=True)
        step = self.run.steps.get(piece_ids.key_of(named[0]))
        if len(named) == 1 and step and (step.blockers or step.doubts):
            return step
        if not self.run.pieces:
            return self.run.steps.get(piece_ids.key_of(name), Step(name))
        if len(named) > 1:
            raise RallyError(f"{quote(name)} names several steps. Log a verdict on each.")
        return self.piece(name)

    def add_piece(self, name: str, title: str, owner: str, packet: Packet, criteria: Sequence[str]) -> list[Edit]:
        if not re.fullmatch(r"\w[\w.-]{0,40}", name) or piece_ids.ids_in(name) != [name]:
            raise RallyError(f"{quote(name)} cannot be a piece's id. Use one such as P1.")
        if any(piece_ids.key_of(piece.id) == piece_ids.key_of(name) for piece in self.run.pieces):
            raise RefusedError(f"The run already has a piece {name}.")
        title = one_line(title)
        owner = one_line(re.sub(r"[()|]", " ", owner))
        packet_lines = [
            f"### {name} — {title}",
            "",
            f"- **Owns** ({owner}): {_globs(packet.owns)}",
            f"- **Does not own**: {_globs(packet.does_not_own) or 'anything else'}",
            f"- **Interface contract**: {one_line(packet.contract)}",
            f"- **Integration checkpoint**: {one_line(packet.checkpoint)}",
        ]
        cells = {
            "#": name,
            "Piece": title,
            "Owner": owner,
            "Status": STATUSES["awaiting-dispatch"],
            "Pending verifier check": "yes",
        }
        criteria_lines = [f"### {name}", "", *(f"- {one_line(check)}" for check in criteria)]
        return [self._append(PACKETS, packet_lines), self._add_row(cells), self._append(CRITERIA, criteria_lines)]

    def set_status(self, step: Step, status: str) -> list[Edit]:
        cell = step.row.get("Status") if step.row else None
        if cell is None:
            raise RallyError(f"Piece {step.id} has no status in the step table. Add its row first.")
        if means_passed(status) and not step.passed:
            why = "no other agent has logged a PASS"
            if step.blockers:
                why = f"a {step.blockers[-1].verdict} verdict blocks it"
            raise RefusedError(f"Step {step.id} cannot pass: {why}.")
        return [Edit(cell.span, _cell(one_line(status)))]

    def add_verdict(
        self, step: Step, name: str, verifier: str, verdict: str, fields: Mapping[str, str], now: datetime
    ) -> list[Edit]:
        """Entries that would change nothing are refused, because build-loop would take them as clearing the step.

        `name` is what the caller called the step.
        """
        if verdict == "PASS" and step.is_owned_by(verifier):
            raise RefusedError(f"{verifier} owns {step.id}, so its PASS would not count. Another agent must verify it.")
        if verdict == "OVERRIDE" and step.is_owned_by(verifier) and not fields.get("By") and verifier != "user":
            raise RefusedError(f"{verifier} owns {step.id}, so its OVERRIDE would not count. {ASK_THE_USER}")
        if verdict == "RESOLVED" and any(entry.verdict == "BLOCKED" for entry in _blockers_meant(step, name)):
            raise RefusedError(
                f"Step {step.id} is BLOCKED, which RESOLVED does not lift. It needs a PASS or an OVERRIDE."
            )
        edits = []
        if verdict in BLOCKING and step.is_marked_passed:
            reopened = "variance" if verdict == "VARIANCE" else "verification-pending"
            edits += self.set_status(step, STATUSES[reopened])
        # build-loop reads only these characters in a heading's name. `nexus:01` is one session of nexus.
        author = re.sub(r"[^A-Za-z0-9_-]+", "_", verifier.partition(":")[0])
        if not spelling.words(author):
            author = "agent"
        spellings = [self._spelling_of(step, name)]
        if verdict not in BLOCKING and step.blockers:
            spellings = self._spellings_to_lift(step, name)
            fields = {**fields, "After": _later_time(step.blockers, now)}
        lines = []
        for spelt in spellings:
            lines += ["", f"### {now:%Y-%m-%d %H:%M} UTC — {author} {verdict}", ""]
            for label, value in {"Step": spelt, "Verdict": verdict, **fields}.items():
                if value:
                    lines.append(f"**{label}:** {one_line(value)}")
        return [*edits, self._append(LOG, lines[1:])]

    def _spelling_of(self, step: Step, name: str) -> str:
        """A verdict on `P2-security` keeps that name, or a PASS on `P2-docs` would lift it."""
        if step.is_piece and step.part_in(name):
            return name
        return step.id or "run"

    def _spellings_to_lift(self, step: Step, name: str) -> list[str]:
        """build-loop compares steps exactly, so each spelling under which this one is blocked gets an entry."""
        blockers = _blockers_meant(step, name)
        if not blockers and step.part_in(name) in step.blocked_parts:
            return [name]
        if not blockers:
            blocked = quote(step.blockers[0].step_text)
            raise RefusedError(f"The block is on {blocked}, and not on {quote(name)}. Name that, or all of {step.id}.")
        spellings = []
        for blocker in blockers:
            as_lift = self.run.steps_named(blocker.step_text, is_blocking=False)
            is_alone = len(blocker.steps) == len(as_lift) == 1 and bool(blocker.step_text)
            spellings.append(blocker.step_text if is_alone else step.id or "run")
        return list(dict.fromkeys(spellings))

    def blocked_only_for_build_loop(self) -> list[str]:
        """The steps, as they are spelt, that build-loop's parser holds blocked and the protocol does not."""
        ours = {self.source.position(entry.node.label.start)[0] for entry in self.run.open_verdicts}
        latest = build_loop.latest(build_loop.entries(self.source.text))
        return [step for step, entry in latest.items() if entry.blocks and entry.line not in ours]

    def _section(self, name: str) -> Node:
        section = self.run.document.root.get(name)
        if section is None:
            raise RallyError(f"{printable(self.source.path)} has no `{name}` section. Add it first.")
        return section

    def _append(self, section_name: str, lines: Sequence[str]) -> Edit:
        section = self._section(section_name)
        spans = [section.span, *(item.span for item in section.items)]
        return paragraph_at(self.source.text, max(map(self._after, spans)), "\n".join(lines))

    def _after(self, span: Span) -> int:
        """The start of the line after a span's content, short of a divider and past a closing fence."""
        content = [
            line for line in self.page.lines if span.start <= line.start < span.end and line.type is not LineType.RULE
        ]
        end = content[-1].end if content else span.end
        for fence in self.page.fences:
            if fence.body[0] <= end <= fence.body[1]:
                return self._next_line(fence.body[1])
        return self._next_line(end)

    def _next_line(self, offset: int) -> int:
        return min(self.source.line_span(offset).end + 1, len(self.source.text))

    def _add_row(self, cells: Mapping[str, str]) -> Edit:
        """In the order of the table's own columns."""
        section = self._section(TABLE)
        shape = self.run.document.shape.parts[TABLE].shape
        table_lines = [
            line
            for line in self.page.lines
            if section.span.start <= line.start < section.span.end
            and line.type in (LineType.TABLE_HEAD, LineType.TABLE_ROW)
        ]
        if not table_lines or shape is None:
            return self._append(TABLE, [_row(list(cells)), _row(["---"] * len(cells)), _row(list(cells.values()))])

        head = table_lines[0]
        parts = [shape.by_label.get(spelling.label_key(label)) for label, _ in cells_of(head)]
        columns = [part.name if part else "" for part in parts]
        if "#" not in columns:
            cells = {**cells, "Piece": f"{cells['#']} — {cells['Piece']}"}
        # With no rows yet, the last line is the one of dashes under the head.
        in_last_line = section.items[-1].span.end if section.items else self._next_line(head.end)
        row = _row([cells.get(column, "") for column in columns])
        return insertion(self.source.line_span(in_last_line).end, f"\n{row}")


def _blockers_meant(step: Step, name: str) -> list[Verdict]:
    return [one for one in step.blockers if len(one.steps) > 1 or not step.names_two_parts(name, one.step_text)]


def _later_time(blockers: Sequence[Verdict], now: datetime) -> str:
    """The time of a block that is dated ahead, as an agent with no clock may date it. Empty if there is none."""
    latest = max(filter(None, (one.moment for one in blockers)), default=now)
    if latest <= now:
        return ""
    return f"{latest.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _globs(globs: Sequence[str]) -> str:
    return ", ".join(f"`{glob}`" for glob in globs)


def _cell(text: str) -> str:
    return text.replace("|", "\\|")


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(map(_cell, cells)) + " |"
