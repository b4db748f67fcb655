"""Finds ticked checkboxes without parsing the text."""

from rally_lint.text.patterns import lazy

# In a list, or in a table or a heading. `[x](…)` is a link, and `row[x]` is code.
_TICK = lazy(r"(?<![^\s|])\[[xX]\](?!\()")


def has_tick(text: str) -> bool:
    return ("[x]" in text or "[X]" in text) and bool(_TICK.search(text))
