"""No host may reach a network, or anything of the developer's own sessions."""

import json
import os
import sys

import pytest

from tests.hosts.isolation import SYSTEM_PATH, run_isolated
from tests.support import need

LOOK_AROUND = """
import json, os, socket
open("/tmp/rally-lint-was-here", "w").close()
interfaces = [name for _, name in socket.if_nameindex()]
print(json.dumps({"interfaces": interfaces, "variables": sorted(os.environ), "parent": os.getppid()}))
"""


def isolated(folder, *command):
    need("ip")
    return run_isolated(command, cwd=folder, environment={"PATH": SYSTEM_PATH, "LANG": "C.UTF-8"}, folders=[folder])


def test_a_command_has_loopback_alone_and_nothing_of_ours(tmp_path):
    seen = json.loads(isolated(tmp_path, sys.executable, "-c", LOOK_AROUND))
    assert seen == {"interfaces": ["lo"], "variables": ["LANG", "PATH"], "parent": 1}
    assert not os.path.exists("/tmp/rally-lint-was-here")


def test_a_command_that_fails_fails_the_test(tmp_path):
    with pytest.raises(RuntimeError, match="exited with 3:\nNo luck"):
        isolated(tmp_path, "sh", "-c", "echo No luck; exit 3")
