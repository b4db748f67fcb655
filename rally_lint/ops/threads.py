"""Where each thread stands in the review cycle, and whether git bears it out."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from rally_lint.errors import RallyError
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.run import LintRun
from rally_lint.model.threads import Turn
from rally_lint.ops.check import start_run
from rally_lint.project.project import Project
from rally_lint.results import Part
from rally_lint.review.change import Change
from rally_lint.review.claims import covered
from rally_lint.review.content_digest import content_digest
from rally_lint.review.coverage import Coverage
from rally_lint.review.merged import MergedApprovals
from rally_lint.review.thread_state import (
    ClaimState,
    Step,
    Thread,
    ThreadState,
    Verdict,
    verdict_as_written,
)
from rally_lint.review.thread_verdicts import judged_thread
from rally_lint.text.paths import is_under
from rally_lint.text.wording import printable

__all__ = ["ClaimState", "Step", "ThreadState", "Threads", "Verdict", "digest", "threads", "threads_as_written"]

_USUAL = CheckOptions(no_baseline=True)
_DESPITE_PROBLEMS = CheckOptions(no_baseline=True, despite_problems=True)


@dataclass(frozen=True)
class Threads:
    states: tuple[ThreadState, ...]
    not_checked: tuple[str, ...] = ()


def threads(project: Project, options: CheckOptions = _USUAL) -> Threads:
    """Each approval and claim is held against git, as the gate does."""
    return threads_in(start_run(project, options))


def threads_in(run: LintRun, paths: Collection[str] | None = None) -> Threads:
    """For another operation, whose run has read the files already. `paths` limits it to the threads in those files."""
    every_thread, not_checked = run.threads.all_threads(), run.not_checked
    found = [thread for thread in every_thread if paths is None or any(turn.path in paths for turn in thread)]
    if run.history is None:
        states = [ThreadState(thread, verdict_as_written(thread), claims=_claims(run, thread)) for thread in found]
        return Threads(tuple(states), tuple(not_checked))
    coverage = Coverage(Change(run.project, run.history), every_thread)
    merged = MergedApprovals(coverage.change)
    try:
        judged = [judged_thread(coverage, merged, thread) for thread in found]
    except RallyError as error:
        judged = [(verdict_as_written(thread), ()) for thread in found]
        not_checked.append(f"approvals ({error})")
    states = [
        ThreadState(thread, verdict, files, _claims(run, thread))
        for thread, (verdict, files) in zip(found, judged, strict=True)
    ]
    return Threads(tuple(states), tuple(not_checked))


def threads_as_written(project: Project, options: CheckOptions = _USUAL) -> Threads:
    """For a caller that needs only to know whose turn it is. It is quicker, since no approval or claim is checked."""
    found = start_run(project, options).threads.all_threads()
    return Threads(tuple(ThreadState(thread, verdict_as_written(thread)) for thread in found), ("approvals",))


def digest(project: Project, place: Path) -> str:
    """The value that binds an approval to the present content of its thread's files. `place` holds the thread."""
    project.require(Part.REPOSITORY, Part.CONFIGURATION)
    path = project.relative(place)
    states = threads_as_written(project, _DESPITE_PROBLEMS).states
    found = [state for state in states if any(is_under(turn.path, path) for turn in state.turns)]
    if len(found) != 1:
        raise RallyError(f"{printable(path)} holds {len(found) or 'no'} threads. Name a file with a handoff in it.")
    return content_digest(found[0].turns, project.tree.entries(), project.layout)


def _claims(run: LintRun, thread: Thread) -> tuple[tuple[str, ClaimState], ...]:
    states: dict[str, ClaimState] = {}
    for turn in thread:
        states |= _claims_in(run, turn)
    return tuple(states.items())


def _claims_in(run: LintRun, turn: Turn) -> dict[str, ClaimState]:
    claims = [claim for claim in turn.claims if claim.certain]
    summary = run.files.summary(turn.path)
    if run.claims is None or run.history is None or summary is None:
        return {claim.path: ClaimState.NOT_CHECKED for claim in claims}
    false_by_start = {one.claim[1]: one for one in run.claims.false_claims(turn.path, summary)}
    layout, states = run.project.layout, {}
    for claim in claims:
        if false_claim := false_by_start.get(claim.span.start):
            states[claim.path] = ClaimState.MISSING if false_claim.is_missing else ClaimState.UNCHANGED
        elif any(covered(claim.path, turn.path, paths, layout) for paths in (layout.paths, run.history.changed)):
            states[claim.path] = ClaimState.MATCHES_GIT
        else:
            states[claim.path] = ClaimState.GONE
    return states
