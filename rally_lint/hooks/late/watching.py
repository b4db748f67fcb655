"""Looks at the protected files that a command has changed in a way that the guard could not foresee."""

import os

from rally_lint.hooks import late
from rally_lint.hooks.call import Call
from rally_lint.ops.hook_turns import swap


def changed_since(call: Call, note: str, stats: str) -> list[str]:
    """The files that differ from those in the note, which then holds `stats`. Of calls at one moment, one gets them."""
    before = (swap(call.notes, note, stats) or "").split("\n")
    differing = set(before).symmetric_difference(stats.split("\n"))
    return sorted({os.path.join(call.root or "", line.partition("\t")[2]) for line in differing if line})


def unseen_losses(call: Call, note: str, stats: str, written: list[str], news: str) -> str:
    """The agent hears in another way of the files that the call has `written`, and of those that the `news` names."""
    paths = [path for path in changed_since(call, note, stats) if path not in written]
    return late.findings.new_losses(call, paths, news) if paths else ""
