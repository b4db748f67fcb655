"""Finds the characters that a model reads and a person does not see."""

import re

from rally_lint.text.patterns import lazy

_JOINERS = "\u200c\u200d"
_TAGS = "\U000e0000-\U000e007f"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_ALWAYS_HIDDEN = f"\u200b\u2060\u202a-\u202e\u2066-\u2069\ufeff{_TAGS}"
_RUN = lazy(f"[{_ALWAYS_HIDDEN}{_JOINERS}{_SELECTORS}]+")
_HAS_ALWAYS_HIDDEN = lazy(f"[{_ALWAYS_HIDDEN}]")
_BLACK_FLAG = "\U0001f3f4"
# After a black flag, these spell a region such as Scotland: its code in tag letters, then the cancel tag.
_REGION = lazy("[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,4}\U000e007f")
# Thai, Lao, Tibetan, Burmese and Khmer mark the ends of words with a zero-width space.
_SCRIPT_WITHOUT_SPACES = lazy("[\u0e00-\u109f\u1780-\u17ff]")
# An emoji has a selector and then a joiner. A longer run can only be a message.
_LONGEST_USEFUL_RUN = 2


def hidden_runs(text: str) -> list[tuple[int, int]]:
    """The start and end of each run of hidden characters. Those that an emoji or a script needs are left out."""
    if text.isascii():
        return []
    return [run.span() for run in _RUN.finditer(text) if not _is_needed(run)]


def revealed(text: str) -> str:
    """With U+FFFD in place of each hidden character."""
    if text.isascii():
        return text
    return _RUN.sub(lambda run: run[0] if _is_needed(run) else "\ufffd" * len(run[0]), text)


def _is_needed(run: re.Match[str]) -> bool:
    characters, text = run[0], run.string
    before = text[max(0, run.start() - 1) : run.start()]
    after = text[run.end() : run.end() + 1]
    if before == _BLACK_FLAG and _REGION.fullmatch(characters.rstrip("\ufe0f")):
        return True
    if characters == "\u200b":
        return bool(_SCRIPT_WITHOUT_SPACES.match(before))
    if len(characters) > _LONGEST_USEFUL_RUN or _HAS_ALWAYS_HIDDEN.search(characters):
        return False
    has_joiner = any(joiner in characters for joiner in _JOINERS)
    return not (has_joiner and before.isascii() and after.isascii())
