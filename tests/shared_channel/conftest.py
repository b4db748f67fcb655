"""Every test here also makes sure that the password is in no output and no file."""

import json
import os
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from rally_lint.cli.app import run
from rally_lint.ops.channel import open_channel
from tests.servers import PASSWORD, PROGRAMS, Server
from tests.shared_channel.proxy import Proxy
from tests.support import MEMORY, Repo, example

on_both_servers = pytest.mark.parametrize("program", PROGRAMS)


class Clone(Repo):
    """One machine, with an agent of the same name."""

    def run(self, *arguments, **options):
        done = super().run(*arguments, **options)
        assert PASSWORD not in done.stdout + done.stderr
        assert "Internal error" not in done.stderr
        return done

    def coord(self, *arguments, exits=0):
        """The command's JSON, or its error. It runs in this process, since each new one would import redis-py."""
        with chdir(self.root), redirect_stdout(StringIO()) as stdout, redirect_stderr(StringIO()) as stderr:
            status = run(["coord", *arguments, "--json"])
        said = stdout.getvalue() + stderr.getvalue()
        assert (status, PASSWORD in said, "Internal error" in said) == (exits, False, False), said
        return stderr.getvalue() if exits == 2 else json.loads(stdout.getvalue())

    def use(self, url):
        self.git("config", "rally.channel", url)
        return self

    @property
    def channel(self):
        return open_channel(self.root)

    def files(self):
        """Those of the checkout, the ignored ones too."""
        found = (file for file in self.root.rglob("*") if file.is_file() and ".git" not in file.parts)
        return {file: file.read_bytes() for file in found}


@pytest.fixture
def program():
    return PROGRAMS[0]


@pytest.fixture
def server(program, tmp_path):
    with Server(program, tmp_path / "server") as started:
        yield started


@pytest.fixture
def proxy(server):
    started = Proxy(server)
    yield started
    started.close()


@pytest.fixture
def clone(tmp_path):
    """Makes clones of one bare remote, which have no address yet."""
    seed = Repo(tmp_path / "seed").init()
    seed.write(MEMORY, example(MEMORY)).commit()
    seed.git("clone", "-q", "--bare", ".", "../remote.git")

    def make(name):
        seed.git("clone", "-q", "../remote.git", f"../{name}")
        made = Clone(tmp_path / name)
        made.git("config", "rally.agent", name)
        return made

    yield make
    for folder in (tmp_path, Path(os.environ["TMPDIR"]), Path.home()):
        for file in folder.rglob("*"):
            assert PASSWORD not in file.name
            # The user put it in git's configuration.
            if file.is_file() and file.name != "config":
                assert PASSWORD.encode() not in file.read_bytes(), file


@pytest.fixture
def wren(clone, server):
    return clone("wren").use(server.url)


@pytest.fixture
def lark(clone, server):
    return clone("lark").use(server.url)
