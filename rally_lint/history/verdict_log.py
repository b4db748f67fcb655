"""Finds the ways to rewrite a log of verdicts that lose none of its text."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from rally_lint.history.append_only import Comparison
from rally_lint.history.loss import Loss


def overturned_verdicts(comparison: Comparison) -> Iterator[Loss]:
    """The last verdict on a step decides, so moving one, or adding a line that overrides it, rewrites the log."""
    # For each step, in the old order: the rows where each verdict now stands, and the loss to report if it moved.
    by_step: dict[str, list[tuple[list[int], Loss]]] = {}
    # The same verdict may be given again within a minute, and then either entry may be the old one.
    rows_of: dict[tuple[str, object], list[int]] = {}
    for block in comparison.new.blocks:
        rows_of.setdefault((block.key, comparison.new.verdict_of(block)), []).append(block.first)
    for match in comparison.entry_matches:
        was = comparison.old.verdict_of(match.old)
        if was is None or match.new is None or match.new.heading is None or match.missing:
            continue
        text = f"{was.steps} {was.verdict}"
        changed = Loss(how="changed", title=match.old.title, is_entry=True, text=text, span=match.new.heading.span)
        # An entry that was unusable may be fixed.
        if was.steps and was.verdict and was != comparison.new.verdict_of(match.new):
            yield changed
        rows = rows_of.get((match.new.key, was), [match.new.first])
        by_step.setdefault(was.steps, []).append((rows, replace(changed, how="reordered")))
    for verdicts in by_step.values():
        last = -1
        for rows, reordered in verdicts:
            later = bisect_left(rows, last)
            if later == len(rows):
                yield reordered
            last = rows[min(later, len(rows) - 1)]
