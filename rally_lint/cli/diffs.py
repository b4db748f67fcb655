"""Shows the changes of a plan as a diff."""

import re
from difflib import unified_diff

from rally_lint.cli import output
from rally_lint.ops.plan import Plan
from rally_lint.text.encoding import decode
from rally_lint.text.patterns import lazy
from rally_lint.text.secrets import masked
from rally_lint.text.source import Source
from rally_lint.text.wording import printable

# A patch needs its tabs, line endings and byte-order mark as they are. The first group matches those.
_PART = lazy(r"(\A.\ufeff|\t|\r?\n)|[^\t\r\n]+|\r")


def show(plan: Plan) -> int:
    """`git apply` takes the result, for UTF-8 with no token or control character. Gives 1 if there are changes."""
    for draft in plan.changes:
        path = printable(draft.path)
        for line in unified_diff(_lines(draft.original or b""), _lines(draft.data), f"a/{path}", f"b/{path}"):
            output.write(_PART.sub(_shown, line))
            if not line.endswith("\n"):
                output.write("\n\\ No newline at end of file\n")
    return int(bool(plan.changes))


def _shown(part: re.Match[str]) -> str:
    return part[0] if part[1] else printable(part[0])


def _lines(data: bytes) -> list[str]:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = Source("", decode(data)).text
    return re.findall(r"[^\n]*\n|[^\n]+", masked(text))
