"""Describes what a tool call would do to files. Every hook call imports this, so it uses only light modules."""

from collections.abc import Callable

# Gives a file's text with `\n` line ends, or None if there is no such file.
Read = Callable[[str], str | None]


class UnknownResultError(Exception):
    """The call does not fit the file, so the tool will fail or do something that only a later check can see."""


class Write:
    """A change to one absolute path. A removal or a copy may be of a whole folder.

    `result` gives the new text, or None for a file that is gone.
    """

    def __init__(
        self,
        path: str,
        result: Callable[[Read], str | None],
        *,
        is_content_known: bool = True,
        is_removal: bool = False,
        copied_from: str | None = None,
    ) -> None:
        self.path = path
        self.result = result
        self.is_content_known = is_content_known
        self.is_removal = is_removal
        self.copied_from = copied_from


def replacement(path: str, text: str) -> Write:
    return Write(path, lambda _: text)


def removal(path: str) -> Write:
    return Write(path, lambda _: None, is_removal=True)


def copy(source: str, target: str) -> Write:
    return Write(target, lambda read: read(source) or "", copied_from=source)


def unknown_replacement(path: str) -> Write:
    """The worst is assumed: nothing of the old text stays."""
    return Write(path, lambda _: "", is_content_known=False)


def unknown_addition(path: str) -> Write:
    return Write(path, lambda read: f"{read(path) or ''}\n\nunknown\n", is_content_known=False)
