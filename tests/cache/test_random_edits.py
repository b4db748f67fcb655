"""After any edits and commits, a cached run and a fresh one agree."""

import json
import random
import shutil
import time
from datetime import date

import pytest

from rally_lint.lint import checking
from rally_lint.project import clock
from tests.bench.projects import FAULTS, Writer, write_project
from tests.cache.support import edit_unseen, outcome, printed
from tests.support import APPROVAL, COORD, HANDOFF, MEMORY, SYSTEM, Repo

CONFIGURATIONS = (
    "",
    'profile = "relaxed"',
    'exclude = [".ai/reports/**", "**/2-handoff.md"]',
    'append-only = [".ai/GUIDE_TIDES.md"]',
    '[rules]\nmemory-rewritten = "off"\nmissing-field = "info"',
    '[team]\nmembers = ["codex"]',
    '[kinds.handoff]\nschema = "team.json"',
    '[kinds.review]\nschema = "team.json"\naliases = { Reviewer = ["Form"] }',
    '[kinds.memory]\npaths = [".ai/GUIDE_TIDES.md"]',
    "profile = 1",
    "conventions = []",
    '[custom-conventions.ours]\nfiles = [{ path = "notes/", role = "log", traits = { max-size = { lines = 3 } } }]',
)
SAME_SIZE = (("Codex", "Cobex"), ("Cursor", "Codex "), ("2026", "2036"), ("tide", "tied"), ("safety", "safely"))
AGENT = ".ai/agents/safety-auditor.md"
TASK = "---\nid: task-{}\nstatus: {}\n---\n## Tasks\n- [ ] Load the tides\n"
# Other conventions' files, whose findings depend on each other.
RECORDS = {
    "docs/adr/0001-tides.md": ["# Tides\n"],
    "docs/adr/0001-fares.md": ["# Fares\n"],
    "backlog/tasks/a.md": [TASK.format(1, "Done"), TASK.format(2, "Done")],
    "backlog/completed/b.md": [TASK.format(1, "To Do"), TASK.format(2, "To Do")],
    "backlog/config.yml": ["statuses: [Open, To Do]\n", ""],
    "_bmad-output/1-1-tides.md": ["Status: review\n"],
    "_bmad-output/sprint-status.yaml": ["all:\n  1-1-tides: done\n", "all:\n  1-1-tides: review\n"],
    "specs/tides/spec.md": ["[NEEDS CLARIFICATION: which harbour?]\n"],
    "specs/tides/tasks.md": ["- [ ] Load\n", "- [x] Load\n"],
}


class Team:
    """Each `do_` method is one thing that happens to a repository."""

    def __init__(self, repo, seed, monkeypatch):
        self.repo, self.chance, self.writer, self.monkeypatch = repo, random.Random(seed), Writer(seed), monkeypatch
        self.pick = self.chance.choice

    def document(self):
        files = sorted(file.relative_to(self.repo.root).as_posix() for file in self.repo.root.rglob("*.md"))
        favourites = [path for path in (MEMORY, SYSTEM, COORD, AGENT, ".ai/GUIDE_TIDES.md") if path in files]
        return self.pick(self.pick([files, files, favourites or files]))

    def do_spoil(self):
        self.repo.write(path := self.document(), self.repo.read(path).replace(*self.pick(FAULTS), 1))

    def do_edit_unseen(self):
        text = self.repo.read(path := self.document())
        edit_unseen(self.repo, path, *self.pick([pair for pair in SAME_SIZE if pair[0] in text] or SAME_SIZE))

    def do_drop_a_line(self):
        lines = self.repo.read(path := self.document()).split("\n")
        del lines[self.chance.randrange(min(len(lines), 30))]
        self.repo.write(path, "\n".join(lines))

    def do_delete(self):
        self.repo.delete(self.document())

    def do_move(self):
        text = self.repo.read(path := self.document())
        self.repo.delete(path).write(f".ai/handoffs/work-{self.pick(range(4))}/{self.pick(range(9))}-moved.md", text)

    def do_remember(self):
        amends = self.pick(["", "**Amends:** .ai/SYSTEM.md\n"])
        if (self.repo.root / MEMORY).exists():
            self.repo.append(MEMORY, f"\n## Design Decisions\n\n{self.writer.entry(self.chance.random())}{amends}")

    def do_hand_off(self):
        claims = f"`src/part{self.pick(range(3))}.py`\n- `src/new{self.pick(range(2))}.py`"
        text = HANDOFF.replace("Heights are in centimetres", claims) + self.pick(["", APPROVAL])
        self.repo.write(f".ai/handoffs/{self.pick(['a', 'b', 'work-1/6'])}.md", text)

    def do_join_a_thread(self):
        author = self.pick(["Codex", "Claude Code"])
        text = self.pick([HANDOFF, APPROVAL]).replace("\n\n**", f"\n\n**Thread:** t{self.pick('12')}\n**", 1)
        folder = self.pick([".ai/handoffs", ".ai/handoffs/work-0", "notes"])
        self.repo.write(f"{folder}/{self.pick('789')}.md", text.replace("Claude Code", author))

    def do_keep_a_record(self):
        self.repo.write(*self.pick([(path, self.pick(texts)) for path, texts in RECORDS.items()]))

    def do_swap_a_link(self):
        link = self.repo.root / "AGENTS.md"
        was_link = link.is_symlink()
        link.unlink(missing_ok=True)
        self.repo.write("CLAUDE.md", "```sh\n")
        link.write_text("```sh\n") if was_link else link.symlink_to("CLAUDE.md")

    def do_instruct(self):
        line = self.pick(["See `src/part{}.py`.", "See [it](src/new{}.py).", "Run `npm run step{}`."])
        self.repo.write("GEMINI.md", "".join(f"{line.format(number)}\n\n" for number in range(3)))

    def do_define_a_script(self):
        self.repo.write("package.json", json.dumps({"scripts": {f"step{self.pick(range(3))}": "true"}}))

    def do_rename_code(self):
        old, new = (self.repo.root / f"src/{name}{self.pick(range(3))}.py" for name in ("part", "new"))
        if old.exists():
            old.replace(new)

    def do_amend(self):
        self.repo.git("commit", "-qa", "--amend", "--allow-empty", "-m", "again")

    def do_write_code(self):
        file = self.repo.root / f"src/{self.pick(['part', 'new'])}{self.pick(range(3))}.py"
        file.unlink() if file.exists() and self.pick([0, 1]) else file.write_text(str(self.chance.random()))

    def do_configure(self):
        self.repo.write("rally-lint.toml", self.pick(CONFIGURATIONS))

    def do_change_the_schema(self):
        self.repo.write("team.json", json.dumps({"required": [self.pick(["Date", "Ticket", "Owner"])]}))

    def do_ignore(self):
        self.repo.write(".gitignore", self.pick(["", MEMORY, "src/new*", "notes/", ".ai/handoffs/a.md"]))

    def do_accept_the_findings(self):
        outcome(self.repo, write_baseline=True)

    def do_change_the_date(self):
        today = self.pick([date(2026, 5, 1), date(2026, 5, 5), date(2040, 1, 1)])
        self.monkeypatch.setattr(clock, "utc_today", lambda: today)

    def do_stage(self):
        self.repo.git("add", "-A")

    def do_commit(self):
        self.repo.commit()

    def do_branch(self):
        self.repo.commit()
        self.repo.git("checkout", "-q", *self.pick([["main"], ["-B", "work"], ["-B", "work"]]))

    def do_undo(self):
        self.repo.git("reset", "-q", *self.pick([["--hard"], ["--hard", "HEAD~"], ["HEAD~"]]), check=False)

    def way_to_run(self):
        """Mostly the usual one, since a different run replaces what the cache held."""
        others = ({"gate": True}, {"staged": True}, {"base": "start"}, {"ignore": ["self-review"]}, {"workers": 2})
        return self.pick([[], [], [], [self.document()], [".ai/handoffs"]]), self.pick([*[{}] * 6, *others])


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("generated"), 30).root


@pytest.mark.parametrize("seed", range(8))
def test_a_cached_run_finds_what_a_fresh_one_does(seed, project, tmp_path, monkeypatch):
    monkeypatch.setattr(checking, "WORTH_WORKERS", 3 if seed % 2 else 100)
    team = Team(repo := Repo(shutil.copytree(project, tmp_path / "repo")), seed, monkeypatch)
    team.do_change_the_schema()
    repo.git("tag", "start")
    events, story, results = [name for name in dir(team) if name.startswith("do_")], [], set()
    for _ in range(40):
        story.append(team.pick(events))
        getattr(team, story[-1])()
        # Past a tick of the file system's clock, half of the time.
        time.sleep(team.pick([0, 0.02]))
        paths, options = team.way_to_run()
        fresh = outcome(repo, *paths, no_cache=True, **options | {"workers": 1})
        assert outcome(repo, *paths, **options) == fresh, (story, paths, options)
        results.add(str(fresh))
        if seed >= 4:
            # The first may be wrongly repeated from before the event, and the second is kept for the next.
            assert [printed(repo), printed(repo)] == [printed(repo, "--no-cache")] * 2, story
        if "rally-lint.toml" in fresh:
            team.do_configure()
    assert len(results) > 5


def test_a_change_to_one_record_reaches_the_cached_findings_of_its_neighbours(repo, monkeypatch):
    team, results = Team(repo, 0, monkeypatch), set()
    repo.commit()
    for step in range(60):
        team.pick([team.do_keep_a_record] * 8 + [team.do_swap_a_link, team.do_commit])()
        fresh = outcome(repo, no_cache=True)
        assert outcome(repo) == fresh, step
        results.add(str(fresh))
    for rule in ("duplicate-id", "status-mismatch", "unfinished-work", "unfilled-placeholder"):
        assert {rule in result for result in results} == {True, False}, rule


def test_a_change_to_the_repository_reaches_the_cached_findings_of_its_instructions(repo, monkeypatch):
    team, results = Team(repo, 1, monkeypatch), set()
    for number in range(3):
        repo.write(f"src/part{number}.py", f"PART = {number}\n")
    repo.write("src/kept.py", "").commit()
    events = [team.do_instruct, team.do_define_a_script, team.do_rename_code, team.do_write_code, team.do_ignore]
    for step in range(50):
        team.pick([*events, team.do_instruct, team.do_stage, team.do_commit, team.do_amend])()
        fresh = printed(repo, "--no-cache")
        assert [printed(repo), printed(repo)] == [fresh] * 2, step
        results.add(str(fresh))
    for words in ("dead-command", "was renamed", "was deleted", "in this change"):
        assert {words in result for result in results} == {True, False}, words
