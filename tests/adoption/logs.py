"""Small logs, one in each form that teams write."""

from rally_lint.ops.init import init
from rally_lint.ops.plan import apply
from rally_lint.ops.project import open_project

FACTS = [
    ("Centimetres", "Tide heights are stored as whole centimetres, because rounding floats lost a sailing in May."),
    ("Harbour time", "Timetables keep the harbour's own clock, so that no crossing moves when summer time begins."),
    ("One ticket queue", "Bookings wait in a single queue, since two queues once sold the last berth twice over."),
    ("Gale warnings", "Crews get a gale warning by text message as well, for the radio is off during loading."),
    ("Paper manifests", "Every master prints a passenger manifest before leaving, as the coastguard demands it."),
]
ROO = "memory-bank/decisionLog.md"
_FORMS = {
    ROO: (
        "# Decision Log\n\n2026-03-01 09:00:00 - Log of updates made.\n\n*\n",
        "\n[2026-03-0{n} 10:00:00] - {title}\n{text}\n",
    ),
    "docs/DECISIONS.md": ("# Decisions\n", "\n## ADR-{n}: {title}\n\n### Context\n\n{text}\n"),
    ".planning/MILESTONES.md": ("# Milestones\n", "\n## {title} (Shipped: 2026-03-0{n})\n\n{text}\n"),
    "WORKLOG.md": ("# Work\n\n| Day | What |\n|---|---|\n", "| 2026-03-0{n} | {title}. {text} |\n"),
    "LESSONS.md": ("# Lessons\n\n", "- {title}: {text}\n"),
    "LEARNINGS.md": ("# Learnings\n", "\n## {title}\n\n{text}\n"),
}
PATHS = list(_FORMS)
_SIGNS = {ROO: "memory-bank/activeContext.md", ".planning/MILESTONES.md": ".planning/STATE.md"}


def log(path, *numbers):
    head, form = _FORMS[path]
    return head + "".join(form.format(n=n + 1, title=FACTS[n][0], text=FACTS[n][1]) for n in numbers)


def run_init(repo, **options):
    project = open_project(repo.root)
    plan = init(project, **options)
    written = [draft.path for draft in plan.changes]
    apply(project, plan)
    return written, "\n".join(plan.notes)


def with_log(repo, path):
    if path in _SIGNS:
        repo.write(_SIGNS[path], "# Now\n\n## Current focus\n\nSelling winter tickets.\n")
    repo.write(path, log(path, 0, 1, 2)).commit()
    return repo


def adopted(repo, path):
    run_init(with_log(repo, path))
    repo.commit()
    repo.git("switch", "-qc", "work")
    return repo
