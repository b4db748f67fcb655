"""A block that only the channel has is neither buried by accident nor impossible to lift."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

from rally_lint.ops.channel import open_channel
from rally_lint.ops.close import close
from rally_lint.ops.coord_results import Closed, Refused
from rally_lint.ops.project import open_project
from rally_lint.ops.run import NewPiece, add_piece
from tests.coord.support import CHANNEL
from tests.coord.team import OTHER, OWNER, RUN, USER, VERIFIER, close_as, entry, give, now
from tests.support import COORD


@pytest.fixture
def run(repo):
    repo.write(COORD, RUN).commit()
    return repo


def close_named(repo, path):
    assert isinstance(close(open_project(repo.root), open_channel(repo.root), USER, coord_file=path), Closed)


def test_an_earlier_pass_in_local_time_does_not_lift_a_discarded_block(run):
    in_tokyo = datetime.now(UTC) + timedelta(hours=9)
    run.append(COORD, entry("PASS").replace("2026-05-08 10:00 UTC", f"{in_tokyo:%Y-%m-%d %H:%M}")).commit()
    give(run, VERIFIER, "BLOCKED")
    run.git("checkout", ".")
    assert now(run).state == "blocked"
    give(run, VERIFIER, "PASS")
    assert not now(run).verdicts


def test_closing_a_run_leaves_the_block_of_another_with_the_same_file_name(run):
    other = f"web/{COORD}"
    run.write(other, RUN).commit()
    give(run, VERIFIER, "BLOCKED", coord_file=COORD)
    run.git("checkout", ".")
    close_named(run, other)
    assert now(run).state == "blocked"


def test_closing_a_run_leaves_build_loops_block_on_another(run):
    other = COORD.replace("tides", "fares")
    run.write(other, RUN.replace("P2", "P7")).commit()
    open_channel(run.root).post(VERIFIER, "feedback", {"step": "P2", "verdict": "BLOCKED"})
    close_named(run, other)
    assert now(run).state == "blocked"


def test_a_lifted_block_does_not_return_once_its_renamed_run_is_closed(run):
    give(run, VERIFIER, "BLOCKED")
    run.git("mv", COORD, COORD.replace("tides", "low-water"))
    give(run, VERIFIER, "PASS")
    assert isinstance(close_as(run, USER), Closed)
    run.commit()
    assert now(run).state == "clear"


def test_a_block_can_be_lifted_when_its_piece_was_discarded_with_it(run):
    piece = NewPiece("P9", "Signs", ["signs/**"], "none", "tests pass", ["Legible"])
    add_piece(open_project(run.root), open_channel(run.root), OWNER, piece)
    give(run, VERIFIER, "BLOCKED", "P9")
    run.git("checkout", ".")
    assert isinstance(give(run, OWNER, "PASS", "P9"), Refused)
    assert now(run).state == "blocked"
    give(run, USER, "OVERRIDE", "P9")
    assert not now(run).verdicts


def test_a_block_whose_file_is_gone_is_lifted_under_the_name_that_it_was_given(repo):
    repo.commit()
    repo.write(COORD, RUN)
    give(repo, VERIFIER, "BLOCKED", "P2-board")
    (repo.root / COORD).unlink()
    assert "--coordination-file" in now(repo).verdicts[0].entry.note
    give(repo, VERIFIER, "PASS", "P2-board")
    assert not now(repo).verdicts


def test_a_new_block_outranks_an_old_pass_after_a_damaged_log_was_cleaned_away(run):
    open_channel(run.root).post(OTHER, "phase", {})
    run.append(f"{CHANNEL}/changes.jsonl", "garbage\n")
    give(run, VERIFIER, "PASS")
    shutil.rmtree(run.root / CHANNEL)
    give(run, VERIFIER, "BLOCKED")
    run.git("checkout", ".")
    assert now(run).state == "blocked"


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_pass_on_one_part_does_not_lift_a_discarded_block_on_another(run, is_committed):
    give(run, VERIFIER, "BLOCKED", "P2-security")
    assert isinstance(give(run, VERIFIER, "PASS", "P2-docs"), Refused)
    if is_committed:
        run.commit()
        shutil.rmtree(run.root / CHANNEL)
        shutil.rmtree(run.root / ".git/rally-lint", ignore_errors=True)
    run.write(COORD, RUN)
    give(run, VERIFIER, "PASS", "P2-docs")
    assert [one.part for one in now(run).verdicts] == ["security"]
