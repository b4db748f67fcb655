"""The saved pieces let the hook skip a path that no peer owns, and must never make it skip one that a peer does."""

import pytest

from rally_lint.channel.types import Session
from rally_lint.ops.saved_pieces import checkouts_of, may_be_owned
from rally_lint.text.globs import Glob
from tests.hooks.hosts import ask_write, context
from tests.support import COORD

RUN = """\
# Coordination — tides
## MECE Ownership Packets per Piece
### P1 — Heights
- **Owns** (codex): `%s`
## Step status
| # | Owner | Status |
|---|---|---|
| P1 | codex | executing |
"""


@pytest.mark.parametrize(
    "glob",
    [
        "src",
        "src/",
        "./src/**",
        "/src//cé.py",
        r".\src\*",
        r"src\cé.py",
        ".",
        "**/*.py",
        "{src,b}/*",
        "src/ce\u0301.py",
    ],
)
def test_a_path_that_a_glob_matches_is_never_ruled_out(tmp_path, glob):
    assert Glob(glob).matches("src/cé.py")
    assert may_be_owned(checkouts_of(tmp_path), [], [glob], [str(tmp_path / "src/cé.py")])


def test_another_path_is_ruled_out(tmp_path):
    peer = Session("a", "codex", "active", ("web/**",), 0)
    assert not may_be_owned(checkouts_of(tmp_path), [peer], ["src/tides.py"], ["src/a.py"])


@pytest.mark.parametrize("place", [COORD, "runs/tides.md"])
def test_a_piece_that_gains_a_path_is_noticed(repo, place):
    if place != COORD:
        repo.write("rally-lint.toml", '[kinds.coord]\npaths = ["runs/*.md"]\n')
    repo.write(place, RUN % "web/**").run("coord", "announce", "--tool", "codex")
    assert ask_write(repo, "src/a.py") == {}
    repo.write(place, RUN % "src/a.py")
    assert 'owned by "codex"' in context(ask_write(repo, "src/a.py"))
