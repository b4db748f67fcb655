"""Short ways to make a history and to read what is found in it."""

from rally_lint.ops.audit import audit
from rally_lint.ops.check import CheckOptions, check
from rally_lint.ops.project import open_project

GUIDE = "AGENTS.md"
CODE = "".join(f"HEIGHT_{number} = {number}\n" for number in range(20))


def checked(repo, *paths, **options):
    return check(open_project(repo.root), [repo.root / path for path in paths], CheckOptions(**options))


def audited(repo, **options):
    return audit(open_project(repo.root), CheckOptions(**options))


def said(report, rule):
    return [(found.path, found.line, found.message) for found in report.diagnostics if found.rule == rule]


def lines(report, rule):
    return [line for _, line, _ in said(report, rule)]


def count_in(repo, rule):
    """Commits first."""
    repo.commit()
    return len(lines(audited(repo), rule))


def commit_on(repo, day, monkeypatch):
    for who in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{who}_DATE", f"{day}T12:00:00Z")
    return repo.commit()[:7]


def real_branches(repo, count):
    """Writes so many files, and returns their lines of a tree diagram."""
    for number in range(count):
        repo.write(f"src/part{number}.py", "")
    return "".join(f"├── part{number}.py\n" for number in range(count))
