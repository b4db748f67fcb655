"""The findings that a team has accepted for now."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from rally_lint.diagnostic import Diagnostic
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.resources import load_schema
from rally_lint.source import Source, Span, decode
from rally_lint.validation.validator import errors_of
from rally_lint.wording import printable
from rally_lint.workspace.project import Project

VERSION = 1


class Key(NamedTuple):
    path: str
    rule: str
    fingerprint: str


def _key(found: Diagnostic) -> Key:
    return Key(found.path, found.rule, found.fingerprint)


class Baseline:
    def __init__(self, project: Project, path: str) -> None:
        self.source = Source(path, "")
        self.counts: Counter[Key] = Counter()
        self.messages: dict[Key, str] = {}
        for entry in self._entries(project):
            key = Key(entry["path"], entry["rule"], entry["fingerprint"])
            self.counts[key] += int(entry.get("count", 1))
            self.messages[key] = entry.get("message", "")

    def _entries(self, project: Project) -> list[dict[str, Any]]:
        name = printable(self.source.path)
        try:
            self.source = Source(self.source.path, decode(project.read(self.source.path)))
            data = json.loads(self.source.text)
        except FileNotFoundError:
            return []
        except (UnreadableError, ValueError, RecursionError):
            data = None
        if isinstance(data, dict) and isinstance(data.get("version"), int) and data["version"] > VERSION:
            raise RallyError(f"The baseline {name} was written by a later rally-lint. Upgrade.")
        if any(errors_of(data, load_schema("baseline"))):
            raise RallyError(f"The baseline {name} is damaged. Restore it, or delete it and run `--write-baseline`.")
        entries: list[dict[str, Any]] = data["findings"]
        return entries

    def sift(self, findings: Iterable[Diagnostic]) -> tuple[list[Diagnostic], Counter[Key]]:
        """The findings beyond those accepted, and the entries left over."""
        left, kept = self.counts.copy(), []
        for found in findings:
            left[_key(found)] -= 1
            kept += [found] if left[_key(found)] < 0 else []
        return kept, +left

    def span_of(self, key: Key) -> Span:
        at = self.source.text.find(key.fingerprint)
        return Span(at, at + len(key.fingerprint)) if at >= 0 else Span(0, 0)

    def rewritten(self, findings: list[Diagnostic], was_checked: Callable[[Key], bool]) -> str:
        """Entries for what the run did not look at are kept."""
        counts = Counter({key: count for key, count in self.counts.items() if not was_checked(key)})
        counts |= Counter(map(_key, findings))
        messages = self.messages | {_key(found): found.message for found in findings}
        entries = [{**key._asdict(), "count": count, "message": messages[key]} for key, count in sorted(counts.items())]
        return json.dumps({"version": VERSION, "findings": entries}, indent=2) + "\n"
