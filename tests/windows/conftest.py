"""Windows Python under Wine. `make test-windows` installs it, and names it in RALLY_TESTS_WINDOWS."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import CHECKOUT, EXAMPLE, Folder, missing, need

# Read now, since each test starts without the variables of rally-lint.
_PYTHON_FOLDER = os.environ.get("RALLY_TESTS_WINDOWS")


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


class WindowsProject(Folder):
    """The example project, with no git. Output is bytes, so that no line ending or encoding is hidden."""

    def __init__(self, root, environment):
        shutil.copytree(EXAMPLE, root, ignore=shutil.ignore_patterns("channel", "cache", "__pycache__"))
        super().__init__(root)
        self.environment = environment

    def python(self, *arguments, feed=b""):
        command = ["wine", f"{_PYTHON_FOLDER}/python.exe", *arguments]
        return subprocess.run(
            command, cwd=self.root, env=self.environment, input=feed, capture_output=True, timeout=600
        )

    def run(self, *arguments, feed=b""):
        return self.python("-m", "rally_lint", *arguments, feed=feed)

    def start(self, *arguments):
        """`timeout` ends a server that never answers, and so the wait for it."""
        command = ["timeout", "600", "wine", f"{_PYTHON_FOLDER}/python.exe", "-m", "rally_lint", *arguments]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, cwd=self.root, env=self.environment, stdin=pipe, stdout=pipe, stderr=pipe)

    def run_while_open(self, path, *arguments):
        """Another Windows process has the file open from before the command starts until it ends."""
        holder = (
            "import subprocess, sys; held = open(sys.argv[1], 'rb'); "
            "sys.exit(subprocess.call([sys.executable, '-m', 'rally_lint', *sys.argv[2:]]))"
        )
        return self.python("-c", holder, path, *arguments)


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """The environment of a Wine that is running."""
    if not _PYTHON_FOLDER:
        missing("Windows Python (`make test-windows`)")
    need("wine")
    home = tmp_path_factory.mktemp("wine")
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "TMPDIR": str(home),
        "LC_ALL": "C.UTF-8",
        "WINEDEBUG": "-all",
        # Or Wine would offer to download .NET and a browser.
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        # Or watchfiles would ask WMI which system this is, and Wine 8 would crash.
        "WATCHFILES_FORCE_POLLING": "false",
        "WINEPATH": on_drive(Path(_PYTHON_FOLDER, "Library/bin")),
        "PYTHONPATH": on_drive(CHECKOUT),
    }

    def quietly(*command):
        # Wine's services would hold a pipe open for ever.
        nowhere = subprocess.DEVNULL
        subprocess.run(command, env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere, timeout=600, check=True)

    quietly("wine", "winecfg", "-v", "win10")
    quietly("wineserver", "--wait")
    quietly("wineserver", "--persistent")
    quietly("wine", "wineboot")
    yield environment
    quietly("wineserver", "--kill")
    shutil.rmtree(home, ignore_errors=True)


@pytest.fixture
def project(wine, tmp_path):
    return WindowsProject(tmp_path / "ferry", wine)
