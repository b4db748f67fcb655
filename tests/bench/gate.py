"""The gate on ten times the files, ten times the commits and ten times the threads."""

from tests.bench.measuring import PROGRAM, Job, expect, git, medians, show
from tests.support import Folder

GATE = [PROGRAM, "gate", "--no-cache", "--base", "main"]
HANDOFF = """
## Handoff: Step {0}

**From:** Codex
**To:** Cursor
**Changes Made:** `{1}`

**Ready for Final Approval**
"""
REVIEW = "\n## Review: Step {0}\n\n**Reviewer:** Cursor\n**Status:** {1}\n"


def branch_with(folder, commits):
    """Each commit is the files that it writes. They follow one empty commit on main."""
    folder.mkdir()
    git(folder, "init", "-q", "-b", "main")
    stream = [b"commit refs/heads/main\nmark :1\ncommitter dev <dev@example.com> 0 +0000\ndata 0\n"]
    stream.append(b"reset refs/heads/work\nfrom :1\n")
    for files in commits:
        stream.append(b"commit refs/heads/work\ncommitter dev <dev@example.com> 0 +0000\ndata 0\n")
        stream += [
            b"M 100644 inline %b\ndata %d\n%b\n" % (path.encode(), len(text), text.encode())
            for path, text in files.items()
        ]
    git(folder, "fast-import", "--quiet", feed=b"".join(stream))
    git(folder, "switch", "-q", "work")
    return Folder(folder)


def new(project, *arguments):
    expect(Job([PROGRAM, "new", *arguments, "--thread", "steps"], project.root), "Wrote")


def many_files(folder, count):
    project = branch_with(folder, [{f"src/part{number}.py": f"N = {number}\n" for number in range(count)}])
    new(project, "handoff", "--from", "Codex", "--to", "Cursor", "--ready-for-review", "Is it right?")
    new(project, "review", "--reviewer", "Cursor", "--status", "Approved")


def many_commits(folder, count):
    """Each adds a line of code, and a round to one thread."""
    code, thread, commits = "", "", []
    for number in range(count):
        code += f"N{number} = {number}\n"
        thread += HANDOFF.format(number, "src/steps.py") + REVIEW.format(
            number, "Needs Revisions\n**Next Steps:** Go on"
        )
        commits.append({"src/steps.py": code, ".ai/handoffs/steps.md": thread})
    new(branch_with(folder, commits), "review", "--reviewer", "Cursor", "--status", "Approved")


def many_threads(folder, count):
    """Each commit adds a file and its own thread. An approval written by hand is the most work to trace."""
    commits = []
    for number in range(count):
        path = f"src/part{number}.py"
        thread = HANDOFF.format(number, path) + REVIEW.format(number, "Approved")
        commits.append({path: f"N = {number}\n", f".ai/handoffs/step{number}.md": thread})
    branch_with(folder, commits)


def run(folder):
    for build, few, what in ((many_files, 150, "files"), (many_commits, 25, "commits"), (many_threads, 150, "threads")):
        jobs = []
        for count in (few * 10, few):
            build(folder / f"{what}-{count}", count)
            jobs.append(Job(GATE, folder / f"{what}-{count}"))
            expect(jobs[-1], "no problems")
        show(f"gate, {few * 10:,} {what}", *medians(*jobs, rounds=3), f"{few}", at_most=11)
