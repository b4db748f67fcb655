"""Regular expressions that compile on first use. Most runs need few of them, and start-up pays for each."""

import re

# Type checkers take this name to be true. Defining it here spares the hook the import of `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _LazyPattern:
    def __init__(self, pattern: "Any", flags: int) -> None:
        self._arguments = (pattern, flags)

    def __getattr__(self, name: str) -> "Any":
        member = getattr(re.compile(*self._arguments), name)
        # Kept on the instance, so that later calls cost no more than on a real pattern.
        setattr(self, name, member)
        return member


if TYPE_CHECKING:
    from typing import AnyStr

    def lazy(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]: ...
else:

    def lazy(pattern, flags=0):  # noqa: ANN001, ANN201
        return _LazyPattern(pattern, flags)
