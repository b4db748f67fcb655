"""Real Redis and Valkey servers on loopback, started by the manual's own command, and so with its ACL."""

import os
import re
import socket
import subprocess
import time

import redis

from tests.support import CHECKOUT, need

PROGRAMS = ("redis-server", "valkey-server")
PASSWORD = "Kittiwake7Fulmar"
HOST = "127.0.0.1"
MANUAL = (CHECKOUT / "docs/shared-channel.md").read_text("utf-8")
_COMMAND = re.search(r"(?s)```sh\nredis-server (.*?)EOF\n```", MANUAL)[1]


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Server:
    """`settings` are added to the manual's. `admin` may do anything, and is only for the test itself."""

    def __init__(self, program, folder, *settings):
        self.program, self.folder, self.settings = need(program), folder, settings
        self.port = free_port()
        self.url = f"redis://rally:{PASSWORD}@{HOST}:{self.port}"
        self.admin = redis.Redis(HOST, self.port, username="admin", password="admin", retry=None, protocol=2)
        self.process = None
        folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        more = "\n".join(["user admin on >admin ~* &* +@all", "logfile server.log", *self.settings])
        variables = {"HOST": HOST, "PORT": str(self.port), "PASSWORD": PASSWORD}
        script = f'exec "{self.program}" {_COMMAND}{more}\nEOF\n'
        self.process = subprocess.Popen(["sh", "-c", script], cwd=self.folder, env=os.environ | variables)
        try:
            eventually(self._answers)
        except BaseException:
            self.kill()
            raise
        return self

    def kill(self):
        self.admin.close()
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, "the server did not start"
        try:
            return self.admin.ping()
        except redis.ConnectionError:
            return False
