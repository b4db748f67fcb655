"""An id that names two things, and an entry that is there twice."""

from collections.abc import Iterator

from rally_lint.model import piece_ids, repeats
from rally_lint.model.run import PACKETS, TABLE, Run
from rally_lint.parse.node import Node
from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text import spelling
from rally_lint.text.source import Span
from rally_lint.text.wording import listed, quote, shorten

_MAX_NAMED = 3


@rule("warning")
def duplicate_id(check: Check) -> Iterator[Finding]:
    """Two decisions, tasks or pieces have one id.

    It happens when two branches each take the next number, and git merges them without a conflict. From then on a
    reference to the id may mean either. The rule compares the numbers of the decision records in one folder, the ids of
    a backlog's tasks, headings such as `ADR-12` in a log, and the pieces of a run.

    Bad:

    ```markdown title="DECISIONS.md"
    ## ADR-7: Store times in UTC

    ## ADR-7: Deploy from a tag
    ```

    Good:

    ```markdown title="DECISIONS.md"
    ## ADR-7: Store times in UTC

    ## ADR-8: Deploy from a tag
    ```
    """
    neighbours, page = check.context.neighbours, check.file.page
    if neighbours.same_id:
        others = [shorten(path, 200) for path in neighbours.same_id[:_MAX_NAMED]]
        message = f"The id {quote(neighbours.id)} is also that of {listed(others, 'and')}"
        remedy = "Give the later one the next free id, and update what refers to it."
        yield Finding(check.file.source.line_span(0), message, remedy)
    if page and check.file.classification.role == "log":
        for name, heading, first in repeats.reused_ids(page):
            message = f"The id {quote(name)} already heads the entry on line {check.line(page.span(first))}"
            yield Finding(page.span(heading), message, "Give this entry the next free id.")
    for run in check.runs:
        for name, later, earlier in _pieces_with_one_id(run):
            message = f"The id {quote(name)} is also that of the piece on line {check.line(earlier.span)}"
            remedy = "Give this piece the next free id: in the table, its packet and its criteria."
            yield Finding(later.label, message, remedy)


def _pieces_with_one_id(run: Run) -> Iterator[tuple[str, Node, Node]]:
    """Each id once, with the later and the earlier row or packet. Two with one title are about the same piece."""
    root = run.document.root
    rows = [(row.string("#"), row.string("Piece"), row) for row in root.entries(TABLE)]
    packets = [(packet.text, packet.text, packet) for packet in root.entries(PACKETS)]
    reported = set()
    for entries in (rows, packets):
        firsts: dict[str, tuple[list[str], Node]] = {}
        for written_id, title, node in entries:
            ids = piece_ids.ids_in(written_id)
            if len(ids) != 1 or not piece_ids.is_numbered(written_id):
                continue
            key, words = piece_ids.key_of(ids[0]), spelling.words(title)
            first_words, first = firsts.setdefault(key, (words, node))
            if words[: len(first_words)] != first_words and key not in reported:
                reported.add(key)
                yield ids[0], node, first


@rule("warning", roles=("log",))
def duplicate_entry(check: Check) -> Iterator[Finding]:
    """A log has the same entry twice.

    A retry or a merge leaves such copies. They use up an agent's context, and a later correction reaches only one. An
    entry is a copy if it has the heading of an earlier one, and one's words equal or begin the other's. Bodies of under
    100 characters are not compared, and a section with no date must be under the same headings as the earlier one.

    Bad:

    ```markdown title="DECISIONS.md"
    ## 2026-05-04: Store times in UTC
    The harbour changes its clocks twice a year, and the timetable then showed two sailings at the very same local time.

    ## 2026-05-04: Store times in UTC
    The harbour changes its clocks twice a year, and the timetable then showed two sailings at the very same local time.
    ```

    Good:

    ```markdown title="DECISIONS.md"
    ## 2026-05-04: Store times in UTC
    The harbour changes its clocks twice a year, and the timetable then showed two sailings at the very same local time.
    ```
    """
    page = check.file.page
    if page is None:
        return
    for repeat in repeats.repeated_sections(page):
        original = check.line(page.span(repeat.original))
        message = f"{quote(repeat.heading.text)} repeats what starts on line {original}"
        yield Finding(Span(repeat.heading.start, repeat.end), message, "Keep the fuller one, and delete the other.")
