"""Plays random histories in real git, and holds the gate against the model of who saw which change.

`python -m tests.gate.histories FIRST COUNT` plays those seeds, and prints each one that goes wrong.
"""

import os
import random
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from rally_lint.errors import RallyError
from tests.gate.model import change_between, facts_of, unseen
from tests.gate.support import Team

AGENTS = ("Codex", "Claude Code", "Cursor")
SECTIONS = 5
# How often each is chosen.
MOVES = {
    "edit": 3,
    "add_or_delete": 1,
    "rename": 1,
    "change_mode": 1,
    "move_a_line": 1,
    "hand_off": 1,
    "approve": 1,
    "get_approved": 4,
    "reject": 1,
    "amend": 1,
    "squash": 2,
    "rebase": 3,
    "merge_main": 2,
    "revert": 1,
    "copy_a_thread": 1,
    "push": 4,
}


@dataclass
class Branch:
    name: str
    author: str
    reviewer: str
    # The facts at its base, and at its head.
    base: dict
    head: dict
    # Each file's edit that another agent approved, and that nobody has rejected since.
    seen: set = field(default_factory=set)
    handed_off: dict = field(default_factory=dict)
    # Its whole change is approved, and has only been moved about since.
    is_approved: bool = False
    has_second_thread: bool = False
    commits: int = 0

    @property
    def change(self):
        return change_between(self.base, self.head)


class History:
    def __init__(self, folder, seed, counts):
        self.chance = random.Random(seed)
        self.counts = counts
        self.log = []
        self.numbers = iter(range(1, 10_000))
        self.repo = Team(folder).init()
        self.repo.write("rally-lint.toml", "[gate]\nbound = true\n")
        for _ in range(self.chance.choice([1, 2, 2, 3])):
            self._add_file()
        self.repo.commit()
        self.main = facts_of(folder)
        self.branches = []
        self.branch = None
        for _ in range(2):
            self._start_branch()

    def play(self, moves):
        for _ in range(moves):
            # Agents mostly stay with one piece of work for a while.
            if self.chance.random() < 0.35:
                self._switch(self.chance.choice(self.branches))
            move = self.chance.choices(list(MOVES), list(MOVES.values()))[0]
            self.log.append(f"{self.branch.name}: {move}")
            self.counts[move] += 1
            getattr(self, move)()
        for branch in self.branches:
            self._switch(branch)
            self._judge_branch()

    # The author's work.

    def edit(self):
        file = self._some_file()
        lines = file.read_text().splitlines(keepends=True)
        for _ in range(self.chance.choice([1, 1, 2])):
            at = self.chance.choice([index for index, line in enumerate(lines) if line.startswith("def ")]) + 1
            new = f"    value = {next(self.numbers)}\n"
            replaced = 1 if lines[at].startswith("    ") else 0
            whole = _length_of_value(lines, at) if replaced else 0
            added, removed = self.chance.choice([([new], replaced), ([new], 0), ([new, "\n"], 0), ([], whole)])
            lines[at : at + removed] = added if added or removed else [new]
        file.write_text("".join(lines))
        self._commit_work()

    def move_a_line(self):
        file = self._some_file()
        lines = file.read_text().splitlines(keepends=True)
        values = [index for index, line in enumerate(lines) if line.startswith("    ")]
        if not values:
            return
        at = max(values, key=lambda index: int(lines[index].split()[-1]))
        own_section = max(index for index in range(at) if lines[index].startswith("def "))
        heading = self.chance.choice([line for line in lines if line.startswith("def ") and line != lines[own_section]])
        end = at + _length_of_value(lines, at)
        moved, lines[at:end] = lines[at:end], []
        below_heading = lines.index(heading) + 1
        lines[below_heading:below_heading] = moved
        file.write_text("".join(lines))
        self._commit_work()

    def add_or_delete(self):
        if len(self.branch.head) > 2 and self.chance.random() < 0.5:
            self._some_file().unlink()
        else:
            self._add_file()
        self._commit_work()

    def rename(self):
        self._some_file().rename(self.repo.root / f"src/moved{next(self.numbers)}.py")
        self._commit_work()

    def change_mode(self):
        file = self._some_file()
        file.chmod(file.stat().st_mode ^ 0o111)
        self._commit_work()

    def revert(self):
        """Of the code in its own last commit that has any, or in the default branch's."""
        commit = self.repo.git("log", "-1", "--format=%H", "--no-merges", "--min-parents=1", "--", "src")
        if commit and self._try("revert", "--no-commit", commit):
            self.repo.git("restore", "--staged", "--worktree", "--source=HEAD", "--", ".", ":!src")
            self._commit_work()

    # The review cycle.

    def hand_off(self):
        branch = self.branch
        if branch.change:
            self.repo.hand_off(branch.name, by=branch.author, to=branch.reviewer, changes_made=self._changed_paths())
            branch.handed_off = branch.change
            self._commit()

    def approve(self):
        branch = self.branch
        if not branch.handed_off:
            return
        try:
            self.repo.approve(branch.name, by=branch.reviewer)
        except RallyError:
            assert branch.change != branch.handed_off, "what was handed off cannot be approved"
            return
        branch.seen |= branch.change.items() & branch.handed_off.items()
        branch.is_approved = branch.change == branch.handed_off
        self._commit()

    def get_approved(self):
        if not self.branch.is_approved:
            self.hand_off()
            self.approve()

    def reject(self):
        branch, thread = self.branch, self.chance.choice([self.branch.name, f"second-look{next(self.numbers)}"])
        if not branch.change:
            return
        self.repo.hand_off(thread, by=branch.author, to=branch.reviewer, changes_made=self._changed_paths())
        self.repo.reject(thread, by=branch.reviewer)
        if thread == branch.name:
            branch.handed_off = branch.change
        else:
            branch.has_second_thread = True
        branch.seen -= set(branch.change.items())
        branch.is_approved = False
        self._commit()
        self._judge_branch()

    def copy_a_thread(self):
        threads = sorted((self.repo.root / ".ai/handoffs").glob("*.md"))
        if threads:
            shutil.copy(self.chance.choice(threads), threads[0].with_name(f"copy{next(self.numbers)}.md"))
            self.branch.has_second_thread, self.branch.is_approved = True, False
            self._commit()
            self._judge_branch()

    # Moving the change about.

    def amend(self):
        """An edit that hides in the last commit."""
        if self.branch.commits:
            self.edit()
            self.repo.git("reset", "-q", "--soft", "HEAD~")
            self.repo.git("commit", "-q", "--amend", "--no-edit", "--allow-empty")
            self.branch.commits -= 1
            self._judge_branch()

    def squash(self):
        if self.branch.commits:
            self.repo.squash(self.repo.git("merge-base", "main", "HEAD"))
            self.branch.commits = 1
            self._judge_branch()

    def rebase(self):
        if self.branch.base != self.main and self._try("rebase", "-q", "main"):
            self.branch.commits = int(self.repo.git("rev-list", "--count", "main.."))
            self._caught_up()

    def merge_main(self):
        if self.branch.base != self.main and self._try("merge", "-q", "--no-edit", "main"):
            self.branch.commits = 0
            self._caught_up()

    def push(self):
        """One or both branches land on the default branch. It keeps the push only if the gate passes it."""
        for branch in self.chance.sample(self.branches, self.chance.choice([0, 1, 1, 2, 2])):
            self._switch(branch)
            self.get_approved()
        landing = [branch for branch in self.branches if branch.is_approved or self.chance.random() < 0.15]
        self.chance.shuffle(landing)
        if not landing:
            return
        self.repo.git("switch", "-q", "--detach", "main")
        landed = [branch for branch in landing if self._land(branch)]
        if len(landed) > 1 and self.chance.random() < 0.3:
            self.log.append("  and all are squashed into one")
            self.repo.squash()
        after = facts_of(self.repo.root)
        self.counts["pushes of two"] += len(landed) > 1
        if landed and self._judge(self.main, after, landed):
            self.repo.git("branch", "-f", "main")
            self.repo.git("branch", "-qD", *(branch.name for branch in landed))
            self.main = after
            self.branches = [branch for branch in self.branches if branch not in landed]
            for _ in landed:
                self._start_branch()
        else:
            self.repo.git("switch", "-q", self.branch.name)

    def _land(self, branch):
        way = self.chance.choice(["merge", "squash", "rebase"])
        self.log.append(f"  {branch.name} lands by {way}")
        if way == "merge":
            return self._try("merge", "-q", "--no-ff", "--no-edit", branch.name)
        if way == "squash":
            return self._try("merge", "-q", "--squash", branch.name) and bool(self.repo.commit())
        target, head = self.repo.git("rev-parse", "HEAD", branch.name).split()
        is_clean = self._try("rebase", "-q", target, head)
        if not is_clean:
            self.repo.git("switch", "-q", "--detach", target)
        return is_clean

    # What must hold.

    def _judge_branch(self):
        self._judge(self.branch.base, self.branch.head, [self.branch])

    def _judge(self, before, after, branches):
        if self.chance.random() < 0.5:
            self.repo.forget_unreachable()
        report = self.repo.gate("main")
        failing = [(one.path, one.reason) for one in report.reviews if one.state in ("stale", "unreviewed")]
        not_seen = unseen(before, after, {edit for branch in branches for edit in branch.seen})
        assert failing or not not_seen, f"the gate passes {not_seen}, which no other agent saw"
        if all(branch.is_approved for branch in branches):
            self.counts["verdicts that had to pass"] += 1
            assert not failing, f"the gate fails an approved change: {failing}"
            # A second thread may rightly be reported for claiming a file that has since gone.
            assert any(branch.has_second_thread for branch in branches) or not report.failed(), report.diagnostics
        self.counts["verdicts that had to fail"] += bool(not_seen)
        return not report.failed()

    # Plumbing.

    def _start_branch(self):
        author, reviewer = self.chance.sample(AGENTS, 2)
        self.branch = Branch(f"work{next(self.numbers)}", author, reviewer, self.main, self.main)
        self.branches.append(self.branch)
        self.repo.branch(self.branch.name)
        self.edit()

    def _switch(self, branch):
        if branch is not self.branch:
            self.repo.git("switch", "-q", branch.name)
            self.branch = branch

    def _add_file(self):
        name = f"file{next(self.numbers)}"
        sections = (f"def {name}_{index}():\n    value = {next(self.numbers)}\n\n" for index in range(SECTIONS))
        self.repo.write(f"src/{name}.py", f"# {name}\n" + "".join(sections))

    def _some_file(self):
        return self.chance.choice(sorted((self.repo.root / "src").iterdir()))

    def _changed_paths(self):
        facts = (self.branch.base.get(name, set()) | self.branch.head.get(name, set()) for name in self.branch.change)
        return sorted(f"`src/{value}`" for of_file in facts for about, value in of_file if about == "path")

    def _commit(self):
        self.repo.git("add", "-A")
        # With one message, two branches that made the same edit in the same second would share their commit.
        self.repo.git("commit", "-q", "--allow-empty", "-m", self.branch.name)
        self.branch.commits += 1

    def _commit_work(self):
        self._commit()
        self.branch.head, self.branch.is_approved = facts_of(self.repo.root), False

    def _caught_up(self):
        self.branch.base, self.branch.head = self.main, facts_of(self.repo.root)
        self._judge_branch()

    def _try(self, command, *arguments):
        """False if git meets a conflict. Then all is put back."""
        try:
            self.repo.git(command, *arguments)
        except AssertionError:
            self.log.append("  which conflicts")
            self.repo.git(command, "--abort", check=False)
            self.repo.git("reset", "-q", "--hard")
            return False
        return True


def _length_of_value(lines, at):
    """A blank line that was added with a value goes with it. The model cannot see blank lines change alone."""
    ends_the_section = at + 2 == len(lines) or lines[at + 2].startswith("def ")
    return 2 if lines[at + 1] == "\n" and not ends_the_section else 1


def play(folder, seed, counts):
    history = History(folder, seed, counts)
    try:
        history.play(moves=8)
    except Exception as error:
        error.add_note("\n".join([f"Seed {seed}:", *history.log]))
        raise


def main(first, count):
    for name in [name for name in os.environ if name.startswith(("CI", "GIT", "RALLY_"))]:
        del os.environ[name]
    os.environ |= {
        f"GIT_{who}_{what}": "dev@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
    }
    os.environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    counts, wrong = Counter(), 0
    for played, seed in enumerate(range(first, first + count), 1):
        with tempfile.TemporaryDirectory() as folder:
            try:
                play(Path(folder).resolve(), seed, counts)
            except Exception:
                wrong += 1
                print(traceback.format_exc(limit=-2), flush=True)
        if played % 25 == 0 or played == count:
            print(f"{played} histories, {wrong} wrong", flush=True)
    print(dict(counts))
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
