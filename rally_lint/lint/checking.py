"""Gets each file's findings: from the cache, from a worker, or by linting it now.

Workers only fill the cache, so one test decides whether any result holds: its key is that of the file's context now.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property
from itertools import groupby

from rally_lint.conventions.protection import Guard
from rally_lint.errors import UnreadableError
from rally_lint.evidence import Evidence
from rally_lint.lint import uncached, workers
from rally_lint.lint.cache import Entry
from rally_lint.lint.packing import PackedFindings, packed_findings, unpacked_findings
from rally_lint.lint.run import LintRun
from rally_lint.lint.selection import Selection
from rally_lint.lint.summary import NO_NEIGHBOURS, FileSummary, PackedFalseClaim, ids_of, is_as_at_base, is_untouched
from rally_lint.results import Diagnostic
from rally_lint.text.keys import key_of

# From this many files on, starting workers saves more than it costs.
WORTH_WORKERS = 100
_BATCH = 25
_MAX_BATCH = 250


class Outcome:
    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.files = 0
        self.documents = 0
        self.not_checked: list[str] = []


class Checking:
    def __init__(self, run: LintRun, chosen: Selection) -> None:
        self.run = run
        self.chosen = chosen
        self.files = run.files
        self._named = set(chosen.named)
        self._run_key = run.key
        self._progress: Callable[[int, int], None] = run.options.progress or (lambda _done, _total: None)
        self._false_claims: dict[str, tuple[PackedFalseClaim, ...]] = {}
        self._evidence: dict[str, tuple[Evidence, ...]] = {}
        # Once this process has looked up the context of every known file, workers inherit it.
        self._has_contexts = False

    def outcome(self) -> Outcome:
        paths = sorted(self.chosen.paths | self.chosen.protected)
        unknown = [path for path in paths if not self.files.known(path)]
        self._work_ahead(unknown)
        # With many files still to parse, each is linted while its parse is at hand, and no key is made in advance.
        keys: dict[str, str | None] = {}
        if sum(not self.files.known(path) for path in unknown) < WORTH_WORKERS:
            keys = {path: self._key_of(path) for path in paths if self._is_ours(path)}
            paths = list(keys)
        self._has_contexts = True
        purpose = self.run.purpose
        self._work_ahead([path for path, key in keys.items() if key and not self.files.has_result(path, purpose, key)])
        outcome = Outcome()
        for done, path in enumerate(paths):
            self._progress(done, len(paths))
            if path in keys:
                self._add(outcome, path, keys[path])
            elif self._is_ours(path):
                self._add(outcome, path, self._key_of(path))
            self.files.release(path)
        return outcome

    def _add(self, outcome: Outcome, path: str, key: str | None) -> None:
        findings, not_checked = self._result(path, key)
        if findings:
            outcome.diagnostics += unpacked_findings(findings)
        if not_checked:
            outcome.not_checked.append(not_checked)
        summary = self.files.known(path)
        if summary and summary.is_relevant and path in self.chosen.paths:
            outcome.files += 1
            outcome.documents += summary.documents

    def _is_ours(self, path: str) -> bool:
        summary = self.files.summary(path)
        if path in self.chosen.protected or (summary and (summary.is_relevant or summary.is_broken)):
            return True
        return self.run.history is None and self.run.is_protected(path)

    def _key_of(self, path: str, *, with_claims: bool = True) -> str | None:
        """Stands for all that the file's findings depend on, other than its own text. None if that is not sure."""
        run, summary = self.run, self.files.summary(path)
        if summary is None:
            return None
        is_linted = path in self.chosen.paths
        if summary.claims and is_linted and with_claims and run.claims:
            self._false_claims[path] = run.claims.false_claims(path, summary)
        if is_linted and with_claims:
            self._evidence[path] = run.evidence_against(path, summary)
        history = self._history_key(path, summary)
        if history is None:
            return None
        false_claims = self._false_claims.get(path, ())
        run_key = self._run_key
        neighbours, is_old_record = run.neighbours.of(path), self._is_old_record(path, summary)
        evidence = self._evidence.get(path, ())
        if is_old_record or evidence or neighbours != NO_NEIGHBOURS:
            run_key = key_of(run_key, neighbours, is_old_record, evidence)
        if is_linted and not (history or false_claims or summary.names_agent or summary.has_review):
            return run_key
        agents = sorted(run.agents_for(path, summary) or ())
        thread = sorted((other, about.ids) for other, about in run.threads.around(path, summary).items())
        return key_of(run_key, is_linted, history, false_claims, agents, thread)

    def _is_old_record(self, path: str, summary: FileSummary) -> bool:
        """Whether it is another convention's record, which is neither asked about nor part of the change."""
        history, about = self.run.history, self.run.settings.layout.classify(path)
        if history is None or about.role != "record" or not about.is_foreign:
            return False
        if self.run.options.every_record or path in self._named:
            return False
        return is_as_at_base(history, path, summary.ids) or path not in history.changed

    def _history_key(self, path: str, summary: FileSummary) -> str | None:
        """Empty for a file that history does not protect. None if its history must be worked out each time."""
        protected = self.run.protected
        if protected is None or path not in self.chosen.protected:
            return ""
        if protected.is_ignored(path):
            return None
        if is_untouched(protected.history, path, summary.ids):
            return str(protected.guard(path))
        if protected.guard(path) is Guard.LOG:
            return None  # Its entries may have moved to any other file.
        return self._change_key

    @cached_property
    def _change_key(self) -> str:
        """One protected file can permit or receive what another loses, so each depends on all."""
        protected = self.run.protected
        assert protected is not None
        now = [(path, ids_of(source)) for path, source in sorted(protected.present.items())]
        return key_of(protected.history.base, protected.guards, now, protected.history.commits.all)

    def _result(self, path: str, key: str | None) -> tuple[PackedFindings, str | None]:
        """The file's findings, and why it was not checked if it was not."""
        run = self.run
        result = self.files.result(path, run.purpose, key, lambda: self._lint(path))
        if path in self.chosen.protected and run.history and run.history.has_unreadable_version:
            self.files.forget_result(path, run.purpose)
        return result

    def _lint(self, path: str) -> tuple[PackedFindings, str | None]:
        run = self.run
        summary_before = self.files.known(path)
        parsed = self.files.parsed(path)
        is_linted = path in self.chosen.paths and parsed is not None
        parsed = parsed or uncached.file_linter.absent_file(path)
        summary = self.files.known(path) or FileSummary(b"")
        findings = []
        if parsed.is_relevant or run.is_protected(path):
            # The claims that were checked are those of an older text, if the file has just been edited.
            false_claims = self._false_claims.get(path, ()) if summary == summary_before else None
            evidence = self._evidence.get(path, ()) if summary == summary_before else None
            is_old_record = self._is_old_record(path, summary)
            findings = run.lint_parsed(
                parsed,
                summary,
                false_claims,
                history_only=not is_linted,
                is_old_record=is_old_record,
                evidence=evidence,
            )
        return packed_findings(findings), run.linter.not_checked(parsed)

    def _work_ahead(self, paths: list[str]) -> None:
        if not self.run.options.use_workers:
            return
        count = min(workers.available(), len(paths) * 2 // WORTH_WORKERS)
        if count < 2:
            return
        # The rules are loaded once here, and not once in each worker.
        _ = self.run.linter
        paths = list(filter(self._is_for_workers, paths))
        done = 0
        with closing(workers.in_workers(self._work_on, list(self._batches(paths)), count)) as answers:
            for answer in answers:
                for path, entry in answer.items():
                    if entry:
                        self.files.adopt(path, entry)
                done += len(answer)
                self._progress(done, len(paths))

    def _is_for_workers(self, path: str) -> bool:
        """A protected file that has changed is compared together with the others, by this process."""
        history = self.run.history
        if history is None or path not in self.chosen.protected:
            return True
        try:
            return is_untouched(history, path, ids_of(self.run.project.tree.source(path)))
        except (FileNotFoundError, UnreadableError):
            return False

    def _work_on(self, paths: list[str]) -> dict[str, Entry | None]:
        """In a worker. It takes claims and mentions to be true for now, and leaves threads that need a search."""
        for path in paths:
            summary = self.files.summary(path)
            if summary and self._is_ours(path):
                if self.run.mentioning:
                    self.run.mentioning.mentions(path, summary)
                is_in_reach = self._has_contexts or not self.run.threads.needs_search(summary)
                if is_in_reach and self._is_for_workers(path):
                    self._result(path, self._key_of(path, with_claims=False))
            self.files.release(path)
        return {path: self.files.handed_over(path) for path in paths}

    def _batches(self, paths: list[str]) -> Iterator[list[str]]:
        """The files of a thread's folder stay together, so that one worker parses each."""
        classify = self.run.settings.layout.classify
        batch: list[str] = []
        for _, group in groupby(paths, key=lambda path: classify(path).thread_folder or path):
            for path in group:
                batch.append(path)
                if len(batch) >= _MAX_BATCH:
                    yield batch
                    batch = []
            if len(batch) >= _BATCH:
                yield batch
                batch = []
        yield batch
