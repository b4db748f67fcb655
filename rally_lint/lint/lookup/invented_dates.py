"""The evidence against the dates that a document gives its own text."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property

from rally_lint.evidence import Evidence, Fault, Mention
from rally_lint.lint.lookup.repository import Repository
from rally_lint.text.iso_dates import ISO_DATE, day_number, day_of, written

# Time zones account for one day.
_DAYS_TOO_LATE = 2
# Work may start a while before its repository does.
_DAYS_BEFORE_THE_START = 30
_DAYS_BEFORE_AN_IMPORT = 120
_DAYS_OF_AMENDING = 7


class InventedDates:
    def __init__(self, repository: Repository, today: date) -> None:
        self.repository = repository
        self.today = today.toordinal()
        # An editor asks about the same document at each keystroke.
        self._days_at_base: dict[str, set[int]] = {}

    def against_new(self, document: str, dates: Sequence[Mention], *, is_foreign: bool) -> Iterator[Evidence]:
        """For the dates that the base does not have. `future-date` judges the protocol's own late ones."""
        late = [one for one in dates if is_foreign and _day(one) - self.today >= _DAYS_TOO_LATE]
        old = [one for one in dates if self.today - _day(one) > _DAYS_BEFORE_THE_START]
        if not (late or old):
            return
        if document not in self._days_at_base:
            self._days_at_base[document] = _days_in(self.repository.text_at_base(document))
        days_at_base = self._days_at_base[document]
        for mention in late:
            if _day(mention) not in days_at_base:
                yield self._too_late(mention, "", self.today)
        # A new file may bring in notes that were kept elsewhere.
        if not days_at_base:
            return
        for mention in old:
            if min(days_at_base) - _day(mention) > _DAYS_BEFORE_THE_START:
                yield from self._too_early(mention, "", dates)

    def against_committed(
        self, mention: Mention, commit: str, time: int, dates: Sequence[Mention], *, came_with_file: bool
    ) -> Iterator[Evidence]:
        if _day(mention) - day_of(time) >= _DAYS_TOO_LATE:
            if not self._may_be_a_late_commit(_day(mention), day_of(time)):
                yield self._too_late(mention, commit, day_of(time))
        elif not self._may_be_imported(_day(mention), day_of(time), came_with_file):
            yield from self._too_early(mention, commit, dates)

    def _may_be_a_late_commit(self, day: int, committed: int) -> bool:
        """An amended commit may keep its old date. That is likely if the work next went on on the very day given."""
        if day - committed > _DAYS_OF_AMENDING:
            return False
        return day in self._commit_days and self._commit_days.isdisjoint(range(committed + 1, day))

    def _may_be_imported(self, day: int, committed: int, came_with_file: bool) -> bool:
        """A repository takes in the notes of the months before it: on its first day, or later as whole files."""
        first_day = day_of(min(self._first_commits.values(), default=0))
        return (came_with_file or committed == first_day) and first_day - day <= _DAYS_BEFORE_AN_IMPORT

    @cached_property
    def _commit_days(self) -> set[int]:
        past = self.repository.past
        return {day_of(commit.time) for commit in (past.commits_from(0) if past else ())}

    def _too_late(self, mention: Mention, commit: str, day: int) -> Evidence:
        return Evidence(Fault.TOO_LATE, mention, commit, written(day), _day(mention) - day)

    def _too_early(self, mention: Mention, commit: str, dates: Sequence[Mention]) -> Iterator[Evidence]:
        if not self._first_commits:
            return
        first_day, day = day_of(min(self._first_commits.values())), _day(mention)
        if first_day - day <= _DAYS_BEFORE_THE_START or day in self._days_in_first_commits:
            return
        if _start_of_work(first_day, map(_day, dates)) - day > _DAYS_BEFORE_THE_START:
            yield Evidence(Fault.TOO_EARLY, mention, commit, written(first_day), first_day - day)

    @cached_property
    def _first_commits(self) -> dict[str, int]:
        """Each commit with no parent, and its time."""
        past = self.repository.past
        return {commit.id: commit.time for commit in (past.first_commits() if past else ())}

    @cached_property
    def _days_in_first_commits(self) -> set[int]:
        """They are from before the repository, even if their lines have since been moved or edited."""
        past, days = self.repository.past, set()
        assert past is not None
        for commit in self._first_commits:
            name = f"days in {commit}"
            if past.note(name) is None:
                past.keep_note(name, _days_in(self.repository.git.dates_in_documents(commit)))
            days |= past.note(name)
        return days


def _day(mention: Mention) -> int:
    return day_number(mention.text) or 0


def _days_in(text: str) -> set[int]:
    return set(filter(None, map(day_number, set(ISO_DATE.findall(text)))))


def _start_of_work(first_day: int, days: Iterable[int]) -> int:
    """Dates that lead up to the first commit with no long gap are from a real history that git does not have."""
    start = first_day
    for day in sorted(days, reverse=True):
        if 0 < start - day <= _DAYS_BEFORE_THE_START:
            start = day
    return start
