"""Puts a run's report together: the files' findings, the configuration's and the channel's, less the baseline."""

from collections.abc import Sequence
from pathlib import Path

from rally_lint.disk.atomic import write_atomically
from rally_lint.lint import uncached
from rally_lint.lint.breakage import broken_elsewhere
from rally_lint.lint.checking import Checking, Outcome
from rally_lint.lint.packing import PackedFindings, packed_findings, unpacked_findings
from rally_lint.lint.run import LintRun
from rally_lint.lint.selection import Selection, select
from rally_lint.own_files import BASELINE, CONFIG_FILE, PYPROJECT
from rally_lint.results import Diagnostic, Part, Report
from rally_lint.text.keys import key_of


def report_on(run: LintRun, named: Sequence[Path] = ()) -> Report:
    """With no paths, the whole project."""
    project, history = run.project, run.history
    chosen = select(project, named, run.protected, forced=run.kind is not None)
    if run.kind:
        run.files.forced = dict.fromkeys(chosen.paths, run.kind)
    outcome = Checking(run, chosen).outcome()
    outcome.diagnostics += broken_elsewhere(run, chosen)
    outcome.diagnostics += _weakened_guards(run, chosen)
    _add_channels(outcome, run, chosen)
    if run.options.write_baseline:
        shown, hidden = _write_baseline(run, outcome.diagnostics, chosen)
    else:
        shown, hidden = beyond_baseline(run, outcome.diagnostics, chosen)
    run.save_cache(found_documents=outcome.files > 0)
    not_checked = [*run.not_checked, *chosen.not_checked, *outcome.not_checked]
    if history:
        not_checked += history.not_checked
    return Report(
        diagnostics=tuple(sorted(shown, key=lambda found: (not found.causes, found.order))),
        files=outcome.files,
        documents=outcome.documents,
        base=history.base.commit if history else None,
        base_name=history.base.name if history else None,
        not_checked=tuple(dict.fromkeys(not_checked)),
        baselined=hidden,
        conventions=tuple(convention["name"] for convention in project.layout.conventions_in_use),
    )


def _weakened_guards(run: LintRun, chosen: Selection) -> list[Diagnostic]:
    project = run.project
    if run.protected is None or not (chosen.holds(CONFIG_FILE) or chosen.holds(PYPROJECT)):
        return []
    if project.base_settings.origin == project.settings.origin or project.problems_in(Part.CONFIGURATION):
        return []
    return uncached.config_changes.weakened_guards(run.protected, chosen, run.settings, run.today)


def _add_channels(outcome: Outcome, run: LintRun, chosen: Selection) -> None:
    for place, channel in chosen.channels:
        damage, files, records = uncached.channel_files.check_channel(run.project.root, place, channel, run.settings)
        outcome.diagnostics += damage
        outcome.files += files
        outcome.documents += records


def baselining(run: LintRun, chosen: Selection) -> "uncached.baseline.Baselining":
    has_history = run.history is not None
    return uncached.baseline.Baselining(run.project.baseline, chosen, run.settings, has_history, run.never_baselined)


def _write_baseline(run: LintRun, findings: list[Diagnostic], chosen: Selection) -> tuple[list[Diagnostic], int]:
    run.project.require(Part.BASELINE)
    text, shown = baselining(run, chosen).accepting(findings)
    write_atomically(run.project.root / BASELINE, text.encode())
    return shown, len(findings) - len(shown)


def beyond_baseline(run: LintRun, findings: list[Diagnostic], chosen: Selection) -> tuple[list[Diagnostic], int]:
    """The findings to show, and how many the baseline hides."""
    if run.options.no_baseline or not run.project.baseline.counts:
        return findings, 0

    def sift() -> tuple[PackedFindings, int]:
        shown, hidden = baselining(run, chosen).sifted(findings)
        return packed_findings(shown), hidden

    key = key_of(run.project.baseline.source.text, run.key, chosen.named, packed_findings(findings))
    shown, hidden = run.cache.result(f"baseline of {run.purpose}", key, sift)
    return unpacked_findings(shown), hidden
