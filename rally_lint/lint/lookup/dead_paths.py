"""The evidence against paths, links and tree diagrams."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from urllib.parse import quote

from rally_lint.conventions.roles import is_archived
from rally_lint.disk.git_log import BlobReader
from rally_lint.evidence import Evidence, Fault, Form, Mention
from rally_lint.lint.lookup.near_misses import plainly_meant
from rally_lint.lint.lookup.path_index import PathIndex
from rally_lint.lint.lookup.removals import Removal, Removals
from rally_lint.lint.lookup.repository import OFTEN_OUTPUT, Repository, places_of
from rally_lint.project.commits import text_of
from rally_lint.project.past import Past
from rally_lint.text.file_names import ends_with_parts, extension_of, is_code, is_test, name_of, tail_of
from rally_lint.text.keys import key_of, line_key
from rally_lint.text.patterns import lazy

_INSTALLED = frozenset({"node_modules", "vendor", "site-packages", ".venv", "venv", "dist", "build", "target"})
# Every project that uses the tool has such a file, so the text may speak of any of them.
_TOOL_SETTINGS = lazy(r"\.[\w-]+/(?:settings|mcp|config)(?:\.local)?\.(?:json|toml)")
# With no folder, such a name stands for a kind of file, and not for the one that the repository happened to have.
_KIND_OF_FILE = lazy(r"(?i)(?:utils?|helpers?|types|constants|index|mod|__init__|conftest|readme)\.\w+")
_SAMPLE = lazy(r"(?i)[-_.](?:example|sample|template|dist)\b")
# `005-008_tables.sql` stands for several numbered files.
_NUMBER_RANGE = lazy(r"\d+-\d+[_.]")
# A diagram with fewer real files than this, in number or in share, is a plan or is of another project.
_FEWEST_REAL_FILES = 5
_LEAST_REAL_SHARE = 0.6
# A smaller diagram often shows a pattern with made-up names. One with so many real files is a list of what is there.
_REAL_FILES_OF_A_LIST = 15
_FEWEST_STRANGERS = 4


class DeadPaths:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.removals = Removals(repository)

    def against(self, document: str, mentions: Sequence[Mention]) -> Iterator[Evidence]:
        missing = {one for one in mentions if one.form == Form.PATH and self._is_missing(document, one)}
        self.repository.learn_ignores(sorted({place for one in missing for place in places_of(one.text, document)}))
        is_of_another_project = cache(lambda: self._is_of_another_project(document, mentions, missing))
        for mention in mentions:
            if mention in missing:
                found = self._against_path(document, mention)
                yield from (one for one in found if one.causes or not is_of_another_project())
            elif mention.form == Form.HEDGED_PATH:
                yield from self._against_hedged_path(document, mention)
            elif mention.form == Form.LINK:
                yield from self._against_link(document, mention)
        in_diagrams = [one for one in mentions if one.form in (Form.DIAGRAM, Form.EXCUSED_DIAGRAM)]
        for _, files in groupby(in_diagrams, key=lambda one: one.group):
            yield from self._against_diagram(document, list(files))

    def _is_of_another_project(self, document: str, mentions: Sequence[Mention], missing: set[Mention]) -> bool:
        """General advice, or a guide that was copied in, names mostly files that were never here."""
        repository = self.repository
        named = {one.text for one in mentions if one.form == Form.PATH}
        unknown = {one.text for one in missing if not repository.ever.ending(name_of(tail_of(one.text)))}
        unknown = {path for path in unknown if not repository.ignores_any(places_of(path, document))}
        return len(unknown) >= _FEWEST_STRANGERS and len(unknown) * 2 > len(named)

    def _is_missing(self, document: str, mention: Mention) -> bool:
        return not (self.repository.has(mention.text, document) or self.repository.now.can_import(mention.text))

    def _against_path(self, document: str, mention: Mention) -> Iterator[Evidence]:
        repository, tail = self.repository, tail_of(mention.text)
        places = places_of(mention.text, document)
        evidence = self._removed(document, mention, places, tail)
        if evidence is None and not (mention.text.startswith("../") or repository.now.has_from_above(tail)):
            meant = plainly_meant(tail, repository.now)
            if meant and repository.is_there(meant) and repository.past and not repository.ever.ending(tail):
                evidence = Evidence(Fault.NEAR_MISS, mention, other=meant)
        if evidence and not repository.ignores_any(repository.likely_places(mention.text, document)):
            yield evidence

    def _against_hedged_path(self, document: str, mention: Mention) -> Iterator[Evidence]:
        """It counts only if its line is older than the file's removal, and so was about a real file."""
        repository = self.repository
        if extension_of(mention.text) in OFTEN_OUTPUT or repository.has(mention.text, document):
            return
        if repository.now.can_import(mention.text):
            return
        places = places_of(mention.text, document)
        evidence = self._removed(document, mention, places, tail_of(mention.text))
        if evidence and not repository.ignores_any(repository.likely_places(mention.text, document)):
            yield evidence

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

    def _may_be_output(self, mention: Mention, path: str) -> bool:
        """A folder that never held code, named by one word, may be one that a program fills as it runs."""
        if mention.form == Form.LINK or extension_of(path) or "/" in tail_of(mention.text):
            return False
        index = self.repository.at_head if self.repository.at_head.has(path) else self.repository.ever
        files = index.files_under(path)
        return bool(files) and not any(map(is_code, files))

    def _against_link(self, document: str, mention: Mention) -> Iterator[Evidence]:
        repository = self.repository
        # The detail says that the link starts at the root.
        places = places_of(mention.text, "" if mention.detail else document)
        leaves_repository = mention.text.startswith("../") and not places
        if leaves_repository or any(repository.has_place(place) for place in places):
            return
        if not extension_of(mention.text) and any(repository.has_place(f"{place}.md") for place in places):
            return
        if repository.ignores_any(places):
            return
        namesakes = [path for path in repository.now.ending(name_of(places[0])) if repository.is_there(path)]
        namesakes = [path for path in namesakes if path != document]
        about = repository.project.settings.layout.classify(document)
        if about.traits.get("dead-paths") == "misplaced-links":
            top = document.partition("/")[0] + "/"
            namesakes = [path for path in namesakes if path.startswith(top)]
            if len(namesakes) != 1 or not repository.past or any(map(repository.ever.has, places)):
                return
        removed = self._removed(document, mention, places, None)
        if removed:
            yield removed
            return
        if any(map(repository.at_head.has, places)) or self._is_page_of_a_site(mention.text):
            return
        if self._is_in_a_named_folder(document, mention, namesakes):
            return
        if len(namesakes) == 1 and (extension_of(mention.text) or ends_with_parts(namesakes[0], tail_of(mention.text))):
            yield Evidence(Fault.NEAR_MISS, mention, other=namesakes[0])
        elif not self._may_be_in_another_checkout(mention.text):
            yield Evidence(Fault.NOWHERE, mention)

    def _may_be_in_another_checkout(self, target: str) -> bool:
        """Agents read a path from the root, and from there `../name/` is a repository beside this one."""
        first, slash, _ = tail_of(target).partition("/")
        return target.startswith("../") and bool(slash) and not self.repository.now.folders_ending(first)

    def _is_in_a_named_folder(self, document: str, link: Mention, namesakes: list[str]) -> bool:
        """A writer may say once where the files are, and then link to them by name alone."""
        if "/" in link.text or not namesakes:
            return False
        text = self.repository.text(document) or ""
        return any(f"{posixpath.dirname(path)}/`" in text for path in namesakes if "/" in path)

    def _is_page_of_a_site(self, target: str) -> bool:
        """Text that was copied from a website keeps its links, which have no extension and none of our folders."""
        first = tail_of(target).partition("/")[0]
        return not ("." in name_of(target) or target.endswith("/") or self.repository.now.folders_ending(first))

    def _against_diagram(self, document: str, files: list[Mention]) -> Iterator[Evidence]:
        repository = self.repository
        absent = [one for one in files if not any(map(repository.is_there, repository.now.files_ending(one.text)))]
        real = len(files) - len(absent)
        if real < _FEWEST_REAL_FILES or real < _LEAST_REAL_SHARE * len(files):
            return
        # It may need the history, which most diagrams do without.
        plan_of_diagram = cache(lambda: self._version_that_is_a_plan(document, files))
        for mention in absent:
            if mention.form == Form.EXCUSED_DIAGRAM:
                continue
            drawn = tail_of(posixpath.join(mention.detail, mention.text))
            folders = repository.now.folders_ending(name_of(mention.detail))
            places = [drawn, drawn.partition("/")[2], *(f"{folder}/{mention.text}" for folder in folders)]
            evidence = self._removed(document, mention, places, mention.text)
            may_be_invented = real >= _REAL_FILES_OF_A_LIST and extension_of(mention.text) not in OFTEN_OUTPUT
            is_unknown = may_be_invented and repository.past and not repository.ever.files_ending(mention.text)
            is_one_file = not _NUMBER_RANGE.match(mention.text)
            if evidence is None and is_unknown and is_one_file and repository.would_be_committed(mention.text):
                plan = plan_of_diagram()
                is_planned = plan and repository.past and self._blob_has(repository.past, plan, mention)
                evidence = None if is_planned else Evidence(Fault.NOWHERE, mention)
            if evidence and not repository.ignores_any(places):
                yield evidence

    def _version_that_is_a_plan(self, document: str, files: list[Mention]) -> str | None:
        """The document's first blob, if it is older than most of the diagram's files. Its others may be to come."""
        past = self.repository.past
        first = past.versions(document)[:1] if past else []
        if past is None or not first:
            return None
        real = [paths for one in files if (paths := self.repository.ever.files_ending(one.text))]
        arrivals = [min(past.versions(path)[0].position for path in paths) for paths in real]
        came_later = sum(arrival > first[0].position for arrival in arrivals)
        return first[0].new_blob if came_later * 2 > len(real) else None

    def _removed(self, document: str, mention: Mention, places: list[str], tail: str | None) -> Evidence | None:
        """`places` are where the path would be. With a `tail`, any path that ends so may be meant."""
        repository = self.repository
        removals: list[Removal | None]
        if paths := _meant_in(repository.at_head, places, tail):
            removals = list(map(self.removals.uncommitted, paths))
        elif repository.past:
            paths = _meant_in(repository.ever, places, tail)
            removals = [self.removals.committed(repository.past, path) for path in paths]
        else:
            paths = _meant_in(repository.at_base, places, tail)
            removals = [Removal(path) for path in paths]
        removal = max(filter(None, removals), default=None, key=lambda one: one.position)
        if removal is None or self._is_excused(document, mention, removal):
            return None
        # `Tests/` is likelier to mean today's `tests/` than some deeper folder that once had that spelling.
        if removal.path not in places and repository.has(mention.text.lower(), document):
            return None
        if mention.form == Form.PATH and self._tells_of(removal, document, mention):
            return None
        is_whole_path = "/" in mention.text and extension_of(mention.text) and removal.path in places
        is_vague = mention.form == Form.PATH and not is_whole_path
        is_drawn_elsewhere = mention.form == Form.DIAGRAM and removal.path not in places
        is_in_doubt = is_vague or is_drawn_elsewhere or mention.form == Form.HEDGED_PATH
        if is_in_doubt and not self._was_named_while_there(document, mention, removal):
            return None
        causes = []
        if not removal.commit or repository.at_base.has(removal.path):
            causes = [path for path in (removal.path, removal.new_path) if path]
        evidence = self._what_became_of(mention, removal)._replace(causes=tuple(causes))
        if evidence.fault is Fault.RENAMED and len(paths) == 1:
            return evidence._replace(replacement=_rewritten(document, mention, removal))
        return evidence

    def _what_became_of(self, mention: Mention, removal: Removal) -> Evidence:
        commit = removal.last_commit or removal.commit
        last_path = removal.last_path or removal.path
        package = posixpath.splitext(last_path)[0]
        modules = [file for file in self.repository.now.files_in.get(package, ()) if is_code(file)]
        is_whole = removal.new_path and not removal.is_rewritten
        if is_code(last_path) and modules and not is_whole:
            return Evidence(Fault.SPLIT, mention, commit, f"{package}/")
        if not removal.new_path:
            return Evidence(Fault.DELETED, mention, commit, last_path if last_path != removal.path else "")
        fault = Fault.RENAMED if is_whole else Fault.REWRITTEN
        return Evidence(fault, mention, commit, removal.new_path, removal.renames)

    def _is_excused(self, document: str, mention: Mention, removal: Removal) -> bool:
        """Whether such a path may be absent with nothing amiss."""
        is_plain = mention.form == Form.PATH
        if self.repository.ignores_any([removal.path]):
            return True
        if is_plain and (self._is_made_on_demand(removal.path) or _TOOL_SETTINGS.fullmatch(removal.path)):
            return True
        if mention.form != Form.LINK and self._comes_and_goes(removal):
            return True
        if mention.form in (Form.PATH, Form.HEDGED_PATH) and _KIND_OF_FILE.fullmatch(mention.text):
            return True
        if self._is_gone_by_design(document, removal) or self._is_used_by_the_code(mention, removal):
            return True
        # Each user makes their own from the sample.
        if _SAMPLE.search(name_of(removal.new_path)) or _is_built(removal.path):
            return True
        # Tests keep samples of the files that a program reads as it runs.
        if "/" not in mention.text and is_test(removal.path) and extension_of(removal.path) in OFTEN_OUTPUT:
            return True
        return not removal.new_path and self._may_be_output(mention, removal.path)

    def _is_gone_by_design(self, document: str, removal: Removal) -> bool:
        """A convention archives its own state, and a folder of documents may be emptied into an archive."""
        classify = self.repository.project.settings.layout.classify
        gone = classify(removal.path)
        if gone.is_foreign and gone.role == "current" and gone.convention == classify(document).convention:
            return True
        files = self.repository.ever.files_under(removal.path) if removal.commit else []
        return bool(files) and not any(map(is_code, files)) and is_archived(f"{name_of(removal.new_path).lower()}/")

    def _is_used_by_the_code(self, mention: Mention, removal: Removal) -> bool:
        """A program reads or writes such a file as it runs, so one that was committed was only a sample."""
        past = self.repository.past if removal.commit else None
        is_data = extension_of(removal.path) in OFTEN_OUTPUT
        is_bare_document = extension_of(removal.path) == "md" and "/" not in mention.text
        if past is None or mention.form == Form.LINK or removal.new_path or not (is_data or is_bare_document):
            return False
        name = name_of(removal.path)
        # Any code that reads the files of that name may mean those that are still there.
        if name in self.repository.now.files_named:
            return False
        return any(map(is_code, self.repository.git.files_with(name, self.repository.head)))

    def _tells_of(self, removal: Removal, document: str, mention: Mention) -> bool:
        """A path that was added to a document by the very commit that took its file away is there to say so."""
        past = self.repository.past if removal.commit else None
        if past is None:
            return False
        for version in past.versions(document):
            if version.position == removal.position and version.old_blob and version.new_blob:
                was_there = self._blob_has(past, version.old_blob, mention)
                return not was_there and self._blob_has(past, version.new_blob, mention)
        return False

    def _was_named_while_there(self, document: str, mention: Mention, removal: Removal) -> bool:
        """A folder, or only the end of a path, that was written after it had gone is likely some other one."""
        past = self.repository.past if removal.commit else None
        if past is None:
            return mention.form != Form.HEDGED_PATH or _has_mention(self.repository.text_at_base(document), mention)
        earlier = [version for version in past.versions(document) if version.position <= removal.position]
        if not earlier:
            return False
        last = earlier[-1]
        blob = last.old_blob if last.position == removal.position else last.new_blob
        return blob is not None and self._blob_has(past, blob, mention)

    def _blob_has(self, past: Past, blob: str, mention: Mention) -> bool:
        name = f"{blob} has {key_of(mention.form, mention.text, mention.detail)}"
        if past.note(name) is None:
            with BlobReader(self.repository.git) as blobs:
                content = blobs.read(blob)
            if content is None:
                self.repository.note_missing_objects("some old versions of documents")
                return False
            past.keep_note(name, _has_mention(text_of(content), mention))
        return bool(past.note(name))


def _is_built(path: str) -> bool:
    """It was committed by mistake, and a build or an install makes it again."""
    return not _INSTALLED.isdisjoint(path.split("/"))


def _has_mention(text: str, mention: Mention) -> bool:
    """A hedged path must be there with the whole of its line."""
    if mention.form != Form.HEDGED_PATH:
        return mention.text in text
    return any(line_key(line) == mention.detail for line in text.split("\n") if mention.text in line)


def _meant_in(index: PathIndex, places: list[str], tail: str | None) -> list[str]:
    exact = [place for place in places if place and index.has(place)]
    if exact or tail is None:
        return exact[:1]
    return [path for path in index.ending(tail) if not _is_built(path)]


def _rewritten(document: str, mention: Mention, removal: Removal) -> str:
    """The new path, written as the old one was. Empty in a diagram, where the line may have to move."""
    if mention.form == Form.DIAGRAM:
        return ""
    folder, written = posixpath.dirname(document), mention.text.rstrip("/")
    start = removal.path.removesuffix(tail_of(written))
    is_from_root = mention.form == Form.LINK and bool(mention.detail)
    is_from_folder = posixpath.normpath(posixpath.join(folder, written)) == removal.path
    if is_from_folder and (mention.form == Form.LINK or written.startswith(".")) and not is_from_root:
        new = posixpath.relpath(f"/{removal.new_path}", f"/{folder}")
    else:
        new = removal.new_path.removeprefix(start)
    if written.startswith("./") and not new.startswith("../"):
        new = f"./{new}"
    new += mention.text[len(written) :]
    if mention.form == Form.LINK:
        return quote(new, errors="surrogateescape")
    # Any other character could end the code span, or change what a command does.
    return new if quote(new, "/+", errors="surrogateescape") == new else ""
