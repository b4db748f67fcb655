"""What a thread's last review is worth, from the gate's own verdict on each file."""

from rally_lint.results import FileReview
from rally_lint.review.coverage import Coverage
from rally_lint.review.merged import MergedApprovals
from rally_lint.review.thread_state import Thread, Verdict, latest, verdict_as_written


def judged_thread(
    coverage: Coverage, merged: MergedApprovals, turns: Thread
) -> tuple[Verdict | None, tuple[FileReview, ...]]:
    """The verdict, and each changed file that the thread claims."""
    reviews, verdict = coverage.reviews, verdict_as_written(turns)
    last = latest(turns)
    record = reviews.record_of(last)
    if record is None and last.is_approval:
        return (Verdict.MERGED_STALE if merged.was_stale(turns, last) else Verdict.MERGED), ()
    if record is None:
        return verdict, ()
    thread = reviews.thread_of[record]
    paths = sorted(reviews.present_name(name) for name in thread.claims)
    files = tuple(coverage.files[path] for path in paths)
    if not last.is_approval:
        return verdict, files
    if record.step is None and not thread.has_new_handoff:
        return Verdict.MERGED, ()
    states = {file.state for file in files}
    if "stale" in states:
        return Verdict.STALE, files
    return (Verdict.NOT_COUNTED if "unreviewed" in states else Verdict.CURRENT), files
