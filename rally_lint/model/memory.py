"""A memory's dated entries, and the notes that stand in for removed text."""

import re
from collections.abc import Iterator

from rally_lint.parse.document import ParsedFile
from rally_lint.parse.node import Node
from rally_lint.parse.page import Line, LineType
from rally_lint.text.patterns import lazy

DECISIONS = "Design Decisions"
OTHER_ENTRIES = "Other entries"

_WHAT = (
    r"(?:(?:keep|see) )?(?:(?:all|the) ){0,2}(?:\d+ )?"
    r"(?:(?:earlier|previous|prior|older|old|existing|remaining|other|original|more|preceding|above) (?:\w+ ){0,2}"
    r"(?:entries|entry|contents?|decisions|sections|topics|text|memory|memories|notes|history|lines|items)"
    r"|(?:rest|remainder)(?: of(?: the| this)? (?:\w+ )?(?:file|memory|document|entries|content|decisions|"
    r"sections?|log))?"
    r"|everything (?:else|above|below))(?: above| below)?"
)
_GONE = (
    r"(?:unchanged|omitted|truncated|elided|snipped|not shown|(?:the )?same(?: as before)?|as before|as is|as above)"
)
_KEPT = r"(?:here|above|below|preserved|retained|kept|removed|intact|continues?|follows?|remains?)"
_VERB = r"(?: (?:are|is|were|was|have been|has been|remains?|stays?|kept|left|go|goes))*"
_WHY = r"(?: here| above| below)?(?: for (?:brevity|length|space)| to save (?:space|tokens))?"
# A plain sentence must be unmistakable. One set off by brackets, dots or a comment may be terser.
_PLAIN = lazy(rf"{_WHAT}{_VERB} {_GONE}{_WHY}")
_SET_OFF = lazy(rf"{_WHAT}{_VERB}(?: {_GONE}| {_KEPT})?{_WHY}|(?:\d+ )?(?:entries |content |lines )?{_GONE}{_WHY}")
_DECORATED = lazy(r"[*_]*(?:[\[(<…]|\.\.\.|//)|.*(?:\.\.\.|…)[*_]*$")
# Every note has one of these words, so most lines need no closer look.
_TELLTALE = lazy(
    r"earlier|previous|prior|old|existing|remain|other|original|more|preceding|above|rest|every|unchanged|"
    r"omitted|truncated|elided|snipped|same|as |not shown"
)


def entries_of(parsed: ParsedFile) -> list[Node]:
    found = [
        entry
        for one in parsed.of_kind("memory")
        for name in (DECISIONS, OTHER_ENTRIES)
        for entry in one.root.entries(name)
    ]
    return sorted(found, key=lambda entry: entry.label)


def is_elision(text: str) -> bool:
    """Whether the text is a note such as `[earlier entries unchanged]`."""
    if len(text) > 120 or not _TELLTALE.search(text.casefold()):
        return False
    said = " ".join(re.findall(r"[^\W_]+", text.casefold()))
    return bool(_PLAIN.fullmatch(said) or (_DECORATED.match(text) and _SET_OFF.fullmatch(said)))


def elisions(lines: list[Line]) -> Iterator[Line]:
    for index, line in enumerate(lines):
        if line.type not in (LineType.TEXT, LineType.COMMENT, LineType.HEADING):
            continue
        # The second half of a wrapped sentence is no note.
        if index > 0 and _continues_sentence(line):
            continue
        if is_elision(line.text):
            yield line


def _continues_sentence(line: Line) -> bool:
    if line.starts_paragraph or line.level:
        return False
    return line.text[:1].islower() and not _DECORATED.match(line.text)
