"""A developer's machine in a scratch folder: a home, a PATH, and a clone of the example project."""

import shutil
import subprocess
from pathlib import Path

from tests.hosts import packages
from tests.hosts.isolation import SYSTEM_PATH, run_isolated
from tests.hosts.model import Model
from tests.support import EXAMPLE, PROGRAM, Folder, missing, need


class Machine:
    def __init__(self, folder):
        if not packages.are_installed():
            missing("The set of agent hosts (`make test-hosts`)")
        self.folder = folder
        self.home = Folder(folder / "home")
        self.project = Folder(folder / "ferry")
        self.program = folder / "bin" / "rally-lint"
        self._node = Path(need("node")).resolve()
        self._drivers = set()
        self._environment = {
            "HOME": str(self.home.root),
            "PATH": f"{self.program.parent}:{SYSTEM_PATH}",
            # Codex's sandbox may write here, and Codex refuses a home that is inside it.
            "TMPDIR": str(Folder(folder / "tmp").root),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self.program.parent.mkdir()
        self.program.symlink_to(PROGRAM)
        self.program.with_name("node").symlink_to(self._node)
        # Some hosts start a login shell, in which Debian sets PATH anew.
        self.home.write(".profile", f"export PATH='{self._environment['PATH']}'\n")
        self.home.write(".gitconfig", "[user]\nname = dev\nemail = dev@example.com\n")
        unwanted = shutil.ignore_patterns("channel", ".rally-lint", "__pycache__")
        shutil.copytree(EXAMPLE, self.project.root, ignore=unwanted, dirs_exist_ok=True)
        self.run("git", "init", "-q", "-b", "main")
        self.commit()

    def run(self, *command, cwd=None):
        """A command of the developer's own, in the project."""
        done = subprocess.run(
            command, cwd=cwd or self.project.root, env=self._environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def rally(self, *arguments, **options):
        return self.run(PROGRAM, *arguments, **options)

    def as_peer(self, *arguments):
        """A `coord` command of another agent."""
        return self.rally("coord", *arguments, "--tool", "cursor", "--session-id", "peer")

    def commit(self):
        self.run("git", "add", "-A")
        self.run("git", "commit", "-q", "-m", "Step")

    def host(self, driver, *command, cwd=None, **options):
        """A command with that host's settings, in isolation."""
        if driver not in self._drivers:
            self._drivers.add(driver)
            for path, text in driver.settings(self.project.root).items():
                self.home.write(path, text)
        return run_isolated(
            command,
            cwd=cwd or self.project.root,
            environment=self._environment | driver.environment(),
            folders=[self.folder, packages.FOLDER, self._node.parents[1]],
            **options,
        )

    def session(self, driver, main, *others, cwd=None, options=()):
        """Runs the host with a model that plays these conversations, and gives what it printed."""
        model = Model([*others, main])
        return self.host(driver, *driver.command(main.prompt), *options, cwd=cwd, serve=model.serving)
