"""The files that one `install` or `uninstall` changes, and their text from before we came."""

import os
from pathlib import Path
from typing import Any

from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.hosts import settings_file
from rally_lint.hosts.settings_file import Json
from rally_lint.ops.hook_notes import Notes, name_for
from rally_lint.text.patterns import lazy

# A whole file that lacks this line is the team's own.
FILE_MARK = "Written by rally-lint install."
# Around our lines in a file whose comments begin with `#`.
COMMENT_MARKS = ("# begin rally-lint", "# end rally-lint")
_OUR_TEXT = lazy(r'rally.lint\S* hook|begin rally-lint|Written by rally-lint|"rally-lint"\s*:\s*\{')


class Drafts:
    """One draft for each real file, since hosts share files, and one host's guide is often a link to another's.

    With `skips_unreadable`, a file that cannot be read, such as a link out of the repository, stops nothing.
    """

    def __init__(self, root: Path, *, skips_unreadable: bool = False) -> None:
        self.root = root
        self._skips_unreadable = skips_unreadable
        self._by_real_path: dict[str, Draft] = {}
        # Why each skipped file could not be read.
        self.skipped: list[str] = []

    def __getitem__(self, path: str) -> Draft:
        return self.or_stand_in(path) if self._skips_unreadable else self._draft(path)

    def or_stand_in(self, path: str) -> Draft:
        """A file that cannot be read counts as all the team's own text, and is never written."""
        try:
            return self._draft(path)
        except RallyError as error:
            self.skipped.append(str(error))
            return Draft(self.root, path, b"Not read.")

    def _draft(self, path: str) -> Draft:
        real = os.path.realpath(self.root / path)
        if real not in self._by_real_path:
            self._by_real_path[real] = Draft(self.root, path)
        return self._by_real_path[real]

    def all(self) -> tuple[Draft, ...]:
        return tuple(self._by_real_path.values())


def is_teams_own(draft: Draft) -> bool:
    """Of a file that we would write whole."""
    return draft.original is not None and FILE_MARK not in draft.source.text


def as_remark(error: RallyError) -> str:
    """For a refusal that holds up one file, and not the rest."""
    return str(error).replace(" Nothing was changed.", "")


def settings_in(draft: Draft) -> Json:
    return settings_file.parsed(draft.path, draft.source.text)


def settings_if_ours(draft: Draft) -> Json:
    """A file that does not mention us need not even parse."""
    return settings_in(draft) if _OUR_TEXT.search(draft.source.text) else {}


def put_settings(draft: Draft, settings: Json) -> None:
    if settings != settings_in(draft):
        draft.replace_text(settings_file.written(settings, draft.source.text))


def leave_settings(draft: Draft, rest: Json, filler: Json) -> None:
    """Writes what is left once ours is out. `filler` has the keys that say nothing by themselves."""

    def teams_own(settings: Json) -> dict[str, Any]:
        return {key: value for key, value in settings.items() if value != {} and (key, value) not in filler.items()}

    original = original_of(draft)
    if original is not None and teams_own(settings_file.parsed(draft.path, original)) == teams_own(rest):
        draft.replace_text(original)
    elif teams_own(rest):
        put_settings(draft, rest)
    else:
        draft.replace_bytes(b"")


def original_of(draft: Draft) -> str | None:
    """None for a file that we made, or that came with the clone."""
    notes = Notes(str(draft.root))
    texts = (notes.read(name_for("original", path)) for path in (_real_path(draft), draft.path))
    return next((text for text in texts if text is not None), None)


def _real_path(draft: Draft) -> str:
    """A link and its target have one original. Earlier versions kept it under the name that they came by."""
    return Path(os.path.relpath(os.path.realpath(draft.root / draft.path), draft.root)).as_posix()


def keep_original(draft: Draft) -> None:
    """So that uninstalling gives back the same bytes, and not only the same settings."""
    if draft.original is None:
        return
    text = Draft(draft.root, draft.path, draft.original).source.text
    if not _OUR_TEXT.search(text):
        # Settings often hold passwords.
        Notes(str(draft.root)).write(name_for("original", _real_path(draft)), text, mode=0o600)
