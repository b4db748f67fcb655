"""Spellings that mean the same: labels, values and agents' names."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from rally_lint.text.patterns import lazy

# Scripts written without spaces between words.
UNSPACED = "\u0e00-\u0eff\u0f00-\u0fff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"

_WORD = lazy(r"[^\W_]+")
_SHORTCODE = lazy(r"(?<!\w):[a-z][a-z_+-]{1,30}:(?!\w)")
_LOOKS_LIKE_A_LETTER = lazy("[\u2139\u203c\u2122\u24c2]|[0-9#*]\ufe0f?\u20e3|[\u00ad\u200b-\u200d\u2060\ufeff]")
_NUMBERING = lazy(r"^[\W_]*(?:\d{1,3}(?:\.\d{1,3})*[.):]?|[IVX]{1,4}[.)]|[A-Za-z][.)])[*_]*\s+")
_STRUCK = lazy(r"~~[^~]*~~")
_NAME_REMARK = lazy(r"[(（][^)）]*[)）]?|(?<=\w)\s*\[[^\]]*\]|\s[-–—]\s.*|[—–].*|,\s(?!and\b)[a-z]+\s.*")
_NAME_SEPARATOR = lazy(r"[,;&+]|\s/\s|\sand\s")
_LINK = lazy(r"\[([^\[\]]*)\]\([^()]*\)")
_NEGATIONS = (["no"], ["not"], ["not", "yet"], ["false"], ["never"])


def without_emoji_codes(text: str) -> str:
    """Drop what stands for an emoji but would pass as a letter or digit."""
    if not text.isascii():
        text = _LOOKS_LIKE_A_LETTER.sub("", text)
    return _SHORTCODE.sub("", text) if ":" in text else text


def without_numbering(text: str) -> str:
    return _NUMBERING.sub("", text, count=1)


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", without_emoji_codes(text)).casefold())


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """`### 📋 1. Changes made (3):`, `changes_made` and `Changes Made` have one key."""
    label = without_numbering(without_emoji_codes(label))
    before_bracket = re.split(r"[(\[（]", label, maxsplit=1)[0]
    return "".join(words(before_bracket) or words(label)) or label.strip(" *_`")


def choose(value: str, meanings: Mapping[tuple[str, ...], str]) -> str | None:
    """The allowed value that `value` begins with. `meanings` maps the words of each spelling to its value."""
    said = words(_STRUCK.sub("", value[:200]))
    allowed = set(meanings.values())
    if len(allowed) > 1 and allowed == {meanings.get(tuple(words(part))) for part in re.split(r"[/|,]", value[:200])}:
        return None  # A template's list of options, from which nobody chose.
    for length in range(min(len(said), 6), 0, -1):
        if (meaning := meanings.get(tuple(said[:length]))) is not None:
            # "Pass 2" counts rounds of review, and gives no outcome.
            is_round = said[0] == "pass" != meaning.casefold() and "".join(said[1:2]).isdigit()
            return None if is_round or said[length:] in _NEGATIONS else meaning
    return None


def agent_names(value: str) -> list[str]:
    """The names in a value such as `Nexus (scaffold done), Sherpa`."""
    bare = _NAME_REMARK.sub("", _LINK.sub(r"\1", value[:300]))
    return [name.strip(" *_`@.\"'") for name in _NAME_SEPARATOR.split(bare) if words(name)]
