"""Tells English from other languages, since the words that excuse a finding are known only in English."""

from rally_lint.text.patterns import lazy

_LETTER = lazy(r"[^\W\d_]")
_ENGLISH_WORD = lazy(r"\b(?:the|and|of|to|is|are|for|with|from|that|this|not)\b")
# The commonest words of languages that need few letters beyond ASCII.
_OTHER_WORD = lazy(r"(?<![\w./-])(?:de|la|el|les?|des|que|para|con|com|em|und|der|yang|dan|il|di|het|een)(?![\w./-])")
# An English text has a name or a unit with such a letter, but not this share of them.
_MOST_OTHER_LETTERS = 0.02
_FEWEST_SIGNS = 3
_SAMPLE = 8000


def is_english(prose: str) -> bool:
    """A text that is too short to tell is taken to be English."""
    sample = prose[:_SAMPLE]
    if not sample.isascii():
        letters = _LETTER.findall(sample)
        others = sum(not letter.isascii() for letter in letters)
        if others >= _FEWEST_SIGNS and others > _MOST_OTHER_LETTERS * len(letters):
            return False
    other_words = len(_OTHER_WORD.findall(sample))
    return other_words < _FEWEST_SIGNS or other_words <= len(_ENGLISH_WORD.findall(sample))
