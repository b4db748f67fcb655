"""The evidence against files that a record says were written, and tests that it says passed."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from rally_lint.evidence import Evidence, Fault, Form, Mention
from rally_lint.lint.lookup.deliveries import Deliveries
from rally_lint.lint.lookup.near_misses import closest_files, plainly_meant
from rally_lint.lint.lookup.repository import Repository
from rally_lint.model.progress import reports_work
from rally_lint.text.file_names import is_code, name_of, tail_of
from rally_lint.text.source import Source

# With so many files that resemble none here, in number and in share, a record is of work in another repository.
_MANY_STRANGERS = 10
_SHARE_OF_STRANGERS = 1 / 3
_SEVERAL_FILES = 3
_LEAST_SHARE_HERE = 1 / 3


def against_work(deliveries: Deliveries, document: str, mentions: Sequence[Mention]) -> Iterator[Evidence]:
    repository = deliveries.repository
    found = list(_against_each(repository, document, mentions))
    claimed = {one.text for one in mentions if one.form == Form.WORK}
    missing = {one.mention.text for one in found if one.mention.form == Form.WORK}
    strangers = [path for path in missing if not closest_files(tail_of(path), repository.now)]
    is_elsewhere = len(strangers) >= max(_MANY_STRANGERS, _SHARE_OF_STRANGERS * len(claimed))
    is_elsewhere = is_elsewhere or (bool(found) and _is_mostly_absent(repository, document, claimed))
    is_judged = bool(found) and not is_elsewhere and reports_work(Source(document, repository.text(document) or ""))
    for one in found:
        if one.mention.form != Form.WORK or (is_judged and _is_worth_telling(deliveries, document, one)):
            yield one


def _is_mostly_absent(repository: Repository, document: str, claimed: set[str]) -> bool:
    """If this history has few of an old record's files, its work was done in another checkout, or thrown away."""
    if len(claimed) < _SEVERAL_FILES or repository.text_at_base(document) != repository.text(document):
        return False
    here = [tail for tail in map(tail_of, claimed) if name_of(tail) in repository.ever.files_named]
    return len(here) < _LEAST_SHARE_HERE * len(claimed)


def _is_worth_telling(deliveries: Deliveries, document: str, evidence: Evidence) -> bool:
    """A finding either tells the reader where the work is, or says that it is absent, and then it must be sure."""
    path = evidence.mention.text
    if deliveries.may_have_come_and_gone(path, document) or _is_short_for(path, evidence.other):
        return False
    return bool(evidence.other) or not deliveries.may_include(path, document)


def _is_short_for(written: str, file: str) -> bool:
    """One folder may be left out by mistake. Several, or the one that holds all the code, are left out on purpose."""
    parts, real_parts = tail_of(written).split("/"), file.split("/")
    if not set(parts) <= set(real_parts):
        return False
    left_out = [part for part in real_parts[real_parts.index(parts[0]) :] if part not in parts]
    return len(left_out) > 1 or left_out == ["src"]


def _against_each(repository: Repository, document: str, mentions: Sequence[Mention]) -> Iterator[Evidence]:
    for mention in mentions:
        if mention.form not in (Form.WORK, Form.TEST):
            continue
        if not repository.has(mention.text, document):
            if _is_in_scope(repository, document, mention) and _never_existed(repository, document, mention):
                meant = plainly_meant(tail_of(mention.text), repository.now)
                if mention.form == Form.TEST or _would_be_here(repository, mention.text):
                    yield Evidence(Fault.NEVER_WRITTEN, mention, other=meant)
        elif mention.detail:
            yield from _against_test_name(repository, document, mention)


def _would_be_here(repository: Repository, path: str) -> bool:
    return is_code(path) and repository.would_be_committed(path) and not _may_be_in_a_submodule(repository, path)


def _may_be_in_a_submodule(repository: Repository, path: str) -> bool:
    """Many projects have a `scripts` or a `src`, so it takes a longer folder to place a file in this one."""
    folder = posixpath.dirname(tail_of(path))
    return repository.has_submodule and not ("/" in folder and repository.ever.folders_ending(folder))


def _is_in_scope(repository: Repository, document: str, mention: Mention) -> bool:
    return repository.is_audit or _is_new(repository, document, mention)


def _is_new(repository: Repository, document: str, mention: Mention) -> bool:
    written = f"{mention.text}::{mention.detail}" if mention.detail else mention.text
    return written not in repository.text_at_base(document)


def _never_existed(repository: Repository, document: str, mention: Mention) -> bool:
    tail = tail_of(mention.text)
    if repository.past is None or repository.ever.ending(tail) or repository.ever.has_from_above(tail):
        return False
    # Only an import leaves out the folder that it starts from. Elsewhere, the wrong extension is a wrong claim.
    if mention.text.startswith(("./", "../")) and repository.ever.can_import(mention.text):
        return False
    # A path far from any folder that this repository has had is another project's.
    first, slash, _ = tail.partition("/")
    above = posixpath.dirname(posixpath.dirname(tail)) or first
    is_in_reach = repository.ever.folders_ending(above) or repository.now.folders_ending(above)
    if slash and not (is_in_reach or closest_files(tail, repository.now)):
        return False
    places = repository.likely_places(mention.text, document)
    folders = repository.now.folders_ending(first) if slash else []
    return not repository.ignores_any([*places, *(folder.removesuffix(name_of(folder)) + tail for folder in folders)])


def _against_test_name(repository: Repository, document: str, mention: Mention) -> Iterator[Evidence]:
    """Only a new claim is judged, since a test may be renamed after it has passed."""
    files = repository.now.files_ending(tail_of(mention.text))
    texts = list(map(repository.text, files))
    if not texts or None in texts:
        return
    code = "\n".join(filter(None, texts))
    for name in mention.detail.split("::"):
        if not _has_name(code, name):
            at_base = "\n".join(map(repository.text_at_base, files))
            if _is_new(repository, document, mention) and not _has_name(at_base, name):
                yield Evidence(Fault.NO_TEST, mention, other=name)
            return
        # A class may inherit its tests from another file.
        if re.search(rf"\bclass {name}\((?![\w.]*TestCase\)|object\))", code):
            return


def _has_name(code: str, name: str) -> bool:
    """Where tests are named by strings, a report writes their spaces as underscores."""
    return bool(re.search(rf"\b{name.replace('_', '[_ ]')}\b", code))
