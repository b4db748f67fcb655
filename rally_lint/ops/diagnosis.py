"""What `doctor` finds."""

import time
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Result(NamedTuple):
    state: Literal["ok", "note", "problem"]
    text: str
    remedy: str = ""


@dataclass(frozen=True)
class Diagnosis:
    # Each with the name of what was looked at. One that could not be checked is a problem.
    results: tuple[tuple[str, Result], ...]

    @property
    def has_problem(self) -> bool:
        return any(result.state == "problem" for _, result in self.results)


def when(age: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(time.time() - age))
