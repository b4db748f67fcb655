"""The failures that rally-lint expects, each worded for its user."""


class RallyError(Exception):
    """The run could not be done. The message says why and what to do, in one line."""


class UnreadableError(Exception):
    """One file cannot be checked; the others still can."""

    def __init__(self, reason: str, remedy: str) -> None:
        super().__init__(reason, remedy)
        self.reason = reason
        self.remedy = remedy
