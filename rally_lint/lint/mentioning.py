"""Says which files' mentions a run looks up, and keeps those mentions in the cache."""

from functools import cached_property
from typing import TYPE_CHECKING

from rally_lint.evidence import OF_THE_PAST, Evidence, Mention
from rally_lint.lint import uncached
from rally_lint.lint.files import Files
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.summary import FileSummary, is_as_at_base
from rally_lint.project import clock
from rally_lint.project.history import History

if TYPE_CHECKING:
    from rally_lint.parse.document import ParsedFile

_TRUE_NOW = ("instructions", "current")


class Mentioning:
    def __init__(self, history: History, files: Files, options: CheckOptions) -> None:
        self.history = history
        self.files = files
        self.options = options
        self._classify = files.project.settings.layout.classify

    def must_be_true_now(self, path: str) -> bool:
        return self._classify(path).role in _TRUE_NOW

    def mentions(self, path: str, summary: FileSummary, parsed: "ParsedFile | None" = None) -> list[Mention]:
        """A log or a record that the change leaves alone is history, which only an audit looks into."""
        if not summary.has_mentions:
            return []
        if not (self.options.is_audit or self.must_be_true_now(path) or self._is_changed(path, summary)):
            return []
        packed = self.files.result(
            path, "mentions", "text", lambda: uncached.mentions.mentions_of(parsed or self.files.parsed(path))
        )
        return list(map(Mention._make, packed))

    def evidence(self, path: str, summary: FileSummary, parsed: "ParsedFile | None" = None) -> tuple[Evidence, ...]:
        mentions = self.mentions(path, summary, parsed)
        if not (mentions or (self.options.is_audit and self._classify(path).role == "log")):
            return ()
        is_changed = self._is_changed(path, summary)
        if not (is_changed or self.options.is_audit) and all(one.form in OF_THE_PAST for one in mentions):
            return ()
        return tuple(self.lookups.against(path, mentions, is_changed=is_changed))

    def _is_changed(self, path: str, summary: FileSummary) -> bool:
        return not is_as_at_base(self.history, path, summary.ids)

    @cached_property
    def lookups(self) -> "uncached.lookups.Lookups":
        options = self.options
        repository = uncached.lookups.Repository(
            self.files.project,
            self.history,
            is_audit=options.is_audit,
            is_interactive=options.despite_problems,
            use_cache=options.use_cache,
            progress=options.history_progress,
        )
        return uncached.lookups.Lookups(repository, clock.utc_today())

    def finish(self, *, may_save: bool) -> None:
        if "lookups" in vars(self):
            self.lookups.finish()
            if may_save:
                self.lookups.repository.save()
