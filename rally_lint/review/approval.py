"""Somebody's consent to one file's change."""

from dataclasses import dataclass

from rally_lint.review.contents import Contents
from rally_lint.review.patches import Patch
from rally_lint.review.rebasing import is_same_change
from rally_lint.review.records import Record


@dataclass(frozen=True, eq=False)
class Approval:
    path: str
    # The change that was approved.
    patch: Patch
    contents: Contents
    # The review that gives it. None if a setting does.
    review: Record | None = None
    # The setting that gives it, such as `gate.reverts`, and on whose word.
    setting: str | None = None
    on_word_of: str = ""
    # It was given on the code host with every commit in view, so it follows each rejection in them.
    is_last_word: bool = False
    # Why the approval is worth less than it seems, for the list of what was not checked.
    caveat: str = ""
    # Why a change that it does not cover is stale.
    when_stale: str = ""

    def covers(self, change: Patch) -> bool:
        """Whether the change is the approved one: the same lines in the same places, and the same mode and type."""
        return is_same_change(self.patch, change, self.contents)
