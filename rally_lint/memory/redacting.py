"""Takes an entry, a topic or a piece of text out of a memory."""

from rally_lint.errors import RallyError
from rally_lint.memory import entries
from rally_lint.memory.adding import Fields
from rally_lint.memory.entries import Entry
from rally_lint.text.splice import Edit
from rally_lint.text.wording import quote

REDACTED = "(redacted)"


def removal_of(target: Entry, secret: str | None) -> Edit:
    """Of the whole entry or topic, or only of `secret` within it."""
    text, block = target.protected_text, target.block
    if secret is None:
        if any(other.parent is block for other in text.blocks):
            raise RallyError(f"{quote(block.title)} has entries or topics under it. Redact those one by one.")
        return entries.removal(text, target.span)
    if secret in block.title:
        raise RallyError("That text is in the heading, which the record must repeat. Edit the file by hand.")
    written = text.source.slice(target.span)
    if secret not in written:
        raise RallyError(f"That text is not in {quote(block.title)}. Copy it exactly.")
    return Edit(target.span, written.replace(secret, REDACTED))


def record_of(target: Entry, reason: str, secret: str | None) -> Fields:
    """The fields of the entry that permits the removal."""
    if secret:
        what = "Part of an entry"
    elif target.block.is_entry:
        what = "An entry"
    else:
        what = "A topic"
    return {"Decision": [f"{what} is removed from the memory"], "Rationale": [reason], "Redacts": [target.block.title]}
