"""Reads a file's mentions. A run that looks up none never loads the code that finds them."""

from typing import Any

from rally_lint.lint.uncached.summaries import masked_data
from rally_lint.mentions.finding import mentions_in
from rally_lint.parse.document import ParsedFile


def mentions_of(parsed: ParsedFile | None) -> list[tuple[Any, ...]]:
    """As plain data for the cache, which holds no token."""
    if parsed is None:
        return []
    found = [(str(mention.form), *mention[1:]) for mention in mentions_in(parsed)]
    if parsed.source.has_token:
        return [one for one in found if one == masked_data(one, parsed.source.text)]
    return found
