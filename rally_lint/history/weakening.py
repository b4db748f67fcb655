"""How a new configuration guards less than the base's."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rally_lint.conventions.protection import guard_of
from rally_lint.settings import Settings
from rally_lint.text.wording import quote

_MAX_PATHS = 5


class Weakening(NamedTuple):
    """`sign` is text to look for in the configuration file, to place the finding."""

    what: str
    sign: str


def weakenings(before: Settings, now: Settings, paths: Iterable[str]) -> Iterator[Weakening]:
    """Of protected files and exemptions. The rules compare their own levels."""
    for pattern in now.gate_exempt:
        if pattern not in before.gate_exempt:
            yield Weakening(f"exempts {quote(pattern)} from review", pattern)
    dropped = [pattern for pattern in before.append_only if pattern not in now.append_only]
    unguarded = [path for path in paths if guard_of(path, before, now) is not guard_of(path, now)]
    new_excludes = [pattern for pattern in now.exclude if pattern not in before.exclude]
    for path in unguarded[:_MAX_PATHS]:
        yield Weakening(
            f"stops protecting {quote(path, 120)}", "exclude" if new_excludes else "append-only" if dropped else "kinds"
        )
