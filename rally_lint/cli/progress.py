"""Shows that a long run is moving."""

import sys
import time

_QUIET_SECONDS = 0.5
_TERMINAL_EVERY_SECONDS = 0.1
_LOG_EVERY_SECONDS = 2.0


class Progress:
    """One line that rewrites itself on a terminal. Elsewhere, with `in_logs`, a line now and then."""

    def __init__(self, noun: str, *, in_logs: bool = False) -> None:
        self.noun = noun
        self.on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self.is_wanted = self.on_terminal or in_logs
        self.pause = _TERMINAL_EVERY_SECONDS if self.on_terminal else _LOG_EVERY_SECONDS
        self.due = time.monotonic()
        if self.on_terminal and not in_logs:
            self.due += _QUIET_SECONDS
        self.is_shown = False

    def __call__(self, done: int, total: int) -> None:
        if self.is_wanted and done < total and time.monotonic() >= self.due:
            self.due = time.monotonic() + self.pause
            self.is_shown = self.on_terminal
            print(
                f"{done:,} of {total:,} {self.noun}",
                end="\r" if self.on_terminal else "\n",
                file=sys.stderr,
                flush=True,
            )

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_error: object) -> None:
        if self.is_shown:
            print(" " * 60, end="\r", file=sys.stderr, flush=True)
