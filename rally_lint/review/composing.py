"""Explains a file's change as one approved change after another.

The file starts as it is at the base. A version is *reached* if an approval covers the step to it from a version that
has been reached. The change passes if the present version is reached. Git's history only suggests which steps to try,
so no shape of history can make a step pass, and what happened in between does not matter.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from rally_lint.review.approval import Approval
from rally_lint.review.contents import Contents
from rally_lint.review.patches import Patch, Version
from rally_lint.review.rebasing import carried, hints_of, recover

# The approvals that lead to a version, in order.
Chain = tuple[Approval, ...]
# A step is tried from the base, and from this many of the versions that were reached last.
_RECENT_VERSIONS = 6
# It is held against this many approvals, the likeliest first.
_LIKELY_APPROVALS = 6


def chain_for(change: Patch, approvals: Sequence[Approval], between: Iterable[Version | None]) -> Chain | None:
    """`approvals` has the newest first. `between` has the file's versions since the base, oldest first."""
    if not approvals:
        return None
    for approval in approvals:
        if approval.patch.ends == change.ends:
            return (approval,)
    return _Search(change, approvals).run(between)


class _Search:
    def __init__(self, change: Patch, approvals: Sequence[Approval]) -> None:
        self.change = change
        self.approvals = approvals
        self.contents: Contents = approvals[0].contents
        self.starting_at: dict[Version | None, list[Approval]] = {}
        for approval in approvals:
            self.starting_at.setdefault(approval.patch.before, []).append(approval)
        self.reached = self._reached_as_recorded(change.before)

    def run(self, between: Iterable[Version | None]) -> Chain | None:
        start, end = self.change.ends
        if end in self.reached:
            return self.reached[end]
        versions = [*dict.fromkeys(between), end]
        recorded = [version for approval in self.approvals for version in approval.patch.ends]
        self.contents.fetch(filter(None, [start, end, *recorded]))
        if whole := self._step(start, end):
            return whole
        # One approval has had its only try.
        if len(self.approvals) == 1:
            return None
        self.contents.fetch(filter(None, versions))
        recent: list[Version | None] = []
        for version in versions:
            if version not in self.reached:
                self._reach(version, [*reversed(recent[-_RECENT_VERSIONS:]), start])
            if version in self.reached:
                recent.append(version)
        return self.reached.get(end)

    def _reach(self, version: Version | None, origins: list[Version | None]) -> None:
        for origin in dict.fromkeys(origins):
            if step := self._step(origin, version):
                so_far = (*self.reached[origin], *step)
                for later, rest in self._reached_as_recorded(version).items():
                    self.reached.setdefault(later, (*so_far, *rest))
                return

    def _reached_as_recorded(self, start: Version | None) -> dict[Version | None, Chain]:
        """Through approvals that each begin exactly where the last one ended. That needs no version's lines."""
        reached: dict[Version | None, Chain] = {start: ()}
        waiting = [start]
        while waiting:
            version = waiting.pop()
            for approval in self.starting_at.get(version, []):
                if approval.patch.after not in reached:
                    reached[approval.patch.after] = (*reached[version], approval)
                    waiting.append(approval.patch.after)
        return reached

    def _step(self, origin: Version | None, version: Version | None) -> Chain | None:
        step = Patch(origin, version)
        if not step.is_edit:
            return None
        # An approval of one edit does not allow it twice.
        used = {approval.patch for approval in self.reached[origin]}
        unused = [approval for approval in self.approvals if approval.patch.is_edit and approval.patch not in used]
        hints = Counter(hints_of(step, self.contents))
        unused.sort(key=lambda approval: -sum(hint in hints for hint in approval.patch.hints))
        likely = unused[:_LIKELY_APPROVALS]
        for approval in likely:
            if approval.covers(step):
                return (approval,)
        if len(unused) == 1:
            return None
        if stacked := self._stacked(step, likely, used):
            return stacked
        return self._side_by_side(step, unused)

    def _stacked(self, step: Patch, likely: list[Approval], used: set[Patch]) -> Chain | None:
        """Approved changes that build on each other, squashed and then rebased."""
        for start in dict.fromkeys(approval.patch.before for approval in likely):
            end = carried(step, start, self.contents, may_be_there=False) if start else None
            found = self._reached_as_recorded(start).get(end) if end else None
            if found and used.isdisjoint(approval.patch for approval in found):
                return found
        return None

    def _side_by_side(self, step: Patch, unused: list[Approval]) -> Chain | None:
        """Approved changes to different lines, squashed into one commit."""
        assert step.before
        assert step.after
        waiting = []
        for approval in unused:
            recover(approval.patch, step.after, self.contents)
            # Making an edit that the result has already changes nothing.
            if carried(approval.patch, step.after, self.contents, may_be_there=True) == step.after:
                waiting.append(approval)
        version, found = step.before, []
        for approval in waiting:
            result = carried(approval.patch, version, self.contents, may_be_there=True)
            if result and result != version and approval.covers(Patch(version, result)):
                version = result
                found.append(approval)
        return tuple(found) if version == step.after else None
