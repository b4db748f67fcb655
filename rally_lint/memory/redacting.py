"""Takes an entry, a topic or a piece of text out of a memory."""

import re
from collections.abc import Sequence

from rally_lint.errors import RallyError
from rally_lint.history.amendments import Extent
from rally_lint.history.redactions import REDACTED
from rally_lint.memory import entries
from rally_lint.memory.adding import Fields
from rally_lint.memory.entries import Entry
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit
from rally_lint.text.wording import quote


def secret_pattern(secret: str) -> re.Pattern[str]:
    """It matches however the text has been wrapped, and with the escapes that a formatter adds."""
    words = ("".join(rf"\\?{re.escape(character)}" for character in word) for word in secret.split())
    return re.compile(r"\s[\s>]*".join(word.removeprefix(r"\\?") for word in words))


def targets_of(found: Sequence[Entry], secret: str | None) -> list[Entry]:
    """Of the entries that have one heading, those to redact. Refuses what cannot be done safely."""
    title = found[0].block.title
    if secret is None:
        if len({entry.block.content for entry in found}) > 1:
            raise RallyError(f"{len(found)} different texts are headed {quote(title)}. Use `--text`, or edit by hand.")
        if any(block.parent is entry.block for entry in found for block in entry.protected_text.blocks):
            raise RallyError(f"{quote(title)} has entries or topics under it. Redact those one by one.")
        return list(found)
    pattern = secret_pattern(secret)
    if secret.strip() and pattern.search(title):
        raise RallyError("That text is in the heading, which the record must repeat. Edit the file by hand.")
    targets = [entry for entry in found if secret.strip() and pattern.search(entry.text)]
    if not targets:
        raise RallyError(f"That text is not in {quote(title)}. Copy it exactly.")
    return targets


def removal_of(target: Entry, secret: str | None) -> list[Edit]:
    """Of the whole entry or topic, or only of `secret` within it."""
    if secret is None:
        return [entries.removal(target.protected_text, target.span)]
    found = secret_pattern(secret).finditer(target.protected_text.source.text, *target.span)
    return [Edit(Span(*one.span()), REDACTED) for one in found]


def record_of(title: str, extent: Extent, reason: str) -> Fields:
    """The fields of the entry that permits the removal."""
    return {"Decision": [extent.value], "Rationale": [reason], "Redacts": [title]}
