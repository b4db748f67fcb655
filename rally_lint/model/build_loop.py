"""How build-loop's own parser reads verdicts: line by line, in one exact form."""

from rally_lint.text.patterns import lazy

_HEADING = lazy(r"###\s+\d{4}-\d\d-\d\d.{0,200}?\s—\s+[A-Za-z0-9_-]+\s+([A-Z]+(?:[/-][A-Z]+)*)\s*")
_VERDICT = "**Verdict:**"
_BLOCKING = ("BLOCKED", "VARIANCE", "PARTIAL / BLOCKED")


def is_portable_heading(line: str) -> bool:
    return bool(_HEADING.fullmatch(line))


def blocking_lines(text: str) -> set[int]:
    """The line numbers of the headings whose entries it takes as blocking."""
    verdicts: dict[int, str] = {}
    current = None
    for number, line in enumerate(text.split("\n"), 1):
        if heading := _HEADING.fullmatch(line):
            current = number
            verdicts[number] = heading[1]
        elif current and line.startswith(_VERDICT) and line[len(_VERDICT) :].strip():
            verdicts[current] = line[len(_VERDICT) :].strip()
    return {number for number, verdict in verdicts.items() if verdict.upper() in _BLOCKING}
