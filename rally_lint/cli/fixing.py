"""What `check` does with its fixes."""

import re
import sys
from difflib import unified_diff

from rally_lint.cli import output
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.lint.run import LintRun
from rally_lint.text.source import Source
from rally_lint.text.wording import printable

Drafts = list[tuple[Source, Draft]]


def _lines(data: bytes, source: Source) -> list[str]:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = source.text
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def show(drafts: Drafts) -> int:
    """`git apply` takes the result, for a UTF-8 file with no control characters."""
    for before, draft in drafts:
        old, new = _lines(draft.original or b"", before), _lines(draft.data, draft.source)
        for line in unified_diff(old, new, f"a/{printable(draft.path)}", f"b/{printable(draft.path)}"):
            shown = re.sub(r"[^\t\r\n\ufeff]+|\r(?!\n)", lambda run: printable(run[0]), line)
            output.write(shown if line.endswith("\n") else f"{shown}\n\\ No newline at end of file\n")
    return int(bool(drafts))


def save(drafts: Drafts) -> bool:
    """One file that cannot be written does not stop the others."""
    for _, draft in drafts:
        try:
            draft.save()
            print(f"Fixed {printable(draft.path)}.", file=sys.stderr)
        except (RallyError, OSError) as error:
            print(f"Not fixed: {printable(str(error))}", file=sys.stderr)
    return bool(drafts)


def to_standard_output(session: LintRun, path: str, drafts: Drafts, *, strict: bool) -> int:
    project = session.project
    draft = next((draft for _, draft in drafts if draft.path == path), None) or Draft(
        project.root, path, project.read(path)
    )
    sys.stdout.buffer.write(draft.data)
    failing = ("error", "warning") if strict else ("error",)
    return int(any(found.severity in failing for found in session.lint_source(draft.source)[1]))
