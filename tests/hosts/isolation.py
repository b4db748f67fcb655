"""Runs a command with a network of loopback alone, its own processes and /tmp, and only the environment given."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
# Each run has a network to itself, so the port is always free.
PORT = 8640
MODEL_URL = f"http://127.0.0.1:{PORT}"
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"

_UNSHARE = ["unshare", "--user", "--map-root-user", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"]
# A run takes seconds. This only ends one that hangs.
_TIMEOUT_SECONDS = 600


def run_isolated(command, *, cwd, environment, folders, serve=nullcontext):
    """Gives what the command printed, and fails if it does.

    `folders` stay visible if they are in /tmp. `serve` is a context manager that gets the socket behind MODEL_URL.
    """
    kept = sorted({os.path.realpath(folder) for folder in (*folders, CHECKOUT, sys.prefix, sys.base_prefix)})
    ours, theirs = socket.socketpair()
    with ours, tempfile.TemporaryDirectory() as new_tmp, tempfile.TemporaryFile("w+", errors="replace") as output:
        inside = [sys.executable, "-I", Path(__file__).with_name("inside.py"), theirs.fileno(), PORT, new_tmp, *kept]
        with theirs:
            process = subprocess.Popen(
                [*_UNSHARE, *map(str, inside), "--", *map(str, command)],
                cwd=cwd,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[theirs.fileno()],
            )
        try:
            ending = _wait(process, ours, serve)
        finally:
            process.kill()
            process.wait()
        output.seek(0)
        printed = output.read()
    if ending:
        raise RuntimeError(f"{command[0]} {ending}:\n{printed[-4000:]}")
    return printed


def _wait(process, from_inside, serve):
    """What went wrong, if anything."""
    _, descriptors, _, _ = socket.recv_fds(from_inside, 100, 1)
    if not descriptors:
        return "was not started, because it could not be isolated"
    with socket.socket(fileno=descriptors[0]) as listener, serve(listener):
        try:
            code = process.wait(_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            return "did not end"
    return f"exited with {code}" if code else ""
