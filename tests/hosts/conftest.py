import pytest

from tests.hosts.machine import Machine
from tests.hosts.sessions import Session


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """Plays a session in a host the first time that a test asks for it."""
    sessions, errors = {}, {}

    def play(plan, driver):
        key = plan, driver
        if key not in sessions:
            sessions[key] = Session(Machine(tmp_path_factory.mktemp(f"{driver.id}-{plan.__name__}")), driver)
            try:
                plan(sessions[key])
            except Exception as error:
                errors[key] = error
        if key in errors:
            raise errors[key]
        return sessions[key]

    return play
