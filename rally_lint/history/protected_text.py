"""A protected file as the words that must survive, grouped by entry and topic."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from rally_lint.kinds.catalog import Catalog
from rally_lint.model import memory
from rally_lint.model.run import VERDICTS, Run
from rally_lint.parse.blocks import read_page
from rally_lint.parse.directives import DIRECTIVE
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import CONFLICT_MARKER, parse
from rally_lint.parse.inline import blanked
from rally_lint.parse.labels import labels_of
from rally_lint.parse.page import Line, LineType, Page
from rally_lint.parse.passage import Passage
from rally_lint.text.limits import Budget
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span
from rally_lint.text.spelling import UNSPACED

_UNSPACED = lazy(f"[{UNSPACED}\uff00-\uff65]")
_MARKERS = lazy(r"(?:\s*(?:>|[-*+•◦▪‣](?=\s)|\d{1,9}[.)](?=\s)|#{1,6}(?=\s))){0,1000}")
_REGION = lazy(r"<!--\s*rally-lint:\s*(mutable|end)\s*-->")
_CLOSER = lazy(r"\s*\n[ >]*(?:`{3,}|~{3,}) *(?=\n|$)|\n *(?:=+|-+) *(?=\n|$)")
_CONFLICT_DIVIDER = lazy(r"^={7}$", re.MULTILINE)


@dataclass(slots=True, eq=False)
class Row:
    """A line, without what may change freely: white space, bullets and heading marks."""

    words: str
    span: Span
    line: Line
    # Inside a fence or a comment.
    hidden: bool
    mutable: bool = False
    # After a fence that is never closed, where nothing can be said of its structure.
    adrift: bool = False
    # In a closed fence, the indentation and signs before the words, which matter in code.
    margin: str | None = None

    @property
    def is_field(self) -> bool:
        return any(label.strong for label in labels_of(self.line))


@dataclass(slots=True, eq=False)
class Block:
    """Rows `first` to `end`: an entry with all that is under it, or a topic up to its first subheading."""

    heading: Row | None
    first: int
    end: int
    is_entry: bool = False
    parent: "Block | None" = None
    rows: list[Row] = field(default_factory=list)

    @property
    def key(self) -> str:
        return self.heading.words if self.heading else ""

    @property
    def title(self) -> str:
        return self.heading.line.text if self.heading else ""

    @property
    def topics(self) -> tuple[str, ...]:
        """The headings above it, short of the file's title."""
        above = self.parent
        is_topic = above is not None and above.heading is not None and (above.parent or above.heading.line.level > 1)
        return (above.title, *above.topics) if above and is_topic else ()

    @property
    def content(self) -> tuple[tuple[str, bool], ...]:
        return tuple(((row.margin or "") + row.words, row.hidden) for row in self.rows)


def normalised(text: str) -> str:
    if not text.isascii():
        text = _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFC", text).replace("\ufeff", ""))
    if "|" in text:
        text = text.replace("|", " | ")
    return " ".join(text.split())


class ProtectedText:
    """`kind` is `memory`, `coord` or `system`. Raises `UnreadableError` for a file past a limit."""

    def __init__(self, source: Source, catalog: Catalog, kind: str, parsed: ParsedFile | None = None) -> None:
        self.source = source
        text = _without_conflict_markers(source.text)
        if parsed is None or text != source.text or parsed.kind is not catalog[kind]:
            parsed = parse(Source("ledger.md", text), catalog, catalog[kind])
        if parsed.unreadable:
            raise parsed.unreadable
        self.parsed = parsed
        self.page = parsed.page or read_page(Passage(text, Budget()), catalog.title)
        self.regions = _mutable_regions(self.page)
        self.rows = self._rows(text)
        self._verdicts = {entry.node: entry for one in parsed.of_kind("coord") for entry in Run(one).verdicts}
        self.entries = {entry.label.start: entry for entry in self._verdicts or memory.entries_of(parsed)}
        self.blocks = self._blocks()

    def _rows(self, text: str) -> list[Row]:
        rows = []
        front = re.finditer(r"\S(?:[^\n]*\S)?", text[: self.page.body_start])
        lines = [
            Line(LineType.TEXT, found.start(), found[0], starts_paragraph=True) for found in front if found[0] != "---"
        ]
        open_at = min((one.span.start for one in self.parsed.unclosed), default=len(text))
        openers = [fence.opener[0] for fence in self.page.fences]
        for line in lines + self.page.lines:
            whole = self.source.line_span(line.start)
            written, margin = text[whole.start : whole.end], None
            if line.type is LineType.RULE:
                written = ""
            elif line.level and "<!--" not in written:
                written = line.text
            else:
                markers = _MARKERS.match(written)
                cut = markers.end() if markers else 0
                if line.type is LineType.FENCED and line.start < open_at:
                    opener = openers[bisect_right(openers, line.start) - 1]
                    margin = written[
                        opener - self.source.line_span(opener).start : len(written) - len(written[cut:].lstrip())
                    ]
                written = written[cut:]
            words = normalised(DIRECTIVE.sub("", written) if "rally-lint:" in written else written)
            if words or line.type is LineType.RULE:
                mutable = any(region.start <= line.start < region.end for region in self.regions)
                hidden = line.type in (LineType.FENCED, LineType.COMMENT)
                rows.append(
                    Row(words, Span(line.start, line.end), line, hidden, mutable, line.start >= open_at, margin)
                )
        return rows

    def _blocks(self) -> list[Block]:
        blocks = [Block(None, 0, len(self.rows))]
        around: list[Block] = []
        for index, row in enumerate(self.rows):
            level, current = row.line.level, blocks[-1]
            is_entry = row.line.start in self.entries
            in_entry = current.is_entry and current.heading is not None and level > current.heading.line.level
            if is_entry or (level and not in_entry):
                current.end = index
                around = [one for one in around if one.heading and one.heading.line.level < (level or 7)]
                blocks.append(Block(row, index + 1, len(self.rows), is_entry, around[-1] if around else None))
                around += [] if is_entry else [blocks[-1]]
            else:
                current.rows.append(row)
        return blocks

    def own_rows(self, entry: Block) -> list[Row]:
        """An entry's rows, short of a footer after a divider, and of comments and a mutable region at its end."""
        last_field = max((at for at, row in enumerate(entry.rows) if row.is_field or row.line.level), default=-1)
        rules = (at for at, row in enumerate(entry.rows) if row.line.type is LineType.RULE and at > last_field)
        rows = entry.rows[: next(rules, len(entry.rows))]
        is_free = entry.heading is not None and entry.heading.mutable
        while rows and (rows[-1].line.type is LineType.COMMENT or (rows[-1].mutable and not is_free)):
            rows = rows[:-1]
        return rows

    def lines_of(self, rows: list[Row]) -> Span:
        """The whole lines of the rows, with the end of a fence or the underline that closes them."""
        start, end = self.source.line_span(rows[0].span.start).start, self.source.line_span(rows[-1].span.end).end
        closer = (
            _CLOSER.match(self.source.text, end)
            if rows[-1].line.type is LineType.FENCED or rows[-1].line.level
            else None
        )
        return Span(start, min((closer.end() if closer else end) + 1, len(self.source.text)))

    def own_span(self, block: Block) -> Span:
        """A block's lines, from its heading to the last that is its own."""
        rows = [*([block.heading] if block.heading else []), *(self.own_rows(block) if block.is_entry else block.rows)]
        return self.lines_of(rows) if rows else Span(0, 0)

    def extent(self, block: Block) -> Span:
        """From a block's heading to the next one's."""
        start = self.source.line_span(block.heading.span.start).start if block.heading else 0
        is_last = block.end >= len(self.rows)
        return Span(
            start, len(self.source.text) if is_last else self.source.line_span(self.rows[block.end].span.start).start
        )

    def verdict_of(self, block: Block) -> tuple[str, ...]:
        """A log entry's steps and verdict, each blank if it is unusable. Nothing for any other block."""
        node = self.entries.get(block.heading.line.start) if block.heading else None
        entry = self._verdicts.get(node) if node else None
        if entry is None:
            return ()
        is_clear = entry.verdict in VERDICTS and entry.node.string("Verdict") == entry.verdict
        return ", ".join(entry.steps).upper(), entry.verdict if is_clear else ""

    @cached_property
    def by_key(self) -> dict[str, list[Block]]:
        grouped: dict[str, list[Block]] = {}
        for block in self.blocks:
            grouped.setdefault(block.key, []).append(block)
        return grouped

    @cached_property
    def joined(self) -> str:
        """All the words, each row followed by a space, so that wrapping is invisible."""
        return "".join(f"{row.words} " if row.words else "" for row in self.rows)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each row starts in `joined`, and where the last ends."""
        return [0, *accumulate(len(row.words) + 1 if row.words else 0 for row in self.rows)]


def _without_conflict_markers(text: str) -> str:
    """Left in, the markers would turn the lines beside them into headings and quotes."""
    markers = [found.span() for found in CONFLICT_MARKER.finditer(text)]
    if not markers:
        return text
    return blanked(text, sorted(markers + [found.span() for found in _CONFLICT_DIVIDER.finditer(text)]))


def _mutable_regions(page: Page) -> list[Span]:
    """A region that is never ended frees nothing."""
    regions, start = [], None
    for comment in page.comments:
        found = _REGION.fullmatch(page.passage.text, *comment)
        if found and found[1] == "mutable":
            start = comment[0]
        elif found and start is not None:
            regions.append(Span(start, comment[1]))
            start = None
    return regions
