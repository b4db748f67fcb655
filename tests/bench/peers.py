"""2,000 documents, beside two general Markdown linters with their default rules."""

import subprocess
import sys

from tests.bench.measuring import PROGRAM, Job, expect, medians, show
from tests.bench.projects import write_project
from tests.support import CHECKOUT

RUMDL, MARKDOWNLINT = "rumdl==0.3.5", "markdownlint-cli2@0.22.1"
HANDOFF = ".ai/handoffs/work-7/2-handoff.md"


def installed():
    home = CHECKOUT / "build" / "peers" / f"{RUMDL} {MARKDOWNLINT}"
    rumdl, markdownlint = home / "bin/rumdl", home / "node_modules/.bin/markdownlint-cli2"
    if not rumdl.exists():
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", home, RUMDL], check=True)
    if not markdownlint.exists():
        subprocess.run(["npm", "install", "--prefix", home, "--silent", "--ignore-scripts", MARKDOWNLINT], check=True)
    return rumdl, markdownlint


def run(folder):
    rumdl, markdownlint = installed()
    # Each has its own copy, so that none reads another's cache.
    ours, theirs, plain = (write_project(folder / name, 2000) for name in ("ours", "rumdl", "markdownlint"))
    jobs = (
        Job([PROGRAM, "check", "--no-cache"], ours.root),
        Job([rumdl, "check", "--no-cache", "."], theirs.root),
        Job([markdownlint, "**/*.md"], plain.root),
    )
    for job, count in zip(jobs, ("in 2,000 files", "/2000 files", "2000 file"), strict=True):
        expect(job, count)
    cold, rust, node = medians(*jobs, rounds=7)
    show("2,000, no cache", cold, node, "markdownlint-cli2", at_most=1 / 5)
    show("2,000, no cache", cold, rust, "rumdl", at_most=6)

    jobs = Job([PROGRAM, "check"], ours.root), Job([rumdl, "check", "."], theirs.root)
    show("2,000, nothing changed", *medians(*jobs, rounds=21), "rumdl with its cache", at_most=1.5)
    jobs = (
        job._replace(before=lambda project=project: project.append(HANDOFF, "\nOne more line.\n"))
        for job, project in zip(jobs, (ours, theirs), strict=True)
    )
    show("2,000, one changed", *medians(*jobs, rounds=21), "rumdl with its cache", at_most=1.5)

    ours.write(HANDOFF, plain.read(HANDOFF))
    jobs = Job([PROGRAM, "check", "--no-cache", HANDOFF], ours.root), Job([markdownlint, HANDOFF], plain.root)
    show("One file, no cache", *medians(*jobs, rounds=21), "markdownlint-cli2", at_most=0.6)
