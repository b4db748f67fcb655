"""Describes what a tool call would do to files. Every hook call imports this, so it uses only light modules."""

from collections.abc import Callable

# Gives a file's text with `\n` line ends, or None if there is no such file.
Read = Callable[[str], str | None]


class UnknownResultError(Exception):
    """The call does not fit the file, so the tool will fail or do something that only a later check can see."""


class Discard:
    """A git command that puts tracked files back, or removes untracked ones."""

    def __init__(
        self,
        *,
        source: str = "",
        patterns: list[str] | None = None,
        may_begin_with_source: bool = False,
        is_forced: bool = False,
        removes: bool = False,
        untracked: list[str] | None = None,
        enters_folders: bool = False,
    ) -> None:
        # A revision, or a stage of the index such as `:2`. Empty for the index.
        self.source = source
        self.patterns = patterns or []
        # The first of the patterns is the source, if git knows a commit by that name.
        self.may_begin_with_source = may_begin_with_source
        # With no patterns, all changes are discarded.
        self.is_forced = is_forced
        # A tracked file that the source lacks is removed.
        self.removes = removes
        # For `git clean`: the options with which `git ls-files --others` lists the same files.
        self.untracked = untracked
        self.enters_folders = enters_folders


class Write:
    """A change to one absolute path. A removal or a copy may be of a whole folder.

    `result` gives the new text, or None for a file that is gone. With `only_if` or `discard`, the path is where a
    search begins, and the write is to the files that it finds. A file whose text fails `only_where` stays as it is.
    """

    def __init__(
        self,
        path: str,
        result: Callable[[Read], str | None],
        *,
        is_content_known: bool = True,
        is_removal: bool = False,
        copied_from: str | None = None,
        only_if: Callable[[str], bool] | None = None,
        only_where: Callable[[str], bool] | None = None,
        discard: Discard | None = None,
    ) -> None:
        self.path = path
        self.result = result
        self.is_content_known = is_content_known
        self.is_removal = is_removal
        self.copied_from = copied_from
        self.only_if = only_if
        self.only_where = only_where
        self.discard = discard

    @property
    def is_search(self) -> bool:
        return self.only_if is not None or self.discard is not None


def replacement(path: str, text: str) -> Write:
    return Write(path, lambda _: text)


def removal(path: str) -> Write:
    return Write(path, lambda _: None, is_removal=True)


def copy(source: str, target: str) -> Write:
    return Write(target, lambda read: read(source) or "", copied_from=source)


def unknown_replacement(path: str, *, only_where: Callable[[str], bool] | None = None) -> Write:
    """The worst is assumed: nothing of the old text stays."""
    return Write(path, lambda _: "", is_content_known=False, only_where=only_where)


def unknown_addition(path: str) -> Write:
    return Write(path, lambda read: f"{read(path) or ''}\n\nunknown\n", is_content_known=False)
