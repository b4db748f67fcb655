"""A repeated `check` of 2,000 documents on a branch that has changed a file and handed it off, beside one on main."""

from tests.bench.measuring import PROGRAM, Job, expect, git, medians, show
from tests.bench.projects import Writer, write_project


def run(folder):
    main, branch = (write_project(folder / name, 2000) for name in ("main", "branch"))
    git(branch.root, "checkout", "-qb", "work")
    branch.append("src/part1.py", "DEPTH = 1\n")
    fields = {"From": "Codex", "To": "Cursor", "Date": "2026-05-04"}
    sections = {"Changes Made": "- `src/part1.py`: Adds the depth", "Ready for Review": "- The depth is in metres"}
    branch.write(".ai/handoffs/depth.md", Writer().document("Handoff: Depth", fields, sections))
    git(branch.root, "add", "-A")
    git(branch.root, "commit", "-qm", "Add the depth")
    jobs = Job([PROGRAM, "check"], branch.root), Job([PROGRAM, "check"], main.root)
    for job, count in zip(jobs, ("in 2,001 files", "in 2,000 files"), strict=True):
        expect(job, count)
    show("A repeat on a branch with a new handoff", *medians(*jobs, rounds=21), "on main", at_most=1.3)
