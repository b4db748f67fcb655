"""What earlier calls found out about each commit. It is kept outside the project."""

from pathlib import Path
from typing import Any

from rally_lint.disk import scratch
from rally_lint.text.keys import key_of


class Saved:
    """A key must stand for all that its value depends on. What a call does not ask for is dropped."""

    def __init__(self, root: Path) -> None:
        self._name = f"waiting {root}"
        self._before: dict[str, Any] = scratch.recall(self._name) or {}
        self._now: dict[str, Any] = {}

    def recall(self, key: object) -> Any:
        name = key_of(key)
        if name in self._before:
            self._now.setdefault(name, self._before[name])
        return self._now.get(name)

    def remember(self, key: object, value: Any) -> None:
        self._now[key_of(key)] = value

    def save(self) -> None:
        if self._now.keys() != self._before.keys():
            scratch.remember(self._name, self._now)
