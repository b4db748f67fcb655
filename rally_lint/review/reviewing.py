"""Works out, for each changed file, whether an approval covers it."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from rally_lint.conventions.layout import Layout, default_layout
from rally_lint.conventions.protection import Guard
from rally_lint.disk.git import Entry
from rally_lint.errors import RallyError
from rally_lint.kinds.catalog import RECORD_KINDS
from rally_lint.model.threads import APPROVED, Turn
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.page import LineType
from rally_lint.project.history import History
from rally_lint.project.parsing import parse_at_base, parse_files
from rally_lint.project.project import Project
from rally_lint.results import FileReview
from rally_lint.review.approvals import Approvals, Origin
from rally_lint.review.claims import covered
from rally_lint.text import globs
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import shorten

Thread = tuple[Turn, ...]
Tree = Mapping[str, Entry]
_DIGEST = lazy(r"sha256:\S*|[0-9a-f]{7,64}$", re.IGNORECASE)
_RANK = ("approved", "stale", "unreviewed")


def claimed(thread: Iterable[Turn], paths: Collection[str], layout: Layout) -> set[str]:
    return {path for turn in thread for claim in turn.claims for path in covered(claim.path, turn.path, paths, layout)}


def digest_of(thread: Thread, tree: Tree, layout: Layout) -> str:
    """Made of git's own content ids, so that it survives a rebase, a squash and converted line endings."""
    own = {turn.path for turn in thread}
    # Stored digests leave out what needs no review where the conventions put it, whatever is configured.
    usual = default_layout()
    paths = sorted(path for path in claimed(thread, tree, layout) - own if usual.classify(path).needs_review)
    listing = b"".join(os.fsencode(globs.composed(path)) + b"\0" + tree[path].object.encode() + b"\n" for path in paths)
    return "sha256:" + hashlib.sha256(listing).hexdigest()[:32]


class Reviewing:
    def __init__(self, project: Project, history: History, threads: Iterable[Thread]) -> None:
        self.project = project
        self.layout = project.layout
        self.history = history
        self.approvals = Approvals(project, history)
        self.threads = list(filter(None, map(_without_tasks, threads)))

    def files(self) -> list[FileReview]:
        """Each changed file, in the best state that any thread gives it."""
        best = dict(self._unclaimed)
        for thread in self.threads:
            for file in self.files_of(thread):
                if not best[file.path].thread or _RANK.index(file.state) < _RANK.index(best[file.path].state):
                    best[file.path] = file
        return list(best.values())

    def files_of(self, thread: Thread) -> tuple[FileReview, ...]:
        """The changed files that one thread claims, and that need review."""
        thread = _without_tasks(thread)
        # A thread that this change did not touch cannot end in a new approval.
        if not self.is_touched(thread):
            return ()
        paths = sorted(claimed(thread, self._waiting, self.layout))
        return tuple(self.judged(thread, [self._unclaimed[path] for path in paths]))

    def is_touched(self, thread: Thread) -> bool:
        return any(turn.path in self.history.changed for turn in thread)

    @cached_property
    def _unclaimed(self) -> dict[str, FileReview]:
        """Each changed file, as it stands if no thread claims it."""
        files = {}
        for path, change in sorted(self.history.changed.items()):
            if self._is_exempt(path):
                files[path] = FileReview(path=path, change=change, state="exempt")
            else:
                files[path] = FileReview(path=path, change=change, state="unreviewed", reason="no handoff claims it")
        return files

    @cached_property
    def _waiting(self) -> set[str]:
        return {path for path, file in self._unclaimed.items() if file.state != "exempt"}

    def _is_exempt(self, path: str) -> bool:
        about = self.layout.classify(path)
        if not about.needs_review or globs.matches_any(self.project.base_settings.gate_exempt, path):
            return True
        if not about.is_readable:
            return False
        versions = [*parse_at_base(self.project, [path]), *parse_files(self.project, [path])]
        if about.protection is Guard.DATED_ENTRIES:
            return bool(versions) and all(parsed.of_kind("memory") for parsed in versions)
        return bool(versions) and all(map(_is_record, versions))

    def judged(self, thread: Thread, files: list[FileReview]) -> list[FileReview]:
        last = thread[-1]
        reviewer = shorten(last.author if last.kind == "review" else last.recipient, 60) or None
        files = [replace(file, thread=last.path, reviewer=reviewer, state="unreviewed") for file in files]
        if not files:
            return []
        origin = self.approvals.origin(last) if last.status == APPROVED else None
        if origin is None or not origin.is_new or not last.author or self._is_copy(last):
            return [replace(file, reason=self._why_not_approved(last)) for file in files]
        own = [file for file in files if not _has_second_agent(thread, file.path, self.layout)]
        others = [file for file in files if file not in own]
        stale = self._stale(thread, origin, [file.path for file in others]) if others else {}
        found = [
            replace(file, state="stale" if file.path in stale else "approved", reason=stale.get(file.path, ""))
            for file in others
        ]
        return found + [self._by_earlier_approval(thread, file) for file in own]

    def _by_earlier_approval(self, thread: Thread, file: FileReview) -> FileReview:
        """For a file that the last approver itself claimed."""
        claim = _latest_claim(thread, file.path, self.layout)
        ends = [at for at in range(claim, len(thread) - 1) if thread[at].status == APPROVED]
        if not ends:
            return replace(file, reason="no agent other than its author approved it")
        return self.judged(thread[: ends[-1] + 1], [file])[0]

    def _is_copy(self, approval: Turn) -> bool:
        """Of one that stands in a file which this change did not touch."""
        old = (turn for thread in self.threads for turn in thread if turn.path not in self.history.changed)
        return bool(approval.answers) and any(
            (turn.words, turn.answers) == (approval.words, approval.answers) for turn in old
        )

    def _why_not_approved(self, last: Turn) -> str:
        if last.kind == "handoff":
            return "its handoff awaits review"
        if last.status != APPROVED:
            return f"its latest review says {shorten(last.status, 40) or 'nothing'}"
        return "its thread's approval is not new since the base" if last.author else "its approval names no reviewer"

    @cached_property
    def _trees(self) -> list[Tree]:
        """The content now and, in a trial merge, the request's, since the target's changes are not under review."""
        history, now = self.history, self.project.tree.entries()
        if history.base.event is None or not history.base.event.request_head:
            return [now]
        merged = history.git.tree("HEAD")
        edited = {path for path in now.keys() | merged.keys() if now.get(path) != merged.get(path)}
        request = {
            path: entry
            for path, entry in history.git.tree(history.base.event.request_head).items()
            if path not in edited
        }
        return [now, request | {path: now[path] for path in edited if path in now}]

    def _stale(self, thread: Thread, origin: Origin, paths: list[str]) -> dict[str, str]:
        """The reason for each path that the approval no longer covers."""
        digest = _DIGEST.match(thread[-1].digest.strip("`* "))
        if digest and any(
            digest[0].lower().rstrip("`") == digest_of(thread, tree, self.layout) for tree in self._trees
        ):
            # A digest says nothing of a file that is gone.
            gone = [path for path in paths if path not in self._trees[0]]
            return self._changed_since(thread, origin, gone) if gone and origin.commit else {}
        if origin.is_cut_off and not digest:
            raise RallyError(
                f"The commit that added the approval in {shorten(origin.path, 200)} is not in this shallow clone. "
                "Fetch the full history (`fetch-depth: 0`, `GIT_DEPTH: 0` or `git fetch --unshallow`)."
            )
        stale = self._changed_since(thread, origin, paths) if origin.commit else {}
        return stale or dict.fromkeys(paths if digest else [], "the claimed files do not match its `Reviewed` digest")

    def _changed_since(self, thread: Thread, origin: Origin, paths: list[str]) -> dict[str, str]:
        assert origin.commit is not None
        then = self.history.git.tree(origin.commit)
        texts = self.history.texts_at(origin.commit, {origin.path, *(turn.path for turn in thread)})
        # A thread whose other files have since moved is taken at its present word.
        is_whole = all(turn.path in texts for turn in thread if turn.path != thread[-1].path)
        turns = [turn for path, text in texts.items() for turn in self.approvals.turns(path, text)]
        unclaimed = set(paths) - claimed(turns, paths, self.layout) if is_whole else set()
        stale = dict.fromkeys(unclaimed, f"the file was claimed only after it, which commit {origin.commit[:7]} added")
        for path in paths:
            if all(tree.get(path) != then.get(path) for tree in self._trees):
                stale[path] = f"the file has changed since commit {origin.commit[:7]}, which added it"
        return stale


def _without_tasks(thread: Thread) -> Thread:
    return tuple(turn for turn in thread if turn.kind != "task")


def _latest_claim(thread: Thread, path: str, layout: Layout) -> int:
    return max(index for index, turn in enumerate(thread) if claimed([turn], [path], layout))


def _has_second_agent(thread: Thread, path: str, layout: Layout) -> bool:
    handoff = thread[_latest_claim(thread, path, layout)]
    return bool(handoff.author) and not thread[-1].is_by_author_of(handoff)


def _is_record(parsed: ParsedFile) -> bool:
    """A file that starts as a protocol document, and not a page that has had one added."""
    first = next((document for document in parsed.documents if not document.is_instruction), None)
    if first is None or first.kind.name not in RECORD_KINDS or parsed.page is None:
        return False
    before = [
        line for line in parsed.page.lines if line.end <= first.root.label.start and line.type is not LineType.COMMENT
    ]
    return len(before) <= 1 and all(line.level for line in before)
