"""hashlib, which is slow to import. Most hook calls that read the channel never need it."""


def digest_of(data: bytes) -> str:
    """SHA-256, in hexadecimal."""
    import hashlib

    return hashlib.sha256(data).hexdigest()
