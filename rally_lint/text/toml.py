"""Reads TOML. `tomllib` is slow to import, so it is loaded only when there is TOML to read."""

from typing import Any


class TomlError(ValueError):
    """The text is not TOML. The message says what is wrong, and where."""


def loads(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        # Beside its own error, tomllib lets out Python's for a number that is too long or nesting that is too deep.
        raise TomlError(str(error)) from None
