"""The manual's table of hosts decides which tests run in which host, so it cannot claim what no test has shown."""

import pytest

from tests.hosts.drivers import DRIVERS
from tests.support import CHECKOUT


def _table():
    """For each row's name, each driver's cell."""
    section = (CHECKOUT / "docs/hosts.md").read_text("utf-8").partition("## What works")[2].partition("\n## ")[0]
    lines = [line[1:-1] for line in section.splitlines() if line.startswith("|")]
    titles, _, *rows = ([cell.strip() for cell in line.split("|")] for line in lines)
    return {row[0]: {driver: row[titles.index(driver.title)] for driver in DRIVERS} for row in rows}


TABLE = _table()


def hosts_with(row, answer="Yes"):
    """Runs a test with each host whose cell in that row has the answer."""
    drivers = [driver for driver, cell in TABLE[row].items() if cell == answer]
    assert drivers, f"No host has {answer} for {row}"
    return pytest.mark.parametrize("driver", drivers, ids=lambda driver: driver.id)
