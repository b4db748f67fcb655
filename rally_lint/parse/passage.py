"""A stretch of text that knows where it lies in its file, even when it was a quoted string there."""

from bisect import bisect_right
from typing import NamedTuple

from rally_lint.text.limits import Budget, count_lines
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span

# By the character that starts an escape. `(?!)` never matches: it gives each pattern the same two groups.
_UNITS = {
    # Runs of ordinary characters, and escapes, each of which stands for one character or for white space.
    "\\": lazy(
        r"(?P<space>\\(?:[ntrfv\s_NLP]|u00(?:0[9a-dA-D]|20|[aA]0)))|[^\s\\]+"
        r"|(?P<one>\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\U\w{8}|\\x\w\w|\\.)"
    ),
    "'": lazy(r"(?P<space>(?!))|[^\s']+|(?P<one>''?)"),
    "": lazy(r"(?P<space>(?!))|\S+|(?P<one>(?!))"),
}
_VISIBLE = lazy(r"\S")


class Passage(NamedTuple):
    text: str
    budget: Budget
    parent: "Passage | None" = None
    # Pairs of offsets, here and in the parent, from which the two texts run in step.
    inner: tuple[int, ...] = (0,)
    outer: tuple[int, ...] = (0,)
    outer_end: int = 0

    def span(self, start: int, end: int) -> Span:
        """Where `text[start:end]` lies in the file."""
        if self.parent is None:
            return Span(start, end)
        first = self._outer(start)
        if end <= start:
            return self.parent.span(first, first)
        after_last = min(self._outer(end - 1) + 1, self.outer_end)
        return self.parent.span(first, max(first, after_last))

    def _outer(self, offset: int) -> int:
        anchor = bisect_right(self.inner, offset) - 1
        return min(self.outer[anchor] + offset - self.inner[anchor], self.outer_end)

    def part(self, start: int, end: int) -> "Passage":
        return Passage(self.text[start:end], self.budget, self, (0,), (start,), end)

    def masked(self, text: str) -> "Passage":
        """The same places with other text of the same length."""
        return Passage(text, self.budget, self.parent, self.inner, self.outer, self.outer_end)

    def unquoted(self, value: str, start: int, end: int, escape: str) -> "Passage":
        """The string written at `start:end`. Folding and indenting change only white space, so the rest aligns."""
        inner, outer, position = [0], [start], 0
        self.budget.spend(count_lines(value) + len(value) // 16)
        for unit in _UNITS[escape].finditer(self.text, start, end):
            if unit["space"]:
                continue
            visible = _VISIBLE.search(value, position)
            if not visible:
                break
            if unit.start() - outer[-1] != visible.start() - inner[-1]:
                inner.append(visible.start())
                outer.append(unit.start())
            length_in_value = 1 if unit["one"] else len(unit[0])
            position = visible.start() + length_in_value
        return Passage(value, self.budget, self, tuple(inner), tuple(outer), end)
