"""A small project for each convention. Each has a defect, and something that looks like one and is not."""

from typing import NamedTuple

REASON = "The harbour changes its clocks twice a year, and the timetable then showed two sailings at the same time.\n"
ENTRY = f"## 2026-05-04: Times in UTC\n{REASON}\n"
CONFLICT = "<<<<<<< HEAD\nMetres\n=======\nFeet\n>>>>>>> tides\n"


class Sample(NamedTuple):
    files: dict[str, str]
    # Each finding's path, line and rule.
    defects: list[tuple[str, int, str]]


def task(number, status, boxes="", more=""):
    return f"---\nid: task-{number}\nstatus: {status}\n{more}---\n## Acceptance Criteria\n{boxes}"


SAMPLES = {
    "cline": Sample(
        {
            "memory-bank/decisionLog.md": f"# Decisions\nYYYY-MM-DD HH:MM:SS - Log of updates.\n\n*\n\n{ENTRY}{ENTRY}",
            "memory-bank/activeContext.md": ENTRY + ENTRY,
        },
        [("memory-bank/decisionLog.md", 9, "duplicate-entry")],
    ),
    "spec-kit": Sample(
        {
            ".specify/memory/constitution.md": "<!-- [PRINCIPLE_1_NAME] is gone -->\n# [PROJECT_NAME] Constitution\n",
            ".specify/templates/spec-template.md": "# [FEATURE NAME]\n",
            "specs/001-tides/spec.md": "Show [DATE] in the banner.\n\n- Heights [NEEDS CLARIFICATION: metres?]\n",
            "specs/001-tides/tasks.md": "- [X] T001 Load the tables\n",
            "specs/002-fares/spec.md": "- Fares [NEEDS CLARIFICATION: which currency?]\n",
            "specs/002-fares/tasks.md": "- [ ] T001 Load the fares\n",
        },
        [
            (".specify/memory/constitution.md", 2, "unfilled-placeholder"),
            ("specs/001-tides/spec.md", 3, "unfilled-placeholder"),
        ],
    ),
    "bmad": Sample(
        {
            "_bmad/core/story.md": "```\n",
            "_bmad-output/sprint-status.yaml": "development_status:\n  1-1-tides: done # merged\n  1-2-fares: done\n",
            "_bmad-output/1-1-tides.md": "# Story 1.1\n\nStatus: review\n",
            "_bmad-output/1-2-fares.md": "Status: Complete\n## Tasks\n- [x] Load\n### Review Follow-ups\n- [ ] Tidy\n",
        },
        [("_bmad-output/1-1-tides.md", 3, "status-mismatch")],
    ),
    "kiro": Sample(
        {
            ".kiro/steering/tech.md": "---\ninclusion: fileMatch\nfileMatchPattern: *.py\n---\nUse UTC.\n",
            ".kiro/specs/tides/tasks.md": "Status: Done\n\n# Tasks\n- [x] 1. Load\n- [ ]* 2. Benchmark\n",
        },
        [(".kiro/steering/tech.md", 3, "invalid-syntax")],
    ),
    "openspec": Sample(
        {
            "openspec/specs/tides/spec.md": "## Purpose\nTBD - created by archiving change add-tides.\n\nUnits: TBD\n",
            "openspec/changes/archive/2026-05-04-add-tides/tasks.md": "## 1. Code\n- [x] 1.1 Load\n- [ ] 1.2 Test\n",
            "openspec/changes/add-fares/tasks.md": "## 1. Code\n- [ ] 1.1 Load\n",
        },
        [
            ("openspec/changes/archive/2026-05-04-add-tides/tasks.md", 3, "unfinished-work"),
            ("openspec/specs/tides/spec.md", 2, "unfilled-placeholder"),
        ],
    ),
    "backlog": Sample(
        {
            "backlog/tasks/task-1 - Tides.md": task(1, "To Do", "- [ ] Load\n", "assignee:\n  - @codex\n"),
            "backlog/completed/task-1 - Fares.md": task(1, "Done", "- [ ] ~~Refunds~~\n"),
            "backlog/completed/task-2 - Berths.md": task(2, "In Progress"),
            "backlog/archive/tasks/task-2 - Maps.md": task(2, "To Do"),
        },
        [
            ("backlog/completed/task-1 - Fares.md", 1, "duplicate-id"),
            ("backlog/completed/task-2 - Berths.md", 3, "status-mismatch"),
            ("backlog/tasks/task-1 - Tides.md", 1, "duplicate-id"),
        ],
    ),
    "adr": Sample(
        {
            "docs/adr/0001-use-utc.md": "# Use UTC\n",
            "docs/adr/0001-use-utc.de.md": "# UTC verwenden\n",
            "docs/adr/0002-cents.md": "# Cents\n",
            "docs/adr/ADR-002-tags.md": "# Tags\n",
            "docs/adr/2026-05-04-berths.md": "# Berths\n",
            "docs/adr/2026-05-04-maps.md": "# Maps\n",
            "app/adr/0001-swift.md": "# Swift\n",
        },
        [("docs/adr/0002-cents.md", 1, "duplicate-id"), ("docs/adr/ADR-002-tags.md", 1, "duplicate-id")],
    ),
    "gsd": Sample(
        {".planning/STATE.md": "- A decision\n" * 151, ".planning/phases/01/PLAN.md": "- A step\n" * 5000},
        [(".planning/STATE.md", 1, "oversize")],
    ),
    "squad": Sample(
        {
            ".squad/agents/mate/history.md": "Run \x08uild first.\n",
            ".squad/decisions.md": "Use UTC.\n" * 2275,
            ".squad/decisions-archive.md": "Use UTC.\n" * 3000,
            ".squad/templates/history.md": "{{NAME}}\n",
        },
        [(".squad/agents/mate/history.md", 1, "garbled-text")],
    ),
    "humanlayer": Sample(
        {
            "thoughts/shared/handoffs/tides.md": "---\nstatus: complete\n---\n# Handoff: Tides\n## Tasks\n- [ ] Test\n",
            "thoughts/shared/plans/tides.md": "# Plan\n\n</content>\n",
            "thoughts/searchable/shared/plans/tides.md": "# Plan\n\n</content>\n",
        },
        [("thoughts/shared/plans/tides.md", 3, "garbled-text")],
    ),
    "handoff": Sample(
        {
            "HANDOFF.md": "# Handoff: Tides\n**From:** Codex\n**To:** Claude\n\n" + CONFLICT,
            "handoffs/001.md": "Tides\n=======\n\n```\n<<<<<<< HEAD\n>>>>>>> tides\n```\n",
        },
        [("HANDOFF.md", 5, "merge-conflict")],
    ),
    "memory": Sample(
        {
            "DECISIONS.md": "## DEC-3: UTC\n## DEC-3: Update on zones\n## DEC-4: Cents\n## DEC-4: Tags\n",
            "CHANGELOG.md": ENTRY + ENTRY,
        },
        [("DECISIONS.md", 4, "duplicate-id")],
    ),
    "home-made": Sample(
        {
            ".ai/STATE.md": "Keep this file under 5 lines.\n" + "- Done\n" * 10,
            ".ai/PROJECT.md": "Keep functions under 5 lines.\n" + "- Rule\n" * 10,
        },
        [(".ai/STATE.md", 1, "oversize")],
    ),
    "instructions": Sample(
        {
            ".github/copilot-instructions.md": "- Build:\n  ```sh\n  make\n\nThen test:\n\n```sh\nmake test\n",
            ".cursor/rules/python.mdc": "---\nglobs: *.py\n---\nUse UTC.\n",
        },
        [(".github/copilot-instructions.md", 7, "unclosed-fence")],
    ),
}
