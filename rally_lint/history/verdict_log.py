"""Finds the ways to rewrite a log of verdicts that lose none of its text."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rally_lint.history.append_only import Comparison
from rally_lint.history.loss import Loss


def overturned_verdicts(comparison: Comparison) -> Iterator[Loss]:
    """The last verdict on a step decides, so moving one, or adding a line that overrides it, rewrites the log."""
    # For each step, in the old order: the row at which each verdict is now, and the loss to report if it has moved.
    by_step: dict[str, list[tuple[int, Loss]]] = {}
    for match in comparison.entry_matches:
        was = comparison.old.verdict_of(match.old)
        if was is None or match.new is None or match.new.heading is None or match.missing:
            continue
        text = f"{was.steps} {was.verdict}"
        changed = Loss(how="changed", title=match.old.title, is_entry=True, text=text, span=match.new.heading.span)
        # An entry that was unusable may be fixed.
        if was.steps and was.verdict and was != comparison.new.verdict_of(match.new):
            yield changed
        by_step.setdefault(was.steps, []).append((match.new.first, replace(changed, how="reordered")))
    for verdicts in by_step.values():
        for (earlier_row, _), (later_row, reordered) in pairwise(verdicts):
            if later_row < earlier_row:
                yield reordered
