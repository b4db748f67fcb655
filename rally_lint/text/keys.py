"""Short names for plain data, under which results are kept."""

import hashlib


def key_of(*parts: object) -> str:
    """For plain data in a fixed order."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
