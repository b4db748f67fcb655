"""Where each thread stands in the review cycle, and whether git bears it out."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from rally_lint.errors import RallyError
from rally_lint.lint.claims import covered
from rally_lint.lint.run import LintRun
from rally_lint.model.threads import APPROVED, Turn, grouped, in_order, thread_file
from rally_lint.parse.document import ParsedFile
from rally_lint.project.commits import Commits
from rally_lint.results import Diagnostic
from rally_lint.review.reviewing import Reviewing, claimed, digest_of
from rally_lint.text import spelling

STEPS = ("Scaffold", "Review", "Correct", "Approve", "Merge")
_COMMITS_SEARCHED = 300
# A tone and its words.
Mark = tuple[str, str]


@dataclass(frozen=True)
class ThreadState:
    turns: tuple[Turn, ...]
    # An index into STEPS, or their number once it is over.
    step: int
    whose_turn: str
    claims: list[tuple[str, Mark]]
    approval: Mark | None

    @property
    def title(self) -> str:
        first = next((turn for turn in self.turns if turn.kind != "task"), self.turns[0])
        return first.heading.partition(":")[2].strip() or first.heading

    @property
    def rounds(self) -> int:
        return sum(turn.kind == "review" for turn in self.turns)

    @property
    def awaits_review(self) -> bool:
        return self.turns[-1].kind == "handoff"


def _name(value: str) -> str:
    return ", ".join(spelling.agent_names(value)) or "nobody named"


class ThreadStates:
    def __init__(self, session: LintRun, files: list[ParsedFile], findings: Mapping[str, list[Diagnostic]]) -> None:
        self.history = session.history
        self.project = session.project
        self.findings = findings
        self.sources = {parsed.source.path: parsed.source for parsed in files}
        self.threads = [in_order(thread) for thread in grouped(filter(None, map(thread_file, files)))]

    def all(self) -> list[ThreadState]:
        """Those that are still open come first."""
        return sorted(map(self._state, self.threads), key=lambda state: state.step == len(STEPS))

    def _state(self, turns: tuple[Turn, ...]) -> ThreadState:
        last = turns[-1]
        author = next((turn.author for turn in reversed(turns) if turn.kind == "handoff"), "")
        claims = {
            claim.path: self._claim(turn, claim.path, claim.span.start)
            for turn in turns
            for claim in turn.claims
            if claim.certain
        }
        approval = self._approval(turns) if last.status == APPROVED else None
        if last.kind != "review":
            step, who = (
                0 if last.kind == "task" else 3 if any(turn.kind == "review" for turn in turns) else 1,
                last.recipient,
            )
        elif approval:
            is_in_base = self.history is not None and last.path not in self.history.changed
            step, who = len(STEPS) if is_in_base else 4 if approval[0] != "bad" else 2, author
        else:
            step, who = len(STEPS) if last.status == "Rejected" else 2, author
        return ThreadState(
            turns,
            step,
            _name(who),
            list(claims.items()),
            approval or (("bad", "Rejected") if last.status == "Rejected" else None),
        )

    def _claim(self, turn: Turn, path: str, offset: int) -> Mark:
        place = self.sources[turn.path].position(offset)
        rules = {found.rule for found in self.findings.get(turn.path, ()) if (found.line, found.column) == place}
        if rules & {"missing-file", "unchanged-file"}:
            return ("bad", "does not exist") if "missing-file" in rules else ("warn", "not changed")
        if self.history is None:
            return "idle", "not checked"
        is_real = covered(path, turn.path, self.project.listing.paths) or covered(path, turn.path, self.history.changed)
        return ("good", "matches git") if is_real else ("idle", "not in git now")

    @cached_property
    def _reviews(self) -> dict[str | None, set[str]]:
        states: dict[str | None, set[str]] = {}
        with suppress(RallyError):
            for file in Reviewing(self.history, self.threads).files() if self.history else []:
                states.setdefault(file.thread, set()).add(file.state)
        return states

    @cached_property
    def _last_changes(self) -> dict[str, int]:
        """For each path, the place of its latest change among the recent commits and what is not committed."""
        assert self.history is not None
        git, now = self.history.git, self.project.entries()
        commits = Commits(git, git.heads()[:1], git.commit(f"HEAD~{_COMMITS_SEARCHED}")).all
        places = {
            path: at for at, commit in enumerate(commits) for path in commit.changes if commit.is_own_change(path)
        }
        head = git.tree("HEAD")
        return places | {path: len(commits) for path in head.keys() | now.keys() if head.get(path) != now.get(path)}

    def _approval(self, turns: tuple[Turn, ...]) -> Mark:
        last = turns[-1]
        if self.history is None:
            return "idle", "Approved; not checked against git"
        states = self._reviews.get(last.path, set())
        if states & {"stale", "unreviewed"}:
            return "bad", "Approval is stale" if "stale" in states else "Approval does not count"
        if states or (last.digest and last.digest.strip("`") == digest_of(turns, self.project.entries())):
            return "good", "Approval is current"
        changes = self._last_changes
        if any(changes[path] > changes.get(last.path, -1) for path in claimed(turns, changes)):
            return "warn", "Approval is stale: the files have changed since"
        return ("good", "Approval is current") if last.path in changes else ("idle", "Approved; too old to check")
