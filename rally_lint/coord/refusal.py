"""How an edit to a run says that the protocol does not allow it."""


class RefusedError(Exception):
    """An operation turns this into its `Refused` result."""
