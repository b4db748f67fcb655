"""Tells a template's placeholders from links, checkboxes, tags and lists.

A placeholder is a blank, such as `{{NAME}}`, or a hint, such as `[what changed]`, `<name>` or `TBD`.
"""

import re
from collections.abc import Iterator

from rally_lint.parse.inline import without_code
from rally_lint.text.limits import Budget
from rally_lint.text.patterns import lazy

BROADCAST_TAGS = ("[SHARED FILE UPDATE]", "[EMERGENCY STOP]", "[POLICY CHANGE]")
CHECKBOX = lazy(r"\[[ xX~/!?✓✔-]?\](?:\s+|$)")
TEMPLATE_NOTE = lazy(r"<!--\s*TEMPLATE NOTE\b", re.IGNORECASE)

_MAX_LENGTH = 1000
_BLANK = lazy(r"(?<![$\\])\{\{ ?[A-Z][A-Z0-9_ /|-]{0,80}\}\}")
_HINT = lazy(r"\[[^\[\]]+\]|<[^<>]+>|\{\{[\w -]+\}\}|(?<![^\W_])(?:TBD|TODO)(?![^\W_])|\.{3,}|…", re.IGNORECASE)
_OPENS_WITH_HINT = lazy(r"[\W_]*?(?:[\[<{.…]|TBD|TODO)", re.IGNORECASE)
_LINK = lazy(r"\]\(|\]\[|\[\[|\[\^|^\[[^\]]*\]:\s*\S+[./]")
_HTML = lazy(
    r"</|<!|<\w+:|<[^\s@]+@|<\w+\s[^<>]*=|<[\s=\d]|/>|<(?:a|b|i|p|br|hr|em|ul|ol|li|div|pre|sub|sup|kbd|code|span|table"
    r"|center|strong|details)>",
    re.IGNORECASE,
)
_TAG = lazy(
    r"\[(?:[ xX~/!?✓✔-]|![A-Z]+|[\d\s,.:#-]+|WIP|DONE|URGENT|BREAKING|DRAFT|OK|SECURITY|BUG|FIX|PERF|"
    r"DEPRECATED|(?:[A-Z][a-z]+){2,}(?<!Name)(?<!Path)(?<!Id)(?<!Type)|P\d|\w+→\w+)\]"
)
_LIST_ITEM = lazy(r"""\s*(?:"[^"]*"|'[^']*'|`[^`]*`|\S*\*\S*|\S*\w\.\w+|\S+/)\s*""")
_GENERIC_PATH = lazy(r"files?|paths?|globs?|patterns?|path/to/.*", re.IGNORECASE)


def blanks(text: str, budget: Budget) -> Iterator[tuple[int, int]]:
    """Each `{{NAME}}` outside code."""
    if "{{" in text:
        budget.spend(text.count("{{") * 8)
        yield from (found.span() for found in _BLANK.finditer(without_code(text, budget)))


def may_be_hint(text: str) -> bool:
    # Most lines open with a word, and `TBD` and `TODO` are the only words that are hints.
    if text[:1].isalnum() and text[0] not in "Tt":
        return False
    return _OPENS_WITH_HINT.match(text) is not None


def is_only_hints(text: str, *, lists_paths: bool = False) -> bool:
    if len(text) > _MAX_LENGTH or not may_be_hint(text):
        return False
    hints = _HINT.findall(text)
    if not hints:
        return False
    if re.search(r"[^\W_]|`", _HINT.sub("", text)) or _LINK.search(text) or _HTML.search(text):
        return False
    return not any(hint.startswith("[") and _is_literal(hint, lists_paths) for hint in hints)


def _is_literal(bracket: str, lists_paths: bool) -> bool:
    if bracket.upper() in BROADCAST_TAGS or _TAG.fullmatch(bracket):
        return True
    items = [item.strip() for item in bracket[1:-1].split(",")]
    if any(map(_GENERIC_PATH.fullmatch, items)):
        return False
    if lists_paths and not any(" " in item or item in ("...", "…") for item in items):
        return True
    return all(map(_LIST_ITEM.fullmatch, items))
