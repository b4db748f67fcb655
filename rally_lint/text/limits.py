"""Bounds on one file, so that no input can stall a run. They count work, not time, so results repeat."""

from rally_lint.errors import UnreadableError

MAX_BYTES = 8 * 1024 * 1024
MAX_LINES = 200_000
MAX_BLOCKS = 100_000
MAX_NESTING = 32
MAX_PARSE_STEPS = 400_000
MAX_DOCUMENTS = 5_000
MAX_OWNERSHIP_STEPS = 500_000


def past_limit(what: str) -> UnreadableError:
    return UnreadableError(what, "Split or simplify the file, or add it to `exclude` in the configuration.")


def too_large() -> UnreadableError:
    return past_limit(f"it is larger than {MAX_BYTES // 2**20} MiB")


def too_deep() -> UnreadableError:
    return past_limit(f"it is nested more than {MAX_NESTING} levels deep")


def count_lines(text: str) -> int:
    """Raises if there are too many."""
    lines = text.count("\n")
    if lines > MAX_LINES:
        raise past_limit(f"it has more than {MAX_LINES:,} lines")
    return lines


class Budget:
    """Steps left for one file, shared by everything nested in it.

    Each reader spends steps in rough proportion to the time that it takes. The numbers passed to `spend` are those
    weights: `spend(len(text) // 16)` says that sixteen characters cost one step.
    """

    def __init__(self, steps: int = MAX_PARSE_STEPS, task: str = "parse") -> None:
        self.left = steps
        self.task = task

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise past_limit(f"it takes too much work to {self.task}")
