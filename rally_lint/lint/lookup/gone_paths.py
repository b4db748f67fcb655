"""The evidence that a mention is of a path which git saw deleted or renamed."""

import posixpath
from urllib.parse import quote

from rally_lint.evidence import Evidence, Fault, Form, Mention
from rally_lint.lint.lookup.harmless_removals import HarmlessRemovals
from rally_lint.lint.lookup.old_mentions import OldMentions
from rally_lint.lint.lookup.path_index import PathIndex
from rally_lint.lint.lookup.removals import Removal, Removals
from rally_lint.lint.lookup.repository import Repository
from rally_lint.text.file_names import extension_of, is_code, tail_of

_INSTALLED = frozenset({"node_modules", "vendor", "site-packages", ".venv", "venv", "dist", "build", "target"})


class GonePaths:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.removals = Removals(repository)
        self.harmless = HarmlessRemovals(repository)
        self.old = OldMentions(repository)

    def against(self, document: str, mention: Mention, places: list[str], tail: str | None) -> Evidence | None:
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
        if removal is None or self.harmless.excuses(document, mention, removal):
            return None
        # A name that several files or folders had is that of a kind, and means none of them.
        if removal.commit and len({one.last_path for one in removals if one}) > 1:
            return None
        # `Tests/` is likelier to mean today's `tests/` than some deeper folder that once had that spelling.
        if removal.path not in places and repository.has(mention.text.lower(), document):
            return None
        if mention.form == Form.PATH and self.old.tells_of(removal, document, mention):
            return None
        is_whole_path = "/" in mention.text and extension_of(mention.text) and removal.path in places
        is_vague = mention.form == Form.PATH and not is_whole_path
        is_drawn_elsewhere = mention.form == Form.DIAGRAM and removal.path not in places
        may_be_another = is_vague or is_drawn_elsewhere or mention.form == Form.HEDGED_PATH
        if may_be_another and not self.old.was_named_while_there(document, mention, removal):
            return None
        causes = []
        if not removal.commit or repository.at_base.has(removal.path):
            causes = [path for path in (removal.path, removal.new_path) if path]
        # A bare name on a line that is older than the file meant some other one.
        is_bare = mention.form == Form.PATH and "/" not in mention.text
        if is_bare and not causes and all(self.old.is_older_than(path, document, mention) for path in paths):
            return None
        evidence = self._what_became_of(mention, removal)._replace(causes=tuple(causes))
        if evidence.fault is Fault.RENAMED and len(paths) == 1:
            return evidence._replace(replacement=_rewritten(document, mention, removal))
        return evidence

    def _what_became_of(self, mention: Mention, removal: Removal) -> Evidence:
        commit = removal.last_commit or removal.commit
        last_path = removal.last_path or removal.path
        package = posixpath.splitext(last_path)[0]
        modules = [file for file in self.repository.now.files_in.get(package, ()) if is_code(file)]
        is_whole = bool(removal.new_path) and not removal.is_rewritten
        if is_code(last_path) and modules and not is_whole:
            return Evidence(Fault.SPLIT, mention, commit, f"{package}/")
        if not removal.new_path:
            return Evidence(Fault.DELETED, mention, commit, last_path if last_path != removal.path else "")
        fault = Fault.RENAMED if is_whole else Fault.REWRITTEN
        return Evidence(fault, mention, commit, removal.new_path, removal.renames)


def _meant_in(index: PathIndex, places: list[str], tail: str | None) -> list[str]:
    exact = [place for place in places if place and index.has(place)]
    if exact or tail is None:
        return exact[:1]
    return [path for path in index.ending(tail) if _INSTALLED.isdisjoint(path.split("/"))]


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
