"""The file of findings that a team has accepted for now."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from rally_lint.errors import RallyError, UnreadableError
from rally_lint.own_files import BASELINE
from rally_lint.project.tree import Tree
from rally_lint.project.validity import require_valid
from rally_lint.results import Diagnostic
from rally_lint.text.source import Source, Span

VERSION = 1


class FindingKey(NamedTuple):
    path: str
    rule: str
    fingerprint: str

    @classmethod
    def of(cls, found: Diagnostic) -> "FindingKey":
        return cls(found.path, found.rule, found.fingerprint)


class Baseline:
    """As it is made, it is empty."""

    def __init__(self) -> None:
        self.source = Source(BASELINE, "")
        self.counts: Counter[FindingKey] = Counter()
        self.messages: dict[FindingKey, str] = {}

    @classmethod
    def read(cls, tree: Tree) -> "Baseline":
        """Raises `RallyError` if it is damaged."""
        baseline = cls()
        try:
            baseline.source = tree.source(BASELINE)
            data = json.loads(baseline.source.text)
        except FileNotFoundError:
            return baseline
        except (UnreadableError, ValueError, RecursionError):
            data = None
        if isinstance(data, dict) and isinstance(data.get("version"), int) and data["version"] > VERSION:
            raise RallyError(f"The baseline {BASELINE} was written by a later rally-lint. Upgrade.")
        require_valid("baseline", data)
        for entry in data["findings"]:
            key = FindingKey(entry["path"], entry["rule"], entry["fingerprint"])
            baseline.counts[key] += int(entry.get("count", 1))
            baseline.messages[key] = entry.get("message", "")
        return baseline

    def sift(self, findings: Iterable[Diagnostic]) -> tuple[list[Diagnostic], Counter[FindingKey]]:
        """The findings beyond those accepted, and the entries that matched nothing."""
        unused, beyond = self.counts.copy(), []
        for found in findings:
            key = FindingKey.of(found)
            if unused[key] > 0:
                unused[key] -= 1
            else:
                beyond.append(found)
        return beyond, +unused

    def span_of(self, key: FindingKey) -> Span:
        at = self.source.text.find(key.fingerprint)
        return Span(at, at + len(key.fingerprint)) if at >= 0 else Span(0, 0)

    def rewritten(self, findings: list[Diagnostic], was_checked: Callable[[FindingKey], bool]) -> str:
        """The file's text with these findings accepted. Entries for what the run did not look at are kept."""
        counts = Counter({key: count for key, count in self.counts.items() if not was_checked(key)})
        counts |= Counter(map(FindingKey.of, findings))
        messages = self.messages | {FindingKey.of(found): found.message for found in findings}
        entries = [{**key._asdict(), "count": count, "message": messages[key]} for key, count in sorted(counts.items())]
        return json.dumps({"version": VERSION, "findings": entries}, indent=2) + "\n"
