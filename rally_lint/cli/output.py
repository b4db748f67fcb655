"""Writes to standard output."""

import os
import sys

from rally_lint.errors import RallyError
from rally_lint.wording import printable


def wants_colour() -> bool:
    return (
        sys.stdout is not None
        and sys.stdout.isatty()
        and not os.environ.get("NO_COLOR")
        and os.environ.get("TERM") != "dumb"
    )


def write(text: str) -> bool:
    """False if the reader has gone, which is its right and changes no exit code."""
    if sys.stdout is None:
        return False
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise RallyError(f"The output could not be written: {error.strerror}.") from None
        return False
    return True


def say(*lines: str) -> bool:
    """Lines that may hold a user's text."""
    return write("".join(f"{printable(line)}\n" for line in lines))
