"""What is wrong with all of a project's agent files, held against its whole history."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from rally_lint import engine
from rally_lint.errors import RallyError
from rally_lint.lint.lookup.copies import copies_around
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.reporting import report_on
from rally_lint.lint.run import LintRun
from rally_lint.ops.check import start_run
from rally_lint.project.past import Past
from rally_lint.project.project import Project
from rally_lint.results import AuditReport, Diagnostic, Report
from rally_lint.rules.history import memory_rewritten
from rally_lint.text.keys import key_of
from rally_lint.text.paths import is_under
from rally_lint.text.wording import printable

_USUAL = CheckOptions()
# What leaks or is lost comes first, then what misleads an agent today, then what is untrue of the past.
_WORST_FIRST = (
    "secret",
    "hidden-text",
    "merge-conflict",
    "memory-rewritten",
    "dead-command",
    "dead-path",
    "stale-state",
    "oversize",
    "missing-file",
    "unclosed-fence",
    "duplicate-id",
    "status-mismatch",
    "unfinished-work",
)
_HARMFUL = ("secret", "hidden-text")
_SEVERITIES = ("error", "warning", "info")
_ROLES = ("instructions", "current", "log", "record", None)


def audit(project: Project, options: CheckOptions = _USUAL) -> AuditReport:
    """All that `check` finds, and what it leaves out: old records, and what only the whole history shows."""
    run = start_run(project, for_audit(options))
    run.purpose = "audit"
    return audit_in(run)


def for_audit(options: CheckOptions) -> CheckOptions:
    return replace(options, every_record=True, is_audit=True)


def audit_in(run: LintRun, paths: Sequence[Path] = ()) -> AuditReport:
    """For another operation, which has started a run `for_audit`. With no paths, the whole project."""
    project = run.project
    past = run.mentioning.lookups.repository.past if run.mentioning else None
    lost, unread = _lost_from_memories(run, past) if past else ([], _logs_not_followed(run))
    if paths:
        lost = [found for found in lost if any(is_under(found.path, project.relative(path)) for path in paths)]
    report = report_on(run, paths)
    if past and not paths:
        report = _without_copies(report, run, past)

    def harm(found: Diagnostic) -> tuple[object, ...]:
        rank = _WORST_FIRST.index(found.rule) if found.rule in _WORST_FIRST else len(_WORST_FIRST)
        role = _ROLES.index(project.layout.classify(found.path).role)
        return _SEVERITIES.index(found.severity), rank, found.rule, role, found.order

    diagnostics = tuple(sorted([*report.diagnostics, *lost], key=harm))
    report = replace(report, diagnostics=diagnostics, not_checked=(*report.not_checked, *unread))
    return AuditReport(**vars(report), commits=len(past) if past else 0)


def _without_copies(report: Report, run: LintRun, past: Past) -> Report:
    """A token or a hidden instruction does harm whoever wrote it, and the protocol's files are always the team's."""
    assert run.mentioning is not None
    classify = run.project.layout.classify
    excusable = {
        found for found in report.diagnostics if found.rule not in _HARMFUL and classify(found.path).is_foreign
    }
    copies = copies_around({found.path for found in excusable}, run.mentioning.lookups.repository, past)
    kept = (found for found in report.diagnostics if not (found.path.startswith(tuple(copies)) and found in excusable))
    notes = (
        f"{printable(folder)} (it came in one commit and has not changed, as a copied project does)"
        for folder in copies
    )
    return replace(report, diagnostics=tuple(kept), not_checked=(*report.not_checked, *notes))


def _logs_not_followed(run: LintRun) -> list[str]:
    """For a repository whose history cannot be read. The run itself says why."""
    layout = run.project.layout
    has_log = any(layout.classify(path).role == "log" for path in layout.checked_files)
    if has_log and run.history:
        return ["whether earlier commits lost entries"]
    return []


def _lost_from_memories(run: LintRun, past: Past) -> tuple[list[Diagnostic], list[str]]:
    """The protocol's memory may lose no text at all, so `memory audit` judges it. Also gives what was not checked."""
    level = engine.level_of(memory_rewritten, run.settings, default="warning")
    found: list[Diagnostic] = []
    not_checked: list[str] = []
    if level == "off":
        return found, not_checked
    for path in run.project.layout.files_of_kind("memory"):
        try:
            losses, unread = _losses_of(run, past, path)
        except RallyError as error:
            losses, unread = [], [f"the history of {printable(path)} ({error})"]
        not_checked += unread
        for commit, message, remedy in losses:
            found.append(
                Diagnostic(
                    rule=memory_rewritten.name,
                    severity=level,
                    path=path,
                    line=1,
                    column=1,
                    end_line=1,
                    end_column=1,
                    message=printable(message),
                    help=printable(remedy),
                    fingerprint=key_of(commit)[:16],
                    commit=commit,
                )
            )
    return found, not_checked


def _losses_of(run: LintRun, past: Past, path: str) -> tuple[list[tuple[str, str, str]], list[str]]:
    """The answer is kept until the memory or an archive changes."""
    files = [path, *run.project.layout.archives_of("memory")]
    history = [[version.commit.id for version in past.versions(file)] for file in files]
    key = key_of(run.settings.origin, history, [run.files.summary(file) for file in files])
    name = f"losses of {path}"
    stored_key, losses, unread = past.note(name) or (None, [], [])
    if stored_key != key:
        losses, unread = [], []
        if sum(map(len, history)) > 1:
            losses, unread = _audited(run, path)
        past.keep_note(name, (key, losses, unread))
    return losses, unread


def _audited(run: LintRun, path: str) -> tuple[list[tuple[str, str, str]], list[str]]:
    """The commit, message and remedy for each commit whose loss is not back."""
    # The comparison of memories is slow to load, and a repeated audit has its answer already.
    from rally_lint.ops.memory.audit import audit_memory

    file = run.project.root / path
    result = audit_memory(run.project, file, run.options.history_progress or (lambda _done, _total: None))
    losses = []
    for commit, of_commit in groupby((one for one in result.losses if one.is_missing), key=lambda one: one.commit):
        first, *others = of_commit
        message = f"In commit {commit[:7]}: {first.message}"
        if others:
            message += f" (and {len(others):,} more)"
        losses.append((commit, message, first.remedy))
    return losses, [f"the history of {printable(path)} in {commit}" for commit in result.not_checked]
