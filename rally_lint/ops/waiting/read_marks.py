"""Which answers each agent has read. The marks are in git's folder, so that every worktree has them and no commit."""

from pathlib import Path

from rally_lint.coord.checkouts import git_folders
from rally_lint.hosts.names import agent_key
from rally_lint.own_files import STATE_FOLDER
from rally_lint.project.root import is_checkout
from rally_lint.text.keys import key_of


class ReadMarks:
    def __init__(self, root: Path) -> None:
        if is_checkout(root):
            self._folder = git_folders(root)[1] / "rally-lint" / "read-answers"
        else:
            self._folder = root / STATE_FOLDER / "read-answers"

    def has(self, name: str, item_id: str) -> bool:
        return self._file(name, item_id).exists()

    def add(self, name: str, item_id: str) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._file(name, item_id).touch()

    def _file(self, name: str, item_id: str) -> Path:
        return self._folder / key_of(agent_key(name), item_id)
