"""What a change has cost another convention's log, once its team has asked to have it guarded."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rally_lint.history.branch import Version
from rally_lint.history.log_entries import Form, LogEntry, read_entries
from rally_lint.history.loss import Loss
from rally_lint.history.lost_entries import LostEntry, lost_entries, says_to_prune
from rally_lint.text import spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.secrets import masked
from rally_lint.text.source import Span

_REDACTS = lazy(r"(?im)^[-*+> \t]*Redacts[*_]*:[*_]*(.+)")
_MUTABLE_REGION = lazy(r"(?s)<!--\s*rally-lint:\s*mutable\s*-->.*?(?:<!--\s*rally-lint:\s*end\s*-->|(\Z))")


class LogLoss(NamedTuple):
    lost: LostEntry
    # The version that last had the entry, and its commit unless that is the base.
    old_text: str
    commit: str | None = None

    @property
    def named_by(self) -> LogEntry:
        """The entry itself, or the topic of a note. The file's title is no topic."""
        entry = self.lost.entry
        if entry.form is Form.NOTE and entry.parents and entry.parents[-1].level > 1:
            return entry.parents[-1]
        return entry

    @property
    def title(self) -> str:
        return self.named_by.title


@dataclass(frozen=True)
class GuardedLog:
    # At the base and now. None where there is no such file.
    before: str | None
    after: str | None
    # In the commits between the two, oldest first.
    versions: Sequence[Version]
    # The log's `drops-entries` trait.
    drops: str | None
    # Gives the texts of the other files to which entries may have moved.
    elsewhere: Callable[[], Iterable[str]]

    def lost(self) -> list[LogLoss]:
        """What no `Redacts:` line in the log names."""
        if self.before is not None and says_to_prune(self.before):
            return []
        found = [*self._lost_since_base(), *self._lost_on_branch()]
        if not found:
            return []
        named = _REDACTS.findall(self.after or "")
        return [loss for loss in found if not any(_names(target, loss.lost.entry) for target in named)]

    def _lost_since_base(self) -> list[LogLoss]:
        if self.before is None or self.before == self.after:
            return []
        old, new = _without_mutable(self.before), self.after or ""
        lost = lost_entries(old, new, drops=self._drops_since_base(), elsewhere=self.elsewhere, closely=True)
        return [LogLoss(one, old) for one in lost]

    def _drops_since_base(self) -> str | None:
        """No convention prunes a log by deleting it, and one that only trims a log leaves something."""
        if self.after is None:
            return None
        if self.drops != "when-shrinking":
            return self.drops
        if self._is_overwritten():
            return None
        # Later entries may have made the log longer again.
        steps = [(parent, version.text) for version in self.versions for parent in version.parents]
        if self.versions:
            steps.append((self.versions[-1].text, self.after))
        if any(len(new) < len(old) for old, new in steps):
            return "always"
        return self.drops

    def _is_overwritten(self) -> bool:
        """Whether nothing is left of it, not even its title."""
        assert self.before is not None
        assert self.after is not None
        kept = {entry.key for entry in read_entries(self.after, loosely=True)}
        return not any(entry.key in kept for entry in read_entries(self.before, loosely=True))

    def _lost_on_branch(self) -> Iterator[LogLoss]:
        """Entries that a commit since the base added, and that a later step dropped for good."""
        if not self.versions:
            return
        commits = {version.text: version.commit for version in self.versions}
        steps = [(old, version.text) for version in self.versions for old in version.parents if old in commits]
        steps.append((self.versions[-1].text, self.after or ""))
        seen: set[str] | None = None
        for old, new in steps:
            old_text = _without_mutable(old)
            for lost in lost_entries(old_text, new, drops=self.drops, elsewhere=self._now_and_elsewhere, closely=True):
                if seen is None:
                    seen = self._keys_at_base_or_now()
                if lost.entry.key not in seen:
                    seen.add(lost.entry.key)
                    yield LogLoss(lost, old_text, commits[old])

    def _now_and_elsewhere(self) -> list[str]:
        return [self.after or "", *self.elsewhere()]

    def _keys_at_base_or_now(self) -> set[str]:
        return {entry.key for text in (self.before, self.after) for entry in read_entries(text or "", loosely=True)}


def as_losses(found: Sequence[LogLoss], text_now: str) -> list[Loss]:
    """Each is placed at the nearest entry above it that is still there."""
    if not found:
        return []
    now = {entry.key: entry for entry in read_entries(text_now, loosely=True)}
    places = {text: _places(text, now) for text in {loss.old_text for loss in found}}
    grouped: dict[LogEntry, list[LogLoss]] = {}
    for loss in found:
        grouped.setdefault(loss.named_by, []).append(loss)
    return [
        _as_loss(group, places[group[0].old_text].get(named.key, Span(0, 0)), is_heading_left=named.key in now)
        for named, group in grouped.items()
    ]


def _places(old_text: str, now: dict[str, LogEntry]) -> dict[str, Span]:
    places: dict[str, Span] = {}
    last = Span(0, 0)
    for entry in read_entries(old_text, loosely=True):
        if entry.key in now:
            last = Span(now[entry.key].start, now[entry.key].start + len(now[entry.key].first_line))
        places.setdefault(entry.key, last)
    return places


def _as_loss(group: list[LogLoss], span: Span, *, is_heading_left: bool) -> Loss:
    """`group` is one entry, or the lost notes of one topic."""
    loss = group[0]
    entry, part = loss.named_by, loss.lost.part
    text, is_whole = entry.body, part != "text"
    if entry.form is Form.TOPIC:
        text, is_whole = "\n".join(one.lost.entry.text for one in group), not is_heading_left
    lines = [line for line in text.split("\n") if line.strip()]
    return Loss(
        how="absorbed" if part == "heading" else "removed",
        title=entry.title,
        topics=tuple(parent.title for parent in entry.parents),
        is_entry=True,
        text=lines[0] if lines else entry.title,
        lines=max(len(lines), 1),
        whole=is_whole,
        span=span,
        commit=loss.commit,
    )


def _names(target: str, entry: LogEntry) -> bool:
    """A finding cuts a long title short, and that form counts too."""
    words = spelling.words(masked(target))
    titles = [entry.title, *(parent.title for parent in entry.parents if parent.form is Form.TOPIC)]
    for title in titles:
        title_words = spelling.words(masked(title))
        is_cut = target.rstrip("` .").endswith("…") and title_words[: len(words) - 1] == words[:-1]
        if len(words) > 1 and is_cut:
            return True
        if words and words == title_words:
            return True
    return False


def _without_mutable(text: str) -> str:
    """A region that is never ended frees nothing."""
    if "mutable" not in text:
        return text
    return _MUTABLE_REGION.sub(lambda region: "" if region[1] is None else region[0], text)
