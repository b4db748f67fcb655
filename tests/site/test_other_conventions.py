"""A repository that does not follow the protocol, and what Health may call sound."""

import re

import pytest

from tests.next.support import clone
from tests.site.pages import html_of, text_of, words_in

LOG = "memory-bank/decisionLog.md"
ENTRIES = ["[2026-01-05 10:00:00] - Sell tickets by pier\n\n", "[2026-01-06 10:00:00] - Keep times in UTC\n\n"]
HEALTH = "reports/health.md"


@pytest.fixture
def bank(repo):
    repo.write("memory-bank/activeContext.md", "# Context\n\n## Current Focus\n\nRefunds, in `src/refunds.py`.\n")
    repo.write(LOG, "# Decision Log\n\n" + "".join(ENTRIES)).write("src/refunds.py", "").write("src/a.py", "").commit()
    return repo


def test_a_memory_bank_has_its_state_and_its_decisions(bank):
    overview = text_of(bank, "index.md")
    assert all(words in overview for words in ("Current stateRefunds", "Keep times in UTC", "Cline"))
    assert re.search(r"Keep times in UTC.*Sell tickets by pier", text_of(bank, "reports/memory.md"))
    assert "Current Focus" in text_of(bank, "reports/project.md")


def test_health_has_what_audit_finds_with_its_evidence(bank):
    bank.edit(LOG, ENTRIES[0], "").delete("src/refunds.py").write(".ai/reports/a.md", b"\0")
    commit = bank.commit()
    bank.commit()
    found = bank.json("audit")["findings"]
    page = html_of(bank, HEALTH)
    assert {"memory-rewritten", "dead-path", "unreadable-file"} <= {one["rule"] for one in found}
    shown = re.findall(r">([a-z-]+)</a>, line (\d+)", page)
    assert sorted(shown) == sorted((one["rule"], str(one["line"])) for one in found)
    assert "<mark>src/refunds.py</mark>" in page
    assert f"git show {commit[:7]}" in page


def test_records_of_decisions_are_on_the_timeline(repo):
    repo.write("docs/adr/0001-use-sqlite.md", "# 1. Use SQLite\n\nDate: 2026-01-05\n\nIt is one file.\n")
    repo.write("docs/adr/0002-queue.md", "---\nstatus: accepted\ndate: 2026-02-01\n---\n# Use one queue\n\nFair.\n")
    repo.write("docs/adr/0003-undated.md", "No heading.\n").commit()
    order = r"2026-02-01.*Use one queueStatus: accepted.*2026-01-05.*Use SQLite.*one file.*0003-undatedNo heading"
    assert re.search(order, text_of(repo, "reports/memory.md"))


def test_unfinished_task_lists_are_the_state_of_a_spec_kit_project(repo):
    repo.write(".specify/memory/constitution.md", "# Constitution\n")
    repo.write("specs/001-tickets/tasks.md", "# Tasks\n\n- [x] T1\n")
    repo.write("specs/002-refunds/tasks.md", "# Tasks\n\n- [X] T1\n- [ ] T2\n\n```\n- [ ] An example\n```\n").commit()
    shown = text_of(repo, "index.md")
    assert ("002-refunds" in shown, "1 of 2 done" in shown, "001-tickets" in shown) == (True, True, False)
    shown = text_of(repo.edit("specs/002-refunds/tasks.md", "[ ] T2", "[x] T2"), "index.md")
    assert re.search("Every task list is ticked off.*002-refunds.*2 of 2 done", shown)


def timeline_of(place):
    return [words_in(title) for title in re.findall(r"<h3.*?</h3>", html_of(place, "reports/memory.md"))]


def test_one_days_entries_of_two_logs_are_in_the_order_of_their_times(bank):
    bank.append(LOG, "[2026-01-06 08:00:00] - Use `UTC`\n")
    bank.write(
        "memory-bank/progress.md", "# Progress\n\n[2026-01-06 09:00:00] - Began\n\n[2026-01-06 11:00:00] - Ended\n"
    )
    assert timeline_of(bank) == ["Ended", "Keep times in UTC", "Began", "Use UTC", "Sell tickets by pier"]
    assert "2026-01-06 11:00:00 · memory-bank/progress.md:5" in text_of(bank, "reports/memory.md")


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("## Storage\n\n**Decision**: One file\n\n## Notes\n\nNone.\n", ["Storage"]),
        ("## Storage\n\n### Decision\n\nOne file\n\n### Rationale\n\nSmall.\n", ["Storage"]),
        ("## Stack\n\n### Queue\n\n- Decision: None\n\n### Storage\n\n- Decision: One file\n", ["Queue", "Storage"]),
        ("## Technical Decisions\n\n### One file\n\n### No queue\n\n## Risks\n", ["One file", "No queue"]),
        ("## Decisions\n\n- One file\n", ["Decisions of 001-tickets"]),
        ("## Storage\n\nDecision trees are slow.\n\n```\n## Decision: One file\n```\n", []),
    ],
)
def test_the_decisions_in_a_features_research_are_on_the_timeline(repo, text, titles):
    repo.write(".specify/memory/constitution.md", "# Constitution\n")
    repo.write("specs/001-tickets/research.md", f"# Research\n\n**Date**: 2026-02-01\n\n{text}").commit()
    assert timeline_of(repo) == titles
    shown = text_of(repo, "reports/memory.md")
    assert ("2026-02-01" in shown, "One file" in shown, "None." in shown) == (bool(titles), bool(titles), False)
    assert "research.md" in text_of(repo, "reports/project.md")


def shallow(repo, tmp_path):
    repo.commit()
    return clone(repo.root, tmp_path / "shallow", "--depth=1")


def without_git(repo, tmp_path):
    (repo.root / ".git").rename(tmp_path / "gone")
    return repo


@pytest.mark.parametrize(
    "spoil",
    [
        shallow,
        without_git,
        lambda repo, _: repo.write("rally-lint.toml", "profile = ["),
        lambda repo, _: repo.write("rally-lint-baseline.json", "{"),
    ],
)
def test_health_is_not_green_about_what_it_could_not_check(repo, tmp_path, spoil):
    repo.write("DECISIONS.md", "# Decisions\n\n## Sell tickets by pier\n\nIt is fair.\n").commit()
    assert "rally-banner rally-good" in html_of(repo, HEALTH)
    spoilt = spoil(repo, tmp_path)
    for page in (html_of(spoilt, HEALTH), html_of(spoilt, "index.md")):
        assert ("rally-good" in page, "Not checked" in page or "Not fully checked" in page) == (False, True)


def test_health_is_not_green_with_nothing_to_check(repo):
    repo.commit()
    assert "Nothing to check" in text_of(repo, HEALTH)
