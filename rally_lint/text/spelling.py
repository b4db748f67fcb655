"""Spellings that mean the same: labels, values and agents' names."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from rally_lint.text.patterns import lazy

# Scripts written without spaces between words.
UNSPACED = "\u0e00-\u0eff\u0f00-\u0fff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"

_WORD = lazy(r"[^\W_]+")
# An emoji by its name, such as `:warning:`.
_SHORTCODE = lazy(r"(?<!\w):[a-z][a-z_+-]{1,30}:(?!\w)")
# Emoji that would pass as letters or digits, and invisible characters that would split a word.
_EMOJI_OR_INVISIBLE = lazy("[\u2139\u203c\u2122\u24c2]|[0-9#*]\ufe0f?\u20e3|[\u00ad\u200b-\u200d\u2060\ufeff]")
# `1.`, `2.3`, `IV)` or `a.` at the start of a heading.
_NUMBERING = lazy(r"^[\W_]*(?:\d{1,3}(?:\.\d{1,3})*[.):]?|[IVX]{1,4}[.)]|[A-Za-z][.)])[*_]*\s+")
_STRUCK_OUT = lazy(r"~~[^~]*~~")
# What follows an agent's name in brackets, after a dash, or as a clause after a comma.
_NAME_REMARK = lazy(r"[(（][^)）]*[)）]?|(?<=\w)\s*\[[^\]]*\]|\s[-–—]\s.*|[—–].*|,\s(?!and\b)[a-z]+\s.*")
_NAME_SEPARATOR = lazy(r"[,;&+]|\s/\s|\sand\s")
_LINK = lazy(r"\[([^\[\]]*)\]\([^()]*\)")
# Words that reverse the value before them, as in `Approved: not yet`.
_NEGATIONS = (["no"], ["not"], ["not", "yet"], ["false"], ["never"])
# Only the start of a value is read.
_MAX_CHOICE_LENGTH = 200
_MAX_CHOICE_WORDS = 6
_MAX_NAMES_LENGTH = 300


def without_emoji_codes(text: str) -> str:
    """Drop what stands for an emoji but would pass as a letter or digit."""
    if not text.isascii():
        text = _EMOJI_OR_INVISIBLE.sub("", text)
    if ":" in text:
        text = _SHORTCODE.sub("", text)
    return text


def without_numbering(text: str) -> str:
    return _NUMBERING.sub("", text, count=1)


def words(text: str) -> list[str]:
    """In lower case, without markup, punctuation or emoji."""
    return _WORD.findall(unicodedata.normalize("NFKC", without_emoji_codes(text)).casefold())


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """`### 📋 1. Changes made (3):`, `changes_made` and `Changes Made` have one key."""
    label = without_numbering(without_emoji_codes(label))
    before_bracket = re.split(r"[(\[（]", label, maxsplit=1)[0]
    for text in (before_bracket, label):
        if key := "".join(words(text)):
            return key
    # A label of symbols alone is its own key.
    return label.strip(" *_`")


def choose(value: str, meanings: Mapping[tuple[str, ...], str]) -> str | None:
    """The allowed value that `value` begins with. `meanings` maps the words of each spelling to its value."""
    value = value[:_MAX_CHOICE_LENGTH]
    if _lists_every_option(value, meanings):
        return None
    said = words(_STRUCK_OUT.sub("", value))
    # The longest spelling wins, so that "approved with changes" is not taken for "approved".
    for length in range(min(len(said), _MAX_CHOICE_WORDS), 0, -1):
        meaning = meanings.get(tuple(said[:length]))
        if meaning is None:
            continue
        if _counts_a_round(said, meaning) or said[length:] in _NEGATIONS:
            return None
        return meaning
    return None


def _lists_every_option(value: str, meanings: Mapping[tuple[str, ...], str]) -> bool:
    """Whether it is a template's `PASS / FAIL`, from which nobody chose."""
    allowed = set(meanings.values())
    if len(allowed) < 2:
        return False
    listed = {meanings.get(tuple(words(option))) for option in re.split(r"[/|,]", value)}
    return listed == allowed


def _counts_a_round(said: list[str], meaning: str) -> bool:
    """Where "pass" is only another word for an outcome, "Pass 2" counts rounds of review."""
    return said[0] == "pass" and meaning.casefold() != "pass" and len(said) > 1 and said[1].isdigit()


def agent_names(value: str) -> list[str]:
    """The names in a value such as `Nexus (scaffold done), Sherpa`."""
    unlinked = _LINK.sub(r"\1", value[:_MAX_NAMES_LENGTH])
    bare = _NAME_REMARK.sub("", unlinked)
    return [name.strip(" *_`@.\"'") for name in _NAME_SEPARATOR.split(bare) if words(name)]
