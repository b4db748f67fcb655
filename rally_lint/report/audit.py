"""An audit on one screen: each rule's count, and a few of its findings."""

from itertools import zip_longest

from rally_lint.report.text import last_line, painted
from rally_lint.results import AuditReport, Diagnostic
from rally_lint.text.wording import counted, printable

# With the last lines, and a few long ones that wrap, this fills a usual terminal.
_LINES = 32
_LINES_OF_A_RULE = 3


def render_overview(report: AuditReport, *, colour: bool = False) -> str:
    groups: dict[tuple[str, str], list[Diagnostic]] = {}
    for found in report.diagnostics:
        groups.setdefault((found.severity, found.rule), []).append(found)
    shares = _shares([len(group) for group in groups.values()])
    blocks = [
        "\n".join(_block(group, share, colour)) for group, share in zip(groups.values(), shares, strict=True) if share
    ]
    unshown = [_title(group, colour) for group, share in zip(groups.values(), shares, strict=True) if not share]
    ending = last_line(report)
    if left_out := len(report.diagnostics) - sum(shares):
        ending += f"\n`rally-lint audit --all` shows the other {left_out:,}, each with its remedy."
    return "\n\n".join(filter(None, [*blocks, "\n".join(unshown), ending])) + "\n"


def _shares(sizes: list[int]) -> list[int]:
    """How many findings of each rule fit. The worst rules get one each first, and then take turns."""
    shares = [0] * len(sizes)
    free = _LINES - len(sizes)
    for at in range(len(sizes)):
        if free >= _LINES_OF_A_RULE:
            shares[at] = 1
            free -= _LINES_OF_A_RULE
    for _ in range(free):
        for at, size in enumerate(sizes):
            if free > 0 and 0 < shares[at] < size:
                shares[at] += 1
                free -= 1
    return shares


def _title(group: list[Diagnostic], colour: bool) -> str:
    first, files = group[0], len({found.path for found in group})
    name = painted(f"{first.severity}[{first.rule}]", first.severity, colour)
    return f"{name} {len(group):,} in {counted(files, 'file')}"


def _block(group: list[Diagnostic], share: int, colour: bool) -> list[str]:
    shown = _varied(group)[:share]
    lines = [_title(group, colour)]
    for found in sorted(shown, key=group.index):
        lines.append(f"  {painted(f'./{printable(found.path)}:{found.line}', 'place', colour)} {found.message}")
    # The remedy is that of the first finding, so it stands under that one.
    lines.insert(2, f"    {painted('help:', 'help', colour)} {shown[0].help}")
    return lines


def _varied(group: list[Diagnostic]) -> list[Diagnostic]:
    """The first of each file, then the second of each, so that one file cannot fill the screen."""
    by_file: dict[str, list[Diagnostic]] = {}
    for found in group:
        by_file.setdefault(found.path, []).append(found)
    return [found for turn in zip_longest(*by_file.values()) for found in turn if found]
