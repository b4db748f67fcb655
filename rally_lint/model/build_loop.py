"""How build-loop's own parser reads verdicts: line by line, in one exact form."""

from typing import NamedTuple

from rally_lint.text.patterns import lazy

_HEADING = lazy(r"###\s+\d{4}-\d\d-\d\d.{0,200}?\s—\s+[A-Za-z0-9_-]+\s+([A-Z]+(?:[/-][A-Z]+)*)\s*")
_FIELD = lazy(r"\*\*(Step|Verdict):\*\*\s*(\S.*)")
_BLOCKING = ("BLOCKED", "VARIANCE", "PARTIAL / BLOCKED")


def is_portable_heading(line: str) -> bool:
    return bool(_HEADING.fullmatch(line))


class Entry(NamedTuple):
    # The number of its heading's line.
    line: int
    step: str
    verdict: str

    @property
    def blocks(self) -> bool:
        return self.verdict.upper() in _BLOCKING


def entries(text: str) -> list[Entry]:
    """Fences and comments are not told apart, and only the next heading in the exact form ends an entry."""
    found: list[Entry] = []
    for number, line in enumerate(text.split("\n"), 1):
        field = _FIELD.match(line)
        if heading := _HEADING.fullmatch(line):
            found.append(Entry(number, "", heading[1]))
        elif found and field and field[1] == "Step":
            found[-1] = found[-1]._replace(step=field[2].strip())
        elif found and field:
            found[-1] = found[-1]._replace(verdict=field[2].strip())
    return found


def latest(found: list[Entry]) -> dict[str, Entry]:
    """The last entry on each exact spelling of a step decides it, whoever wrote it."""
    return {entry.step: entry for entry in found}


def blocking_lines(text: str) -> set[int]:
    """The line numbers of the headings whose entries it takes as blocking."""
    return {entry.line for entry in entries(text) if entry.blocks}
