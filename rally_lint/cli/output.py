"""Writes to the terminal."""

import os
import re
import select
import sys
import time

from rally_lint.errors import RallyError
from rally_lint.text.secrets import masked
from rally_lint.text.wording import printable

_URL_SECRETS = r"(?i)(\b(?:rediss?|unix|valkeys?):/+(?=\S*@)|\bpassword=)(?:\S*(?=@)|\S*)"


def is_terminal() -> bool:
    return sys.stdout is not None and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour() -> bool:
    return is_terminal() and not os.environ.get("NO_COLOR")


def write(text: str) -> bool:
    """False if the reader has gone, which is its right and changes no exit code."""
    if sys.stdout is None:
        return False
    try:
        sys.stdout.write(masked(text))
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


def show_error(error: RallyError | OSError) -> None:
    message = str(error)
    if isinstance(error, OSError):
        reason = error.strerror or error
        message = f"{reason}: {error.filename}." if error.filename else f"{reason}."
    # A usage error quotes its argument, which may be a server's address.
    message = re.sub(_URL_SECRETS, r"\1***", message)
    print(f"rally-lint: {printable(message)}", file=sys.stderr)


def clear_screen() -> None:
    if is_terminal():
        write("\x1b[H\x1b[2J")


def wait(seconds: float) -> bool:
    """False as soon as the reader has gone, so that a watcher does not outlive its session."""
    if not hasattr(select, "poll"):
        time.sleep(seconds)
        return True
    poller = select.poll()
    poller.register(sys.stdout.fileno(), select.POLLERR | select.POLLHUP)
    events = [event for _, event in poller.poll(seconds * 1000)]
    # macOS cannot poll a terminal.
    if select.POLLNVAL in events:
        time.sleep(seconds)
    return not any(event & (select.POLLERR | select.POLLHUP) for event in events)
