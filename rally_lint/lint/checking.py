"""Gets each file's findings: from the cache, from a worker, or by linting it now.

Workers only fill the cache, so one test decides whether any result holds: its key is that of the file's context now.
"""

from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from rally_lint import layout
from rally_lint.conventions.protection import guard_of
from rally_lint.errors import UnreadableError
from rally_lint.lint import workers
from rally_lint.lint.cache import Entry
from rally_lint.lint.claims import Wrong
from rally_lint.lint.packing import PackedFindings, packed_findings, unpacked_findings
from rally_lint.lint.selection import Selection
from rally_lint.lint.summary import FileSummary, ids_of
from rally_lint.results import Diagnostic
from rally_lint.text.keys import key_of
from rally_lint.text.source import Source
from rally_lint.text.wording import printable

if TYPE_CHECKING:
    from rally_lint.lint.run import LintRun
    from rally_lint.parse.document import ParsedFile

WORTH_WORKERS = 100
_BATCH = 25
_MAX_BATCH = 250


class Outcome(NamedTuple):
    diagnostics: list[Diagnostic]
    files: int
    documents: int
    gaps: list[str]


class Checking:
    def __init__(self, session: "LintRun", chosen: Selection) -> None:
        self.session = session
        self.chosen = chosen
        self.files = session.siblings.files
        self._false_claims: dict[str, tuple[Wrong, ...]] = {}
        self._key = session.key
        # The context of every known file has been looked up.
        self._is_judged = False

    def outcome(self) -> Outcome:
        session, files, paths = self.session, self.files, sorted(self.chosen.paths | self.chosen.guarded)
        self._work_ahead(unknown := [path for path in paths if not files.known(path)])
        # With many files still to parse, each is linted while its parse is at hand.
        in_advance = sum(not files.known(path) for path in unknown) < WORTH_WORKERS
        keys = {path: self._key_of(path) for path in paths if self._is_ours(path)} if in_advance else {}
        self._is_judged = True
        self._work_ahead(
            [path for path, key in keys.items() if key and not files.has_result(path, session.purpose, key)]
        )
        found, gaps, checked, documents = list[Diagnostic](), list[str](), 0, 0
        for done, path in enumerate(left := list(keys) if in_advance else paths):
            session.progress(done, len(left))
            if path in keys or self._is_ours(path):
                findings, gap = self._result(path, keys[path] if path in keys else self._key_of(path))
                found += unpacked_findings(findings) if findings else ()
                gaps += [gap] if gap else ()
                if path in self.chosen.paths and (facts := files.known(path)):
                    checked, documents = checked + facts.is_relevant, documents + facts.documents
            files.release(path)
        return Outcome(found, checked, documents, gaps)

    def _is_ours(self, path: str) -> bool:
        facts = self.files.facts(path)
        if path in self.chosen.guarded or (facts and (facts.is_relevant or facts.has_gap)):
            return True
        return self.session.history is None and guard_of(path, self.session.settings) is not None

    def _key_of(self, path: str, *, with_claims: bool = True) -> str | None:
        """Stands for all that the file's findings depend on, other than its own text. None if that is not sure."""
        session, facts = self.session, self.files.facts(path)
        if facts is None:
            return None
        is_linted = path in self.chosen.paths
        if facts.claims and is_linted and with_claims and session.claims:
            self._false_claims[path] = session.claims.wrong(path, facts)
        past = session.history.key_of(path, facts) if session.history and path in self.chosen.guarded else ""
        wrong = self._false_claims.get(path, ())
        if past is None or (is_linted and not (past or wrong or facts.names_agent or facts.has_review)):
            return None if past is None else self._key
        agents = sorted(session.siblings.agents(path, facts) or ())
        thread = sorted((other, about.ids) for other, about in session.siblings.thread_files(path, facts).items())
        return key_of(self._key, is_linted, past, wrong, agents, thread)

    def _result(self, path: str, key: str | None) -> tuple[PackedFindings, str | None]:
        session = self.session

        def work() -> tuple[PackedFindings, str | None]:
            from rally_lint.parse.document import ParsedFile

            before, parsed = self.files.known(path), self.files.parsed(path)
            is_linted = path in self.chosen.paths and parsed is not None
            parsed, facts = parsed or ParsedFile(Source(path, "")), parsed and self.files.known(path)
            if not (parsed.is_relevant or path in self.chosen.guarded or guard_of(path, session.settings)):
                return (), self._gap(parsed)
            wrong = self._false_claims.get(path, ()) if before == facts else None
            found = session.lint_known(parsed, facts or FileSummary(b""), wrong, history_only=not is_linted)
            return packed_findings(found), self._gap(parsed)

        result = self.files.result(path, session.purpose, key, work)
        if path in self.chosen.guarded and session.history and session.history.has_given_up:
            self.files.forget_result(path, session.purpose)
        return result

    def _gap(self, parsed: "ParsedFile") -> str | None:
        """What `unreadable-file` does not report must still not pass as checked."""
        from rally_lint.engine import level_of
        from rally_lint.rules.syntax import invalid_syntax, unreadable_file

        path, settings = printable(parsed.source.path), self.session.settings
        if parsed.unreadable and (not parsed.is_protocol or level_of(unreadable_file, settings) == "off"):
            return f"{path} ({parsed.unreadable.reason})"
        return (
            f"{path} (it does not parse)" if parsed.is_broken and level_of(invalid_syntax, settings) == "off" else None
        )

    def _work_ahead(self, paths: list[str]) -> None:
        count = min(self.session.workers, len(paths) * 2 // WORTH_WORKERS)
        if count < 2:
            return
        from rally_lint import engine  # noqa: F401 - imported once here, and not once in each worker
        from rally_lint.parse import file  # noqa: F401

        paths, done = list(filter(self._is_for_workers, paths)), 0
        with closing(workers.in_workers(self._work_on, list(_batches(paths)), count)) as answers:
            for answer in answers:
                for path, entry in answer.items():
                    if entry:
                        self.files.adopt(path, entry)
                self.session.progress(done := done + len(answer), len(paths))

    def _is_for_workers(self, path: str) -> bool:
        """A protected file that has changed is judged together with the others, by this process."""
        history = self.session.history
        if history is None or path not in self.chosen.guarded:
            return True
        with suppress(FileNotFoundError, UnreadableError):
            return history.is_untouched(path, FileSummary(ids_of(self.session.project.source(path))))
        return False

    def _work_on(self, paths: list[str]) -> dict[str, Entry | None]:
        """In a worker. It takes claims not yet judged to be true, and leaves threads that need a search."""
        for path in paths:
            if self._is_ours(path) and (facts := self.files.facts(path)):
                is_in_reach = self._is_judged or not self.session.siblings.needs_search(facts)
                if is_in_reach and self._is_for_workers(path):
                    self._result(path, self._key_of(path, with_claims=False))
            self.files.release(path)
        return {path: self.files.handed_over(path) for path in paths}


def _batches(paths: list[str]) -> Iterator[list[str]]:
    """The files of a thread's folder stay together, so that one worker parses each."""
    batch: list[str] = []
    for _, group in groupby(paths, key=lambda path: layout.thread_folder(path) or path):
        for path in group:
            batch.append(path)
            if len(batch) >= _MAX_BATCH:
                yield batch
                batch = []
        if len(batch) >= _BATCH:
            yield batch
            batch = []
    yield batch
