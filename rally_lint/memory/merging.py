"""A three-way merge by entry, so that two branches that each add one do not conflict.

Each version is cut into sections, one for each heading. The result starts as our sections. Each of theirs is then
merged line by line into ours of the same name or, if we have none, put in after the section that it followed.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from rally_lint.history.blocks import BELOW_ALL_HEADINGS
from rally_lint.history.protected_text import ProtectedText
from rally_lint.history.rows import normalised
from rally_lint.memory.line_merging import merge_lines


class _Key(NamedTuple):
    """`number` tells apart the sections that have one name."""

    name: str
    number: int


@dataclass(eq=False)
class _Section:
    name: str
    text: str
    level: int
    number: int = 0

    @property
    def key(self) -> _Key:
        return _Key(self.name, self.number)


def merge(base: ProtectedText, ours: ProtectedText, theirs: ProtectedText) -> tuple[str, bool]:
    """The merged text, and whether it has conflict markers."""
    at_base = {section.key: section.text for section in _numbered_sections(base, {})}
    result = _numbered_sections(ours, at_base)
    incoming = _numbered_sections(theirs, at_base)
    our_texts = {section.text for section in result}
    our_sections = {section.key: section for section in result}
    their_entries = {block.key for block in theirs.blocks if block.is_entry}
    our_contents = {(block.key, block.content) for block in ours.blocks}
    alike = {block.key for block in theirs.blocks if (block.key, block.content) in our_contents}
    conflicts = []

    def merged(key: _Key, our_text: str, their_text: str) -> str:
        text, has_conflict = merge_lines(at_base.get(key, ""), our_text, their_text)
        if has_conflict:
            conflicts.append(key)
        return text

    deleted_by_them = at_base.keys() - {section.key for section in incoming}
    for key in deleted_by_them & our_sections.keys():
        our_sections[key].text = merged(key, our_sections[key].text, "")

    positions = {section: position for position, section in enumerate(result)}
    # Their sections that we lack, by the position of ours before which they go.
    inserted: dict[int, list[_Section]] = {}
    position = 0
    for section in incoming:
        own = our_sections.get(section.key)
        is_new_entry = section.key not in at_base and section.name in their_entries
        if own and is_new_entry and normalised(own.text) != normalised(section.text):
            # Each side added a different entry under the same heading, so both are kept.
            own = None
        if own:
            # Both sides may have added one entry, which a formatter has changed on one of them.
            if not (is_new_entry and section.name in alike):
                own.text = merged(section.key, own.text, section.text)
            position = positions[own] + 1
        else:
            section.text = merged(section.key, "", section.text)
            position = _after_our_additions(result, position, section.level, at_base)
            inserted.setdefault(position, []).append(section)
    ordered = []
    for position in range(len(result) + 1):
        ordered += [*inserted.get(position, ()), *result[position : position + 1]]
    texts = [section.text for section in ordered if section.text.strip()]
    return _joined(texts, our_texts), bool(conflicts)


def _after_our_additions(sections: list[_Section], position: int, level: int, at_base: dict[_Key, str]) -> int:
    """Their section goes after what we added at the same place, so that neither side's entries change topic."""
    while position < len(sections):
        section = sections[position]
        if section.key in at_base or not level <= section.level < BELOW_ALL_HEADINGS:
            break
        position += 1
    return position


def _sections(version: ProtectedText) -> Iterator[_Section]:
    """Each block, and apart from it any footer after an entry, since new entries go above that."""
    text = version.source.text
    for block in version.blocks:
        start, end = version.extent(block)
        if not block.is_entry:
            yield _Section("\n".join((block.key, *block.topics)), text[start:end], block.level)
            continue
        footer_start = min(version.own_span(block).end, end)
        footer = text[footer_start:end]
        if footer.strip():
            yield _Section(block.key, text[start:footer_start], block.level)
            # A footer has no heading, so its text names it. The first character keeps it apart from any heading.
            yield _Section(f"\0{normalised(footer)}", footer, BELOW_ALL_HEADINGS)
        else:
            yield _Section(block.key, text[start:end], block.level)


def _numbered_sections(version: ProtectedText, at_base: dict[_Key, str]) -> list[_Section]:
    """Of the sections with one name, those that are as in the base keep their numbers. The rest take the free ones."""
    sections = list(_sections(version))
    base_numbers = {(key.name, normalised(text)): key.number for key, text in at_base.items()}
    taken = set()
    changed = []
    for section in sections:
        number = base_numbers.pop((section.name, normalised(section.text)), None)
        if number is None:
            changed.append(section)
        else:
            section.number = number
            taken.add(section.key)
    next_number: Counter[str] = Counter()
    for section in changed:
        section.number = next_number[section.name]
        while section.key in taken:
            section.number += 1
        next_number[section.name] = section.number + 1
    return sections


def _joined(texts: list[str], our_texts: set[str]) -> str:
    """A blank line goes wherever two sections newly meet."""
    if not texts:
        return ""
    spaced = []
    for text, following in pairwise(texts):
        is_as_we_had_it = text in our_texts and following in our_texts and text.endswith("\n")
        if is_as_we_had_it or text.endswith("\n\n"):
            spaced.append(text)
        else:
            spaced.append(text.rstrip("\n") + "\n\n")
    spaced.append(texts[-1].rstrip("\n") + "\n")
    return "".join(spaced)
