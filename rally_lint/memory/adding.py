"""Writes a new entry, and puts it into a memory."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain

from rally_lint.conventions.protection import Guard
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.history.amendments import amendments_in
from rally_lint.history.append_only import Comparison
from rally_lint.history.blocks import Block
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import normalised
from rally_lint.memory import entries
from rally_lint.memory.files import MemoryFiles
from rally_lint.model.memory import DECISIONS
from rally_lint.parse.page import LineType
from rally_lint.text import spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source
from rally_lint.text.wording import printable, quote

# For each field, its values. Most fields have one or none.
Fields = Mapping[str, Sequence[str]]

_MAX_NAME_LENGTH = 60
# A fence, list, quote, table or indented code, which must start on a line of its own.
_STARTS_BLOCK = lazy(r"```|~~~|[-*+>|] |\d+[.)] |[ \t]")
# A label that could start another field in the middle of a line.
_LABEL = lazy(r"[|·•] *\S+:|(?:\*\*|__)[^*]{1,40}:")


@dataclass(frozen=True)
class NewEntry:
    heading: str
    body: str
    # Some of its values were put in fences, since they would have been read as headings or fields.
    is_fenced: bool = False

    @property
    def as_memory(self) -> str:
        """A memory that has only this entry."""
        return f"## {DECISIONS}\n\n### {self.heading}\n{self.body}\n"


def compose(memory: MemoryFiles, today: date, title: str, fields: Fields) -> NewEntry:
    heading = f"{today}: {' '.join(title.split())}"
    entry = NewEntry(heading, _body(fields, fenced=False))
    if any(map(_may_be_misread, chain(*fields.values()))) and not _reads_as_given(memory, entry, fields):
        entry = NewEntry(heading, _body(fields, fenced=True), is_fenced=True)
    if _read(memory, entry).page.comments:
        raise RallyError("The entry was not added, because a comment in it would hide its text. Put it in backticks.")
    return entry


def _may_be_misread(value: str) -> bool:
    return "\n" in _trimmed(value) or bool(_LABEL.search(value))


def _trimmed(value: str) -> str:
    """Without blank lines at either end. Indentation stays, unless there is only one line."""
    text = Source("", value).text.rstrip()
    if "\n" not in text.lstrip():
        return text.lstrip()
    return re.sub(r"\A(?:[ \t]*\n)+", "", text)


def _body(fields: Fields, *, fenced: bool) -> str:
    return "".join(_field(name, _trimmed(value), fenced=fenced) for name in fields for value in fields[name]).rstrip()


def _field(name: str, value: str, *, fenced: bool) -> str:
    fenced = fenced and _may_be_misread(value)
    if "\n" not in value and not fenced:
        return f"\n**{name}:** {value}"
    if fenced:
        longest_run = max(map(len, re.findall("`+", value)), default=0)
        fence = "`" * max(3, longest_run + 1)
        value = f"{fence}text\n{value}\n{fence}"
    # The blank line at the end keeps the next field out of a list or quote.
    if _STARTS_BLOCK.match(value):
        return f"\n**{name}:**\n\n{value}\n"
    return f"\n**{name}:** {value}\n"


def _read(memory: MemoryFiles, entry: NewEntry) -> ProtectedText:
    return memory.protected_text(Source(memory.path, entry.as_memory))


def _reads_as_given(memory: MemoryFiles, entry: NewEntry, fields: Fields) -> bool:
    """Whether it is one entry, with these fields and no others."""
    text = _read(memory, entry)
    if text.parsed.unclosed or len(text.entries) != 1 or sum(row.line.level > 0 for row in text.rows) != 2:
        return False
    block = text.blocks[-1]
    node = text.node_of(block)
    if node is None or len(text.own_rows(block)) != len(block.rows) or (node.notes and node.notes.repeats):
        return False
    return all(len(list(node.every(name))) == len(fields.get(name, ())) for name in entries.FIELDS)


def draft_for(memory: MemoryFiles, entry: NewEntry, open_drafts: Sequence[Draft] = ()) -> Draft:
    """Of the file that a new entry goes to: the memory or, if the team keeps one for each entry, a new one."""
    if memory.entry_folder is None:
        for draft in open_drafts:
            if draft.path == memory.path:
                return draft
        return memory.draft(memory.path)
    words = "-".join(spelling.words(entry.heading))[:_MAX_NAME_LENGTH].rstrip("-")
    # Two branches may each add an entry with this heading. Their files must not have one name.
    digest = hashlib.sha256(entry.as_memory.encode(errors="replace")).hexdigest()[:6]
    return memory.draft(f"{memory.entry_folder}/{words}-{digest}.md")


def _texts_of_the_day(memory: MemoryFiles, entry: NewEntry, apart_from: str) -> list[ProtectedText]:
    """Only the files that have the entry's date can have or name its heading."""
    day = entry.heading.partition(":")[0]
    return [memory.protected_text(one) for one in memory.sources() if day in one.text and one.path != apart_from]


def insert(memory: MemoryFiles, draft: Draft, entry: NewEntry, today: date) -> str:
    """Gives the entry's heading, which has a number added if it was taken."""
    before = memory.editable_text(draft)
    others = _texts_of_the_day(memory, entry, apart_from=draft.path)
    heading = _free_heading(entry.heading, [before, *others])
    if memory.is_entry_file(draft.path) and not draft.source.text:
        draft.replace_text(replace(entry, heading=heading).as_memory)
    else:
        draft.apply([entries.entries_insertion(before, [(heading, entry.body)])])
    after = memory.protected_text(draft.source)
    is_protected = _count_entries(after) == _count_entries(before) + 1
    if not is_protected or any(Comparison(before, after, today).losses()):
        raise RallyError(f"There is no safe place for the entry in {printable(draft.path)}. Add it by hand.")
    return heading


def heading_of_copy(memory: MemoryFiles, draft: Draft, entry: NewEntry) -> str | None:
    """The heading under which the memory has this very entry, as it does when an agent tries again."""
    wanted = _read(memory, entry).blocks[-1]
    heading = re.compile(re.escape(entry.heading) + r"(?: \(\d+\))?")
    for block in memory.editable_text(draft).blocks:
        if heading.fullmatch(block.title) and _body_of(block) == _body_of(wanted):
            return block.title
    return None


def _body_of(block: Block) -> list[str]:
    return [row.line.text for row in block.rows if not row.line.level and row.line.type is not LineType.RULE]


def _count_entries(text: ProtectedText) -> int:
    return sum(block.is_protected_entry for block in text.blocks)


def _free_heading(wanted: str, texts: Sequence[ProtectedText]) -> str:
    """Amendments name an entry by its heading, so no two may share one, even after the first is redacted."""
    taken = {key for text in texts for key in text.by_key}
    taken |= {normalised(amendment.target) for text in texts for amendment in amendments_in(text)}
    heading, number = wanted, 1
    while normalised(heading) in taken:
        number += 1
        heading = f"{wanted} ({number})"
    return heading


def amended_path(memory: MemoryFiles, given: str) -> str:
    """The system rules that `given` names. `.` names those of the memory's own project."""
    layout = memory.layout
    if given == ".":
        return _own_rules(memory)
    name = given.replace("\\", "/").removeprefix("./")
    readings = (layout.home(memory.package) + name, memory.package + name, name)
    rules = [path for path in readings if memory.project.layout.classify(path).protection is Guard.SYSTEM]
    if not rules:
        raise RallyError(
            f"Only the system rules can be amended, and {quote(given)} is not that file. "
            f"Use {printable(_own_rules(memory))}."
        )
    return next((path for path in rules if memory.project.tree.exists(path)), rules[-1])


def _own_rules(memory: MemoryFiles) -> str:
    layout = memory.layout
    present = [path for path, guard in layout.protected().items() if guard is Guard.SYSTEM]
    own = [path for path in present if (layout.classify(path).project or "") == memory.package]
    if len(own) > 1:
        listed = ", ".join(map(printable, own[:5]))
        raise RallyError(f"Several files hold system rules: {listed}. Name one after `--amends`.")
    if own:
        return own[0]
    return layout.path_for("system", "SYSTEM", memory.package) or ""
