"""What one clone's verdicts do to another, which has only the channel to go by."""

from datetime import UTC, datetime, timedelta

import pytest

from rally_lint.ops.channel import open_channel
from rally_lint.ops.close import close
from rally_lint.ops.coord_results import Closed, Refused
from rally_lint.ops.move_channel import move_channel
from rally_lint.ops.project import open_project
from tests.coord.team import OTHER, OWNER, RUN, USER, VERIFIER, entry, give, now
from tests.next.support import shell, turns, waiting
from tests.shared_channel.conftest import on_both_servers
from tests.support import COORD

pytestmark = on_both_servers


def close_named(place, path):
    assert isinstance(close(open_project(place.root), open_channel(place.root), USER, coord_file=path), Closed)


@pytest.mark.parametrize("has_file", [True, False])
def test_a_pass_on_one_part_leaves_the_block_on_another(wren, lark, has_file):
    wren.write(COORD, RUN).commit()
    if has_file:
        lark.write(COORD, RUN).commit()
    for part in ("P2-security", "P2-docs"):
        give(wren, VERIFIER, "VARIANCE", part)
    assert sorted(one.part for one in now(lark).verdicts) == ["docs", "security"]
    give(wren, VERIFIER, "PASS", "P2-docs")
    for place in (wren, lark):
        assert ([one.part for one in now(place).verdicts], now(place).problems) == (["security"], ())
    assert isinstance(give(lark, OTHER, "PASS", "P2-docs"), Refused) != has_file
    assert now(lark).state == "blocked"
    give(lark, OTHER, "PASS", "P2")
    assert not now(lark).verdicts


def test_an_earlier_pass_that_is_dated_ahead_lifts_no_block_in_another_clone(wren, lark):
    in_tokyo = datetime.now(UTC) + timedelta(hours=9)
    for place in (wren, lark):
        place.write(COORD, RUN + entry("PASS").replace("2026-05-08 10:00 UTC", f"{in_tokyo:%Y-%m-%d %H:%M}")).commit()
    give(wren, VERIFIER, "BLOCKED")
    assert now(lark).state == "blocked"
    give(wren, VERIFIER, "PASS")
    assert not now(lark).verdicts


def test_closing_a_run_leaves_the_block_of_another_with_the_same_file_name(wren, lark):
    other = f"web/{COORD}"
    wren.write(COORD, RUN).write(other, RUN).commit()
    give(wren, VERIFIER, "VARIANCE", coord_file=COORD)
    give(wren, VERIFIER, "PASS", coord_file=COORD)
    give(wren, VERIFIER, "BLOCKED", coord_file=other)
    close_named(wren, COORD)
    assert [one.path for one in now(lark).verdicts] == [other]
    assert {one.run for one in lark.channel.summary().verdicts} == {other}


def test_closing_a_renamed_run_ends_the_verdicts_under_its_old_name(wren, lark):
    wren.write(COORD, RUN).commit()
    give(wren, VERIFIER, "VARIANCE")
    renamed = COORD.replace(".md", "-b.md")
    wren.git("mv", COORD, renamed)
    wren.commit()
    give(wren, OWNER, "RESOLVED")
    give(wren, VERIFIER, "PASS")
    close_named(wren, renamed)
    assert (now(lark).verdicts, lark.channel.summary().verdicts) == ((), ())


def test_an_old_pass_that_is_moved_late_lifts_no_newer_block(server, clone, lark):
    wren, onlooker = clone("wren"), clone("tern").use(server.url)
    for place in (wren, lark):
        place.write(COORD, RUN).commit()
    give(wren, VERIFIER, "BLOCKED")
    give(wren, VERIFIER, "PASS")
    give(lark, VERIFIER, "BLOCKED")
    move_channel(wren.root, USER, server.url)
    assert len(now(onlooker).verdicts) == 1
    give(lark, VERIFIER, "PASS")
    assert not now(onlooker).verdicts


def test_a_verdict_goes_to_its_owner_and_back_with_nothing_pushed(wren, lark):
    wren.write(COORD, RUN).commit()
    give(wren, VERIFIER, "VARIANCE")
    shell(lark, waiting(lark, "cursor").items[0].command, "cursor")
    assert turns(wren) == [("verdict", "claude_code")]
    give(wren, VERIFIER, "VARIANCE")
    assert turns(wren) == [("verdict", "cursor")]
    shell(lark, waiting(lark, "cursor").items[0].command, "cursor")
    shell(wren, waiting(wren, "claude").items[0].command, "claude")
    assert (turns(wren), turns(lark), now(wren).verdicts) == ([], [], ())
