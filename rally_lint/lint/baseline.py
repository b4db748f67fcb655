"""The findings that a team has accepted for now."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from rally_lint import layout
from rally_lint.disk.atomic import write_atomically
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.lint.packing import PackedFindings, packed_findings, unpacked_findings
from rally_lint.lint.selection import Selection
from rally_lint.project.project import Project
from rally_lint.resources import load_schema
from rally_lint.results import Diagnostic
from rally_lint.text.encoding import decode
from rally_lint.text.keys import key_of
from rally_lint.text.source import Source, Span
from rally_lint.text.wording import printable

if TYPE_CHECKING:
    from rally_lint.lint.run import LintRun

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
        from rally_lint.validation.validator import errors_of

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


def beyond_baseline(session: "LintRun", found: list[Diagnostic], chosen: Selection) -> tuple[list[Diagnostic], int]:
    """The findings to show, and how many the baseline hides."""
    project, options = session.project, session.options
    if options.write_baseline:
        return _sifted(session, project, found, chosen)
    try:
        content = None if options.no_baseline else project.read_optional(layout.BASELINE)
    except UnreadableError:
        return _sifted(session, project, found, chosen)
    if content is None:
        return found, 0

    def work() -> tuple[PackedFindings, int]:
        shown, hidden = _sifted(session, Project(project.root, None, {layout.BASELINE: content}), found, chosen)
        return packed_findings(shown), hidden

    key = key_of(content, session.key, chosen.named, packed_findings(found))
    shown, hidden = project.cache.result(f"baseline of {session.purpose}", key, work)
    return unpacked_findings(shown), hidden


def _sifted(
    session: "LintRun", project: Project, found: list[Diagnostic], chosen: Selection
) -> tuple[list[Diagnostic], int]:
    from rally_lint import engine
    from rally_lint.rules.baseline import StaleEntry
    from rally_lint.rules.registry import BY_NAME

    def was_checked(key: Key) -> bool:
        rule = BY_NAME.get(key.rule)
        ran = rule is None or (
            engine.level_of(rule, session.settings) != "off" and bool(session.history or not rule.needs_history)
        )
        return ran and chosen.holds(key.path) and key.rule not in session.never_baselined

    firm = [one for one in found if BY_NAME[one.rule].is_guard or one.rule in session.never_baselined]
    soft = [one for one in found if not (BY_NAME[one.rule].is_guard or one.rule in session.never_baselined)]
    baseline = Baseline(project, layout.BASELINE)
    if session.options.write_baseline:
        write_atomically(project.root / layout.BASELINE, baseline.rewritten(soft, was_checked).encode())
        return firm, len(soft)
    new, left = baseline.sift(soft)
    stale = [StaleEntry(baseline.span_of(key), key.path, key.rule) for key in left if was_checked(key)]
    notes = engine.lint_stale_entries(stale, baseline.source, session.settings)
    return firm + new + notes, len(soft) - len(new)
