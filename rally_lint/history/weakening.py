"""How a new configuration guards less than the base's."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rally_lint.conventions.protection import Guard
from rally_lint.settings import Settings
from rally_lint.text.wording import quote

_MAX_PATHS = 5


class Weakening(NamedTuple):
    """`what` completes "This change ...". The finding is placed on the first line that has `search_text`."""

    what: str
    search_text: str


def weakenings(before: Settings, now: Settings, paths: Iterable[str]) -> Iterator[Weakening]:
    """The new exemptions from review, and the files that lose protection. Lowered rule levels are not among them."""
    for pattern in now.gate_exempt:
        if pattern not in before.gate_exempt:
            yield Weakening(f"exempts {quote(pattern)} from review", pattern)
    yield from _gate_weakenings(before, now)
    stricter = now.layout.over((), at_base=before.layout)
    unguarded = [
        path for path in paths if stricter.classify(path).protection is not now.layout.classify(path).protection
    ]
    if (before.conventions, before.exclude) == (now.conventions, now.exclude):
        # Then a file can only have ceased to be a log because its neighbour was deleted, which is reported itself.
        unguarded = [path for path in unguarded if before.layout.classify(path).protection is not Guard.LOG]
    for path in unguarded[:_MAX_PATHS]:
        yield Weakening(f"stops protecting {quote(path, 120)}", _likely_setting(before, now))


def _gate_weakenings(before: Settings, now: Settings) -> Iterator[Weakening]:
    for author in now.gate_trusted_authors:
        if author not in before.gate_trusted_authors:
            yield Weakening(f"exempts the requests of {quote(author)} from review", author)
    if before.gate_bound and not now.gate_bound:
        yield Weakening("lets the gate accept unbound approvals", "bound")
    if now.gate_host_approvals and not before.gate_host_approvals:
        yield Weakening("lets the gate accept approvals on the code host", "host-approvals")
    if now.gate_reverts and not before.gate_reverts:
        yield Weakening("lets the gate accept reverts with no review", "reverts")


def _likely_setting(before: Settings, now: Settings) -> str:
    """The setting that probably took a file's protection away."""
    if any(pattern not in before.exclude for pattern in now.exclude):
        return "exclude"
    if any(pattern not in now.append_only for pattern in before.append_only):
        return "append-only"
    if any(name not in now.conventions.guarded for name in before.conventions.guarded):
        return "guard-logs"
    return "kinds"
