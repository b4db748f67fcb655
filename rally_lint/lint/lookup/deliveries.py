"""Whether the work that a record puts in a file which no commit has may have been delivered all the same."""

import posixpath
from collections import Counter
from functools import cached_property

from rally_lint.lint.lookup.path_index import words_of
from rally_lint.lint.lookup.removals import Removals
from rally_lint.lint.lookup.repository import Repository
from rally_lint.project.past import Past
from rally_lint.text.file_names import extension_of, is_code, is_test, name_of, names_in, tail_of
from rally_lint.text.patterns import lazy

_FIRST_WORD_AND_REST = lazy(r"([A-Za-z]+)[-_]([^.]+)(\..+)")
# So many source files in a first commit, or in the one after a hosting site's own, were written somewhere else.
_FEWEST_IMPORTED = 20
_OPENING_COMMITS = 2
_FEWEST_IN_A_BATCH = 10
_WORDS_OF_A_SUBJECT = 2


class Deliveries:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._removals = Removals(repository)
        self._births_by_folder: dict[str, Counter[int]] = {}

    def may_have_come_and_gone(self, path: str, record: str) -> bool:
        """Whether the history lacks the steps that the record tells of."""
        past = self.repository.past
        if not (past and past.versions(record)):
            return False
        period = self._period_of(past, record)
        lacks_steps = self._is_an_import(period.start) or self._came_in_a_batch(past, record, period)
        return lacks_steps and not self._was_added_later(path, record)

    def may_include(self, path: str, record: str) -> bool:
        """Work often ends up in another file than was planned, and then its record is only imprecise."""
        if _has_a_like_name(self.repository, path):
            return True
        past = self.repository.past
        if past and past.versions(record):
            period = self._period_of(past, record)
            # The first commit has all that there was, which need not be this record's work.
            period = range(max(period.start, 1), period.stop)
            if self._has_a_stand_in(path, record, period) or self._is_tested_elsewhere(past, path, period):
                return True
        return self._is_defined(path)

    def _period_of(self, past: Past, record: str) -> range:
        """The places in the history from the record's first version to its last, also before it was archived."""
        versions = past.versions(record)
        renames = self._removals.renames_in(past, versions[0].commit.id)
        earlier = [version for old, new in renames.items() if new == record for version in past.versions(old)]
        return range((earlier or versions)[0].position, versions[-1].position + 1)

    @cached_property
    def _arrivals(self) -> dict[str, int]:
        """Each source file, and the place in the history where it first came."""
        past = self.repository.past
        return {path: past.versions(path)[0].position for path in past.paths if is_code(path)} if past else {}

    @cached_property
    def _arrived_at(self) -> Counter[int]:
        return Counter(self._arrivals.values())

    @cached_property
    def _tests_by_subject(self) -> dict[tuple[str, ...], list[str]]:
        tests: dict[tuple[str, ...], list[str]] = {}
        for file in filter(is_test, self._arrivals):
            tests.setdefault(_subject_of(file), []).append(file)
        return tests

    def _is_an_import(self, position: int) -> bool:
        """The file may have come and gone before the history begins."""
        return position < _OPENING_COMMITS and self._arrived_at[position] >= _FEWEST_IMPORTED

    def _came_in_a_batch(self, past: Past, record: str, period: range) -> bool:
        """Many records that are committed once, and together, tell of steps that no commit shows."""
        if len(period) != 1:
            return False
        folder = posixpath.dirname(record)
        if folder not in self._births_by_folder:
            beside = self.repository.ever.files_in[folder]
            self._births_by_folder[folder] = Counter(past.versions(file)[0].position for file in beside)
        return self._births_by_folder[folder][period.start] >= _FEWEST_IN_A_BATCH

    def _was_added_later(self, path: str, record: str) -> bool:
        """The present change has put the claim in an older record, so how that record came says nothing of it."""
        before = self.repository.text_at_base(record)
        return bool(before) and path not in before and before != self.repository.text(record)

    def _has_a_stand_in(self, path: str, record: str, period: range) -> bool:
        """A file of the same kind came to that folder while the record was kept, and the record does not name it."""
        index, named = self.repository.ever, names_in(self.repository.text(record) or "")
        folders = index.folders_ending(posixpath.dirname(tail_of(path)))
        return any(
            self._arrivals.get(file, -1) in period and _kind_of(file) == _kind_of(path) and name_of(file) not in named
            for folder in folders
            for file in index.files_in[folder]
        )

    def _is_tested_elsewhere(self, past: Past, path: str, period: range) -> bool:
        """Tests are often added to a file that has the same subject, which is the first two words of its name."""
        subject = _subject_of(path)
        if not is_test(path) or len(subject) < _WORDS_OF_A_SUBJECT:
            return False
        namesakes = self._tests_by_subject.get(subject, ())
        return any(version.position in period for file in namesakes for version in past.versions(file))

    def _is_defined(self, path: str) -> bool:
        """`TideTable` may be a class in any file. One word is too common to tell, and code is not its own test."""
        words = words_of(name_of(path))
        return len(words) > 1 and not is_test(path) and "".join(words) in self._defined_names

    @cached_property
    def _defined_names(self) -> set[str]:
        names = self.repository.git.defined_names(self.repository.head)
        return {"".join(words_of(name)) for name in names}


def _subject_of(path: str) -> tuple[str, ...]:
    return tuple(word for word in words_of(name_of(path)) if not is_test(word))[:_WORDS_OF_A_SUBJECT]


def _kind_of(path: str) -> tuple[str, bool]:
    return extension_of(path), is_test(path)


def _has_a_like_name(repository: Repository, path: str) -> bool:
    folder, name = posixpath.split(tail_of(path))
    stem, extension = posixpath.splitext(name)
    # `tides/index.ts` and `tides.ts` are the same module.
    if stem in ("index", "mod", "__init__") and repository.ever.files_ending(folder + extension):
        return True
    if repository.ever.has_file_shortened_to(tail_of(path)) or _became_a_folder(repository, folder, name):
        return True
    # Where each layer has a file of one name, only the folder tells them apart.
    if len(repository.now.files_ending(name)) > 1 and repository.now.folders_ending(folder):
        return False
    return repository.ever.has_code_named_like(name) or repository.now.has_code_named_like(name)


def _became_a_folder(repository: Repository, folder: str, name: str) -> bool:
    """`e2e/pdf-export.spec.ts` may be the specs in `e2e/pdf/`, and `auth/auth-service.ts` may be `auth/service.ts`."""
    parts = _FIRST_WORD_AND_REST.fullmatch(name)
    if parts is None:
        return False
    word, rest, ending = parts.groups()
    index = repository.ever
    if name_of(folder) == word and index.files_ending(f"{folder}/{rest}{ending}"):
        return True
    topic_folders = index.folders_ending(f"{folder}/{word}")
    return any(file.endswith(ending) for one in topic_folders for file in index.files_in[one])
