"""All that a path says of a file."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from rally_lint.conventions.protection import Guard

Role = Literal["instructions", "current", "log", "record"]
ALL_ROLES: tuple[Role, ...] = ("instructions", "current", "log", "record")


class Classification(NamedTuple):
    # The convention that gives the file its role. A configured path has that of the usual one.
    convention: str | None = None
    role: Role | None = None
    # The kind of the file.
    kind: str | None = None
    # The kind that the file has only if its text looks like one.
    may_be: str | None = None
    # The kinds that its folder is for. Documents there are known by their headings.
    holds: tuple[str, ...] = ()
    # The folder, with its slash, whose files are one thread.
    thread_folder: str | None = None
    # The kind whose old entries or closed files are kept here.
    archive_of: str | None = None
    protection: Guard | None = None
    needs_review: bool = True
    # In a monorepo, the folder of the file's own project, with its slash. None outside a convention's home folder.
    project: str | None = None
    # Whether the name is that of a file which could hold a document.
    is_readable: bool = False
    # Why it is not checked unless it is asked for.
    left_out: Literal["template", "excluded", "closed"] | None = None
    # It has a role, and is in a folder of old files.
    is_archived: bool = False
    # What its convention tells the rules about it. schemas/convention.json describes the keys.
    traits: Mapping[str, Any] = {}

    @property
    def is_entry_file(self) -> bool:
        """Whether it is in the folder where a team keeps one file for each entry of its memory."""
        return self.archive_of == self.may_be == "memory"

    @property
    def is_checked(self) -> bool:
        return self.is_readable and self.left_out is None

    @property
    def is_foreign(self) -> bool:
        """Whether it has a role in a convention that has no schema for it."""
        return self.role is not None and not (self.kind or self.holds or self.archive_of)


UNCLASSIFIED = Classification()
