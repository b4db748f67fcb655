"""Tells when a path may be gone with nothing amiss."""

from functools import cached_property
from itertools import groupby

from rally_lint.conventions.roles import is_archived
from rally_lint.evidence import Form, Mention
from rally_lint.lint.lookup.removals import Removal
from rally_lint.lint.lookup.repository import OFTEN_OUTPUT, Repository
from rally_lint.text.file_names import CODE_EXTENSIONS, extension_of, is_code, is_test, name_of, tail_of
from rally_lint.text.patterns import lazy

_USED_AS_IT_RUNS = (*OFTEN_OUTPUT, "md")
# Every project that uses the tool has such a file, so the text may speak of any of them.
_TOOL_SETTINGS = lazy(r"\.[\w-]+/(?:settings|mcp|config)(?:\.local)?\.(?:json|toml)")
# With no folder, such a name stands for a kind of file, and not for the one that the repository happened to have.
_KIND_OF_FILE = lazy(r"(?i)(?:utils?|helpers?|types|constants|index|mod|__init__|conftest|readme)\.\w+")
_SAMPLE = lazy(r"(?i)\.(?:example|sample|template|dist)(?:\.|$)")


class HarmlessRemovals:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository

    def excuses(self, document: str, mention: Mention, removal: Removal) -> bool:
        is_plain = mention.form == Form.PATH
        if self.repository.ignores_any([removal.path]):
            return True
        if is_plain and (self._is_made_on_demand(removal.path) or _TOOL_SETTINGS.fullmatch(removal.path)):
            return True
        if mention.form != Form.LINK and self._comes_and_goes(removal):
            return True
        if mention.form in (Form.PATH, Form.HEDGED_PATH) and _KIND_OF_FILE.fullmatch(mention.text):
            return True
        # Whoever takes a file away now can tell at once whether that was meant.
        is_old = bool(removal.commit) and not self.repository.at_base.has(removal.path)
        if is_old and (self._is_gone_by_design(document, removal) or self._is_used_by_the_code(mention, removal)):
            return True
        # Each user makes their own from the sample.
        if _SAMPLE.search(name_of(removal.new_path)) and not _SAMPLE.search(name_of(removal.path)):
            return True
        # It was committed by mistake, and a build makes it again.
        if is_old and "dist" in removal.path.split("/"):
            return True
        # Tests keep samples of the files that a program reads as it runs.
        if "/" not in mention.text and is_test(removal.path) and extension_of(removal.path) in OFTEN_OUTPUT:
            return True
        return not removal.new_path and self._may_be_output(mention, removal.path)

    def _is_made_on_demand(self, path: str) -> bool:
        """Git tracks no empty folder, and agents make those of their convention when they need them."""
        classify = self.repository.project.settings.layout.classify
        return not extension_of(path) and classify(f"{path}/0001-note.md").role is not None

    def _comes_and_goes(self, removal: Removal) -> bool:
        """A document, or a folder of them, that was emptied more than once is one that is filled when needed."""
        past = self.repository.past if removal.commit else None
        files = [removal.path, *self.repository.ever.files_under(removal.path)] if past else []
        if past is None or any(map(is_code, files)):
            return False
        versions = sorted((one for file in files for one in past.versions(file)), key=lambda one: one.position)
        present = times_emptied = 0
        for _, of_commit in groupby(versions, key=lambda one: one.position):
            present += sum((one.old_blob is None) - (one.new_blob is None) for one in of_commit)
            times_emptied += present <= 0
        return times_emptied > 1

    def _is_gone_by_design(self, document: str, removal: Removal) -> bool:
        """A convention archives its own state, and a folder of documents may be emptied into an archive."""
        classify = self.repository.project.settings.layout.classify
        gone = classify(removal.path)
        if gone.is_foreign and gone.role == "current" and gone.convention == classify(document).convention:
            return True
        files = self.repository.ever.files_under(removal.path)
        return bool(files) and not any(map(is_code, files)) and is_archived(f"{name_of(removal.new_path).lower()}/")

    def _is_used_by_the_code(self, mention: Mention, removal: Removal) -> bool:
        """A program reads or writes such a file as it runs, so one that was committed was only a sample."""
        if mention.form == Form.LINK or "/" in mention.text or removal.new_path:
            return False
        return extension_of(mention.text) in _USED_AS_IT_RUNS and mention.text in self._names_in_the_code

    @cached_property
    def _names_in_the_code(self) -> set[str]:
        return self.repository.git.file_names_in(self.repository.head, sorted(CODE_EXTENSIONS), _USED_AS_IT_RUNS)

    def _may_be_output(self, mention: Mention, path: str) -> bool:
        """A folder that never held code, named by one word, may be one that a program fills as it runs."""
        if mention.form == Form.LINK or extension_of(path) or "/" in tail_of(mention.text):
            return False
        index = self.repository.at_head if self.repository.at_head.has(path) else self.repository.ever
        files = index.files_under(path)
        return bool(files) and not any(map(is_code, files))
