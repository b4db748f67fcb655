"""How a new configuration guards less than the base's."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rally_lint.conventions.protection import guard_of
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
    unguarded = [path for path in paths if guard_of(path, before, now) is not guard_of(path, now)]
    for path in unguarded[:_MAX_PATHS]:
        yield Weakening(f"stops protecting {quote(path, 120)}", _likely_setting(before, now))


def _likely_setting(before: Settings, now: Settings) -> str:
    """The setting that probably took a file's protection away."""
    if any(pattern not in before.exclude for pattern in now.exclude):
        return "exclude"
    if any(pattern not in now.append_only for pattern in before.append_only):
        return "append-only"
    return "kinds"
