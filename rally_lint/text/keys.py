"""Short names for plain data, under which results are kept."""

import hashlib


def key_of(*parts: object) -> str:
    """A digest of strings, numbers, lists and dictionaries. Their order counts, so a set will not do."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def line_key(line: str) -> str:
    """Recognises a line in another version of its file, without storing its text."""
    return key_of(line.strip())[:16]
