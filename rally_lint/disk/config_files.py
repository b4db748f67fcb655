"""Where the configuration is, and a look into it for callers that cannot wait for it to load."""

import os
from contextlib import suppress

CONFIG_FILE = "rally-lint.toml"
PYPROJECT = "pyproject.toml"


def mention(root: str | os.PathLike[str], *words: bytes) -> bool:
    """Whether one of the files has all the words."""
    for name in (CONFIG_FILE, PYPROJECT):
        with suppress(OSError), open(os.path.join(root, name), "rb") as file:
            # Without its NULs, UTF-16 reads as ASCII.
            text = file.read().replace(b"\0", b"")
            if all(word in text for word in words):
                return True
    return False
