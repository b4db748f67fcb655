"""Finds the entries that another convention's log has lost between two versions.

Teams edit, retitle, move and archive such entries freely, so lines are not compared. An entry's text is its runs of
four words, and the question is where those runs are now.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import combinations
from operator import eq
from typing import Literal, NamedTuple, TypeVar

from rally_lint.history.log_entries import ANY_DATE, Form, LogEntry, is_header_line, is_status, read_entries
from rally_lint.text import spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.secrets import redacted

K = TypeVar("K")
Run = tuple[str, ...]
# What went: the whole entry; its heading, so that its text now reads as another entry's; or the text under its heading.
Part = Literal["entry", "heading", "text"]

_RUN_LENGTH = 4
# An entry with fewer runs says too little to be recognised by them.
_FEWEST_RUNS = 5
# A new heading whose entry has gained fewer runs than this is the old one, retitled.
_RETITLING_GAIN = 20
_OPENING_WORDS = 3
_OPENING_WORDS_OF_A_TEXT = 12
_HEAD_LINES = 15
# Only so many words of a title are compared, since an entry may be one long line.
_TITLE_WORDS = 40
# A word that more new notes than this have tells none of them apart.
_COMMON_WORD = 50
_ID = lazy(r"(?:adr|dec|d) \d+\b")
_NOTHING_YET = lazy(r"(?:no|none|nothing)\b.{0,40}\byet$")
# A new entry with such a word in its heading stands for others, which went on purpose.
_CONSOLIDATED = lazy(r"(?i)[(\[](?:consolidated|condensed|summari[sz]ed)\b")
_PRUNING = lazy(
    r"(?<!not )(?<!never )(?<!n't )\b(?:prune[ds]?|pruning)\b"
    r"|\b(?:keep|kept|stay|stays)\b[^.\n]{0,40}?(?:\b(?:under|below|within|at most|max\w*)\b|[<≤])[ ~=*]{0,4}\d"
    r"|\bkeep (?:this|it)(?: file| log)?(?: as an?)? (?:concise|short|compact|small)\b"
    r"|\bkeep (?:only )?the (?:last|latest|most recent) \d",
    re.IGNORECASE,
)


class LostEntry(NamedTuple):
    # As the old version had it.
    entry: LogEntry
    part: Part = "entry"


def says_to_prune(text: str) -> bool:
    """Whether a log's first lines tell its writers to prune it, or to keep it under a size."""
    head = "\n".join(text[:5000].split("\n")[:_HEAD_LINES])
    if not _PRUNING.search(head):
        return False
    # An entry that speaks of pruning something else is no such instruction.
    return any(_PRUNING.search(entry.text) for entry in read_entries(head) if not (entry.is_dated and entry.level > 1))


def lost_entries(
    old_text: str,
    new_text: str,
    *,
    drops: str | None = None,
    elsewhere: Callable[[], Iterable[str]] = tuple,
    closely: bool = False,
) -> list[LostEntry]:
    """The texts have `\\n` line ends. `drops` is the log's `drops-entries` trait.

    `elsewhere` gives the texts to which entries may have moved, and is called only if something is missing.
    `closely` is for a log that its team has asked to guard. Short and undated entries then count too, and so does an
    entry whose text is gone from under its heading.
    """
    if new_text.startswith(old_text.rstrip()) or says_to_prune(old_text):
        return []
    versions = _Versions(redacted(old_text), redacted(new_text), elsewhere, closely)
    lost = versions.lost()
    if drops == "always" or (drops == "when-shrinking" and len(new_text) < len(old_text)):
        headings = [one for one in lost if one.part == "heading"]
        # A summary that drops some entries also runs others together.
        is_summary = len(headings) < len(lost) and not closely
        return [] if is_summary else headings
    return lost


def runs_of(text: str) -> set[Run]:
    words = spelling.words(text)
    return set(zip(*(words[skipped:] for skipped in range(_RUN_LENGTH)), strict=False))


def is_protected(entry: LogEntry) -> bool:
    """What says how things stand now is meant to be rewritten."""
    if entry.form is Form.TOPIC or is_header_line(entry) or _NOTHING_YET.match(entry.key):
        return False
    if entry.form is Form.HEADING:
        return not is_status(entry.key) or entry.key[0].isdigit()
    # The file's title is left out, since it speaks of all that follows.
    return not any(is_status(topic.key) for topic in entry.parents if topic.level > 1)


class _Versions:
    def __init__(self, old_text: str, new_text: str, elsewhere: Callable[[], Iterable[str]], closely: bool) -> None:
        self._new_text = new_text
        self._elsewhere = elsewhere
        self._closely = closely
        self._old = read_entries(old_text, loosely=closely)
        self._new = read_entries(new_text, loosely=closely)
        self._old_keys = {entry.key for entry in self._old if entry.is_dated}
        self._new_keys = {entry.key for entry in self._new if entry.form is not Form.NOTE}

    def lost(self) -> list[LostEntry]:
        unchanged = {entry.text for entry in self._new}
        found: list[LostEntry] = []
        if not self._closely and any(_CONSOLIDATED.search(entry.title) for entry in self._added):
            return found
        for entry in self._old:
            if entry.text in unchanged or not is_protected(entry):
                continue
            part = self._lost_part(entry)
            if part:
                found.append(LostEntry(entry, part))
        lost_notes = sum(one.entry.form is Form.NOTE for one in found)
        if lost_notes and self._are_notes_revised(lost_notes):
            return [one for one in found if one.entry.form is not Form.NOTE]
        return found

    def _are_notes_revised(self, lost: int) -> bool:
        """Undated notes are kept up to date in place. That takes out no more than it puts in, and leaves the rest."""
        before = sum(entry.form is Form.NOTE for entry in self._old)
        added = sum(entry.form is not Form.TOPIC for entry in self._changed)
        return lost <= added and (lost == 1 or lost * 2 <= before)

    def _lost_part(self, entry: LogEntry) -> Part | None:
        if entry.form is Form.NOTE:
            return "entry" if self._guards_notes and self._is_note_lost(entry) else None
        if entry.key in self._new_keys:
            return self._lost_under_same_heading(entry) if self._closely else None
        text = self._own_runs(entry)
        if len(text) < _FEWEST_RUNS:
            return "entry" if self._closely and self._is_note_lost(entry) else None
        if self._is_absorbed(entry, text):
            return "heading"
        if _has_half(self._new_runs, text) or self._is_extended(entry, text) or _has_half(self._other_runs, text):
            return None
        return "entry"

    def _own_runs(self, entry: LogEntry) -> set[Run]:
        """Without the stock phrases that entries with other headings have too."""
        runs = runs_of(entry.body)
        if not runs:
            runs = runs_of(entry.title)
        return {run for run in runs if len(self._old_headings_by_run.get(run, ())) <= 1}

    def _is_absorbed(self, entry: LogEntry, text: set[Run]) -> bool:
        """Whether its text now stands under the heading of something else."""
        holders = Counter(holder for run in text for holder in self._new_entries_by_run.get(run, ()))
        for holder, count in holders.most_common(1):
            if count * 2 < len(text) or _titles_overlap(entry, holder):
                return False
            if holder.key not in self._old_keys and not self._closely and _open_alike(entry, holder):
                return False
            gained = runs_of(holder.body) - runs_of(entry.body)
            return holder.key in self._old_keys or len(gained) >= _RETITLING_GAIN
        return False

    def _is_extended(self, entry: LogEntry, text: set[Run]) -> bool:
        """Whether a new heading has taken it up: by a like title, by its id, or on the same day."""
        words = _title_words(entry)[:_TITLE_WORDS]
        if words and f" {' '.join(words)} " in self._new_titles_joined:
            return True
        stretches = (tuple(words[start:end]) for start, end in combinations(range(len(words) + 1), 2))
        if not self._new_titles.isdisjoint(stretches):
            return True
        if not self._closely and (self._is_redrafted(entry) or self._is_retitled(entry)):
            return True
        holders = Counter(holder for run in text for holder in self._added_by_run.get(run, ()))
        return any(entry.date == new.date != "" and count * 3 >= len(text) for new, count in holders.items())

    def _is_retitled(self, entry: LogEntry) -> bool:
        """Whether a new entry has its date and much the same title, or its title with another date in brackets."""
        if _name_of(entry) in self._added_names:
            return True
        return any(_titles_overlap(entry, new) for new in self._added_by_date.get(entry.date, ()))

    def _is_redrafted(self, entry: LogEntry) -> bool:
        """Whether a new entry has its id, and half of the other words of its title."""
        name = _id_of(entry)
        subject = set(_title_words(entry)) - set(name.split())
        shared = (subject.intersection(_title_words(new)) for new in self._added_by_id.get(name, ()))
        return any(len(words) * 2 >= len(subject) for words in shared)

    def _lost_under_same_heading(self, entry: LogEntry) -> Part | None:
        """One of several entries that share a heading is gone, or the text has shrunk to a stub."""
        namesakes = self._changed_by_key.get(entry.key, [])
        for new in namesakes:
            if len(new.body) * 3 >= len(entry.body):
                # It is taken to be this entry, rewritten, so it can stand for no other.
                namesakes.remove(new)
                return None
        text = self._own_runs(entry)
        if len(text) < _FEWEST_RUNS or _has_half(self._new_runs, text) or _has_half(self._other_runs, text):
            return None
        return "text" if namesakes else "entry"

    def _is_note_lost(self, entry: LogEntry) -> bool:
        """A short text is easily reworded past recognition by its runs, so its words count too."""
        runs, words = runs_of(entry.text), set(spelling.words(entry.text))
        if not runs or _has_half(self._new_runs, runs):
            return False
        words = {word for word in words if len(self._changed_by_word.get(word, ())) <= _COMMON_WORD}
        shared = Counter(new for word in words for new in self._changed_by_word.get(word, ()))
        if any(count * 2 >= len(words) for count in shared.values()):
            return False
        return not _has_half(self._other_runs, runs)

    @cached_property
    def _guards_notes(self) -> bool:
        """Beside dated entries, undated text is an introduction, an index or a summary."""
        return self._closely and not any(entry.is_dated and is_protected(entry) for entry in self._old)

    @cached_property
    def _changed(self) -> list[LogEntry]:
        """The new version's entries that the old one does not have, word for word."""
        old_texts = {entry.text for entry in self._old}
        return [entry for entry in self._new if entry.text not in old_texts]

    @cached_property
    def _changed_by_key(self) -> dict[str, list[LogEntry]]:
        return _grouped((entry.key, entry) for entry in self._changed)

    @cached_property
    def _changed_by_word(self) -> dict[str, list[LogEntry]]:
        return _grouped((word, entry) for entry in self._changed for word in set(spelling.words(entry.text)))

    @cached_property
    def _added(self) -> list[LogEntry]:
        return [entry for entry in self._changed if entry.is_dated and entry.key not in self._old_keys]

    @cached_property
    def _added_by_id(self) -> dict[str, list[LogEntry]]:
        return _grouped((_id_of(entry), entry) for entry in self._added if _id_of(entry))

    @cached_property
    def _added_names(self) -> set[tuple[str, ...]]:
        return {name for name in map(_name_of, self._added) if len(name) >= _OPENING_WORDS}

    @cached_property
    def _added_by_date(self) -> dict[str, list[LogEntry]]:
        return _grouped((entry.date, entry) for entry in self._added if entry.date)

    @cached_property
    def _added_by_run(self) -> dict[Run, list[LogEntry]]:
        return _grouped((run, entry) for entry in self._added for run in runs_of(entry.text))

    @cached_property
    def _new_titles(self) -> set[tuple[str, ...]]:
        return {tuple(_title_words(entry)) for entry in self._added}

    @cached_property
    def _new_titles_joined(self) -> str:
        return "\n".join(f" {' '.join(words)} " for words in self._new_titles)

    @cached_property
    def _old_headings_by_run(self) -> dict[Run, set[str]]:
        headings: dict[Run, set[str]] = {}
        for entry in self._old:
            if entry.is_dated:
                for run in runs_of(entry.body):
                    headings.setdefault(run, set()).add(entry.key)
        return headings

    @cached_property
    def _new_entries_by_run(self) -> dict[Run, list[LogEntry]]:
        return _grouped((run, entry) for entry in self._changed if entry.is_dated for run in runs_of(entry.body))

    @cached_property
    def _new_runs(self) -> set[Run]:
        return runs_of(self._new_text)

    @cached_property
    def _other_runs(self) -> set[Run]:
        return {run for text in self._elsewhere() for run in runs_of(text)}


def _has_half(present: set[Run], text: set[Run]) -> bool:
    return len(text & present) * 2 >= len(text)


def _id_of(entry: LogEntry) -> str:
    found = _ID.match(entry.key)
    return found[0] if found else ""


def _title_words(entry: LogEntry) -> list[str]:
    return spelling.words(ANY_DATE.sub(" ", entry.title))


def _name_of(entry: LogEntry) -> tuple[str, ...]:
    """The words of a title such as `Tide tables (started 2026-05-04)`. Empty for a title of any other form."""
    name, _, remark = entry.title.partition("(")
    return tuple(spelling.words(name)) if ANY_DATE.search(remark) else ()


def _titles_overlap(one: LogEntry, other: LogEntry) -> bool:
    """Whether they share half of the shorter one's words."""
    words, other_words = set(_title_words(one)), set(_title_words(other))
    shorter = min(len(words), len(other_words))
    return shorter > 0 and len(words & other_words) * 2 >= shorter


def _open_alike(one: LogEntry, other: LogEntry) -> bool:
    """An entry that grows with its day's work keeps its date, and the first words of its title or of its text."""
    titles = (_title_words(entry)[:_OPENING_WORDS] for entry in (one, other))
    texts = (spelling.words(entry.body)[:_OPENING_WORDS_OF_A_TEXT] for entry in (one, other))
    return one.date == other.date and (eq(*titles) or eq(*texts))


def _grouped(pairs: Iterable[tuple[K, LogEntry]]) -> dict[K, list[LogEntry]]:
    groups: dict[K, list[LogEntry]] = {}
    for key, entry in pairs:
        groups.setdefault(key, []).append(entry)
    return groups
