"""A run's board and verdicts say what `coord status` says."""

import re

import pytest

from tests.site.pages import html_of, text_of
from tests.support import COORD

PAGE = "reports/runs/tides"


def board_of(place):
    """The column of each piece."""
    board = html_of(place, PAGE).partition("rally-board")[2].partition("<h2")[0]
    columns = re.findall(r"</span> <span>([^<]+)</span>(.*?)(?=rally-badge|$)", board)
    return {piece: name for name, cards in columns for piece in re.findall(r"<strong>(\w+)", cards)}


def test_a_block_that_the_file_has_lost_still_blocks_the_piece(ferry):
    reasons = ("--evidence", "It rounds up", "--requested-action", "Round down")
    assert ferry.run("coord", "verdict", "P1", "BLOCKED", "--tool", "claude_code", *reasons).returncode == 0
    ferry.git("restore", COORD)
    assert "BLOCKED" in ferry.run("coord", "status", "--tool", "codex").stdout
    assert board_of(ferry) == {"P1": "Blocked", "P2": "Blocked", "P3": "Waiting"}
    assert "0 of 3 pieces passed" in text_of(ferry, PAGE)


def test_an_owners_own_pass_is_not_green_and_a_lifted_block_is_not_red(ferry):
    ferry.append(
        COORD, "\n### 2026-05-08 09:00 UTC — codex PASS\n\n**Step:** P3\n**Verdict:** PASS\n**Evidence:** Ran\n"
    )
    shown = text_of(ferry, PAGE)
    marks = ("! PASS P3 does not count", "✕ VARIANCE P2", "✓ PASS P1", "– VARIANCE P1 since lifted")
    assert [mark for mark in marks if mark not in shown] == []
    assert board_of(ferry)["P3"] == "To verify"


@pytest.mark.parametrize(
    ("status", "column"),
    [("Not started", "Waiting"), ("⬜ pending", "Waiting"), ("executing", "In progress"), ("in review", "To verify")],
)
def test_a_piece_stands_where_its_status_puts_it(ferry, status, column):
    assert board_of(ferry.edit(COORD, "⏸️ awaiting dispatch", status))["P3"] == column
