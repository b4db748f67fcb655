"""Traces an approval back to the commit that added it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from rally_lint.hosts.names import agent_keys
from rally_lint.model.threads import APPROVED, Turn, thread_file
from rally_lint.parse.file import parse
from rally_lint.project.history import History
from rally_lint.project.parsing import parse_at_base, parse_file, parse_files
from rally_lint.project.project import Project
from rally_lint.text.source import Source


@dataclass(frozen=True)
class Origin:
    """`commit` is None for an approval that is not committed yet. `path` is its file at that time."""

    commit: str | None
    path: str
    is_new: bool = True
    is_cut_off: bool = False


class Approvals:
    """An approval is known by its words, so moving or re-wrapping it does not renew it, and nor does a small edit."""

    def __init__(self, project: Project, history: History) -> None:
        self.project = project
        self.history = history

    def turns(self, path: str, text: str) -> tuple[Turn, ...]:
        file = thread_file(parse(Source(path, text), self.project.settings.catalog)) if text else None
        return file.turns if file else ()

    def _approvals(self, path: str, text: str) -> list[Turn]:
        return [turn for turn in self.turns(path, text) if turn.status == APPROVED]

    @cached_property
    def _steps(self) -> list[tuple[str | None, list[Turn], list[Turn]]]:
        """The approvals after and before each commit, in the files that it changed. What is not committed is first."""
        history, commits = self.history, self.history.own_commits
        paths = [
            path for path in history.changed.keys() | commits.paths if self.project.layout.classify(path).is_readable
        ]
        steps = [self._step(None, self._uncommitted(paths))]
        for commit, texts in commits.with_texts(commits.all[::-1], paths):
            own = (path for path in commit.changes.keys() & paths if commit.is_own_change(path))
            files = [
                (path, texts[commit.changes[path][0]], [texts[old] for old in commit.changes[path][1]]) for path in own
            ]
            steps.append(self._step(commit.id, files))
        return steps

    def _uncommitted(self, paths: list[str]) -> Iterator[tuple[str, str, list[str]]]:
        heads = [self.history.texts_at(head, paths) for head in self.history.git.heads()]
        for path in paths:
            parsed = parse_file(self.project, path)
            text, olds = parsed.source.text if parsed else "", [head.get(path, "") for head in heads]
            if text not in olds:
                yield path, text, olds

    def _step(
        self, commit: str | None, files: Iterable[tuple[str, str, list[str]]]
    ) -> tuple[str | None, list[Turn], list[Turn]]:
        after: list[Turn] = []
        before: list[Turn] = []
        for path, text, olds in files:
            after += self._approvals(path, text)
            inherited: list[Turn] = []
            for old in olds:
                inherited += _surplus(self._approvals(path, old), inherited)
            before += inherited
        return commit, after, before

    def origin(self, approval: Turn) -> Origin:
        if approval.path in self.project.listing.ignored:
            return Origin(None, approval.path, is_new=False)
        edited: Origin | None = None
        digest = approval.digest
        for commit, after, before in self._steps:
            if not any(turn.path == approval.path and turn.words == approval.words for turn in after):
                continue
            if all(turn.words != approval.words for turn in _surplus(after, before)):
                same = [turn for turn in before if turn.words == approval.words]
                approval = next((turn for turn in same if turn.path == approval.path), same[0])
                continue
            earlier = [turn for turn in _surplus(before, after) if _is_edit(turn, approval)]
            if not earlier:
                return Origin(commit, approval.path)
            edited, approval = Origin(commit, approval.path), earlier[-1]
        if self.history.own_commits.cut_off:
            return Origin(None, approval.path, is_new=self._is_new(approval), is_cut_off=True)
        # A reviewer who renews an old approval in place gives it a new digest.
        return edited if edited and digest != approval.digest else Origin(None, approval.path, is_new=False)

    def _is_new(self, approval: Turn) -> bool:
        """By its file alone, for when the commits cannot be seen."""
        versions = (parse_files(self.project, [approval.path]), parse_at_base(self.project, [approval.path]))
        now, before = (
            [turn for one in files for turn in self._approvals(one.source.path, one.source.text)] for files in versions
        )
        return any(turn.words == approval.words for turn in _surplus(now, before))


def _is_edit(old: Turn, new: Turn) -> bool:
    """A file that is written over with another subject and another handoff holds another approval."""
    is_same_place = (old.path, old.heading) == (new.path, new.heading)
    return agent_keys(old.author) == agent_keys(new.author) and (is_same_place or "" != old.answers == new.answers)


def _surplus(turns: list[Turn], others: list[Turn]) -> list[Turn]:
    """The last occurrences of each approval, beyond the number that `others` has."""
    left = Counter(turn.words for turn in others)
    found = []
    for turn in turns:
        left[turn.words] -= 1
        if left[turn.words] < 0:
            found.append(turn)
    return found
