import re

import pytest

from tests.gate.support import Team

TABLE, OTHER = "src/table.py", "src/other.py"


def set_row(team, row, value):
    return team.write(TABLE, re.sub(rf"(?m)^row{row} = .*", f"row{row} = {value}", team.read(TABLE)))


@pytest.fixture
def team(tmp_path):
    """On the branch `work`, with two files on main."""
    team = Team(tmp_path / "team").init()
    team.write(TABLE, "".join(f"row{row} = 0\n" for row in range(40))).write(OTHER, "b = 1\n").commit()
    return team.branch("work")
