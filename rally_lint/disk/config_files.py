"""Where the configuration is, and a look into it for callers that cannot wait for it to load."""

import os
from contextlib import suppress

CONFIG_FILE = "rally-lint.toml"
PYPROJECT = "pyproject.toml"


def raw_texts(root: str | os.PathLike[str]) -> list[bytes]:
    """Enough to search for a word in."""
    texts = []
    for name in (CONFIG_FILE, PYPROJECT):
        with suppress(OSError), open(os.path.join(root, name), "rb") as file:
            # Without its NULs, UTF-16 reads as ASCII.
            texts.append(file.read().replace(b"\0", b""))
    return texts
