"""The table in docs/hosts.md."""

from pathlib import Path

from tests.hosts.drivers import DRIVERS
from tests.hosts.manual import TABLE
from tests.hosts.packages import VERSIONS


def test_the_manual_names_the_versions_that_run():
    assert TABLE["Version"] == {driver: VERSIONS[driver.package] for driver in DRIVERS}


def test_each_row_of_the_manual_has_a_test():
    tests = "".join(file.read_text("utf-8") for file in Path(__file__).parent.glob("test_*.py"))
    assert [row for row in TABLE if f'hosts_with("{row}")' not in tests] == ["Version"]
