"""Asks the old versions of a document when it first named a path."""

from functools import lru_cache

from rally_lint.disk.git_log import BlobReader
from rally_lint.evidence import Form, Mention
from rally_lint.lint.lookup.removals import Removal
from rally_lint.lint.lookup.repository import Repository
from rally_lint.project.commits import text_of
from rally_lint.project.past import Past
from rally_lint.text.keys import key_of, line_key


class OldMentions:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        # A document's paths ask in turn about the same few versions.
        self._text_of = lru_cache(maxsize=8)(self._read)

    def tells_of(self, removal: Removal, document: str, mention: Mention) -> bool:
        """A path that was added to a document by the very commit that took its file away is there to say so."""
        past = self.repository.past if removal.commit else None
        if past is None:
            return False
        for version in past.versions(document):
            if version.position == removal.position and version.old_blob and version.new_blob:
                was_there = self.blob_has(past, version.old_blob, mention)
                return not was_there and self.blob_has(past, version.new_blob, mention)
        return False

    def is_older_than(self, path: str, document: str, mention: Mention) -> bool:
        """Whether the document had the mention's whole line before there was such a file."""
        past = self.repository.past
        if past is None or not past.versions(path):
            return False
        born = past.versions(path)[0].position
        blobs = [version.new_blob for version in past.versions(document) if version.position < born]
        if not (blobs and blobs[-1]):
            return False
        text = self.repository.text(document) or ""
        start, end = text.rfind("\n", 0, mention.start) + 1, text.find("\n", mention.start)
        line = text[start:end] if end >= 0 else text[start:]
        return self.blob_has(past, blobs[-1], mention._replace(form=Form.HEDGED_PATH, detail=line_key(line)))

    def was_named_while_there(self, document: str, mention: Mention, removal: Removal) -> bool:
        """A folder, or only the end of a path, that was written after it had gone is likely some other one."""
        past = self.repository.past if removal.commit else None
        if past is None:
            return mention.form != Form.HEDGED_PATH or _has_mention(self.repository.text_at_base(document), mention)
        earlier = [version for version in past.versions(document) if version.position <= removal.position]
        if not earlier:
            return False
        last = earlier[-1]
        blob = last.old_blob if last.position == removal.position else last.new_blob
        return blob is not None and self.blob_has(past, blob, mention)

    def blob_has(self, past: Past, blob: str, mention: Mention) -> bool:
        name = f"{blob} has {key_of(mention.form, mention.text, mention.detail)}"
        if past.note(name) is None:
            text = self._text_of(blob)
            if text is None:
                self.repository.note_missing_objects("some old versions of documents")
                return False
            past.keep_note(name, _has_mention(text, mention))
        return bool(past.note(name))

    def _read(self, blob: str) -> str | None:
        with BlobReader(self.repository.git) as blobs:
            content = blobs.read(blob)
        return None if content is None else text_of(content)


def _has_mention(text: str, mention: Mention) -> bool:
    """A hedged path must be there with the whole of its line."""
    if mention.form != Form.HEDGED_PATH:
        return mention.text in text
    return any(line_key(line) == mention.detail for line in text.split("\n") if mention.text in line)
