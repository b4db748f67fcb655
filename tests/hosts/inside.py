"""The first process in the namespaces that `isolation.py` makes. It prepares them, and then runs one command.

Arguments: a socket to the test, a port, an empty folder for /tmp, the folders to keep there, `--`, and the command.
"""

import os
import socket
import subprocess
import sys
from pathlib import Path


def start_loopback():
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"]:
        sys.exit(f"A host may run only with loopback alone, and this network has {interfaces}.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def replace_tmp(new_tmp, kept):
    """Some hosts write to /tmp whatever TMPDIR says, where they would meet the developer's own sessions."""
    for folder in kept:
        if folder.is_relative_to("/tmp"):
            place = new_tmp / folder.relative_to("/tmp")
            place.mkdir(parents=True, exist_ok=True)
            subprocess.run(["mount", "--bind", folder, place], check=True)
    subprocess.run(["mount", "--rbind", new_tmp, "/tmp"], check=True)
    os.chdir(os.getcwd())


def hand_over_a_listener(to_test, port):
    """A socket stays in the network in which it was made, so the test can serve this one from outside."""
    with socket.create_server(("127.0.0.1", port)) as listener, socket.socket(fileno=to_test) as test:
        socket.send_fds(test, [b"listener"], [listener.fileno()])


def run(command):
    """As process 1, this must also reap the orphans. When it ends, the kernel ends whatever is left."""
    child = os.posix_spawnp(command[0], command, os.environ)
    while True:
        ended, status = os.wait()
        if ended == child:
            return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    divide = sys.argv.index("--")
    to_test, port, new_tmp, *kept = sys.argv[1:divide]
    start_loopback()
    replace_tmp(Path(new_tmp), map(Path, kept))
    hand_over_a_listener(int(to_test), int(port))
    sys.exit(run(sys.argv[divide + 1 :]))
