"""Work that is called finished, against what else is written of it."""

from bisect import bisect_left
from collections.abc import Iterator

from rally_lint.model import progress
from rally_lint.model.threads import APPROVED
from rally_lint.parse.page import Line
from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text.checkboxes import has_tick
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span
from rally_lint.text.wording import counted, quote, shorten

# These look back or hand on, so their open boxes are the next steps.
_LISTS_NEXT_STEPS = lazy(r"(?i)(?:\b|_)(?:retro(?:spective)?|handoff)(?:\b|_)[^/]*$")


@rule("warning", for_audit=True)
def unfinished_work(check: Check) -> Iterator[Finding]:
    """A finished record has an open checkbox in its own work.

    Either the work was not done, or nobody recorded it, and the next agent cannot tell which. The rule reads a
    completion report, an archived change's tasks, and the tasks and acceptance criteria of a record whose status is
    done. A box is left alone if it, or its heading, says that it is optional, deferred, manual or the like.

    In another convention's records, `check` reports only those that are changed or named. `audit` reports all. In an
    archived change's tasks, half of the boxes must be open.

    Bad:

    ```markdown title="backlog/tasks/task-7.md"
    ---
    id: task-7
    status: Done
    ---
    ## Acceptance Criteria
    - [x] The tables load at start-up
    - [ ] A missing table is reported
    ```

    Good:

    ```markdown title="backlog/tasks/task-7.md"
    ---
    id: task-7
    status: Done
    ---
    ## Acceptance Criteria
    - [x] The tables load at start-up
    - [ ] A missing table is reported (moved to task-8)
    ```
    """
    page = check.file.page
    if page is None or "[ ]" not in check.file.source.text:
        return
    if claim := _claim_to_be_finished(check):
        only_task_sections = check.traits["own-work"] == "task-sections"
        neglected = progress.neglected_boxes(page, check.prose, only_task_sections=only_task_sections)
        yield from _first_of(neglected, claim, is_all=len(neglected) == check.prose.count("[ ]"))
    reports = [one.root for one in check.file.of_kind("completion-report") if not one.is_instruction]
    boxes = progress.open_boxes(page, check.prose, only_task_sections=False) if reports else []
    for report in reports:
        if report.string("Status") == "Complete":
            first, end = (bisect_left(boxes, offset, key=lambda box: box.start) for offset in report.span)
            notes = report.get("Notes")
            own = [box for box in boxes[first:end] if not (notes and notes.label.start <= box.start < notes.span.end)]
            yield from _first_of(own, 'The status is "Complete"')


def _claim_to_be_finished(check: Check) -> str | None:
    if "own-work" not in check.traits or _LISTS_NEXT_STEPS.search(check.file.source.path):
        return None
    if check.context.neighbours.is_seldom_ticked and not has_tick(check.file.source.text):
        return None
    if check.traits.get("finished-by-place"):
        # The report says what became of the open tasks, in words of its own.
        return None if check.context.neighbours.has_report else "The work is archived"
    status = progress.status_of(check.file.source)
    if status and progress.is_finished(status.text):
        return f"The status is {quote(status.text)}"
    return None


def _first_of(boxes: list[Line], claim: str, *, is_all: bool = True) -> Iterator[Finding]:
    if boxes:
        count = counted(len(boxes), "box is", "boxes are")
        message = f"{claim}, but {count} still open" if is_all else f"{claim}, but at least {count} still open"
        remedy = "Tick what was done. Finish the rest, or say beside each box that it is deferred or not needed."
        yield Finding(Span(boxes[0].start, boxes[0].end), message, remedy)


@rule("warning")
def status_mismatch(check: Check) -> Iterator[Finding]:
    """Work is finished in one place, and not in another.

    An agent that reads only one of them does the work again, or builds on what is not there. The rule compares a story
    with the sprint's status file, a task with the folder of completed tasks that it is in, and a completion report with
    the review before it. A status that it does not know is left alone.

    Bad:

    ```markdown title="_bmad-output/stories/1-2-load-the-tides.md"
    Status: review
    ```

    ```yaml title="_bmad-output/stories/sprint-status.yaml"
    development_status:
      1-2-load-the-tides: done
    ```

    Good:

    ```markdown title="_bmad-output/stories/1-2-load-the-tides.md"
    Status: done
    ```

    ```yaml title="_bmad-output/stories/sprint-status.yaml"
    development_status:
      1-2-load-the-tides: done
    ```
    """
    yield from _reports_after_open_reviews(check)
    listed = check.context.neighbours.listed_status
    must_be_finished = check.traits.get("must-be-finished")
    status = progress.status_of(check.file.source) if listed or must_be_finished else None
    if status is None:
        return
    if _disagree(status.text, listed) or _disagree(listed, status.text):
        other_file = shorten(check.traits["status-file"], 100)
        message = f"The status is {quote(status.text)}, but {other_file} says {quote(listed)}"
        yield Finding(status.span, message, "Find out which is true, and correct the other.")
    is_final = status.text.casefold() == check.traits.get("final-status", "").casefold()
    # Such a folder also holds documents, whose text may give the status of anything.
    is_a_task = check.file.page is not None and status.span.start < check.file.page.body_start
    if must_be_finished and is_a_task and progress.is_under_way(status.text) and not is_final:
        message = f"The status is {quote(status.text)}, but the file is among the completed ones"
        yield Finding(status.span, message, "Correct the status, or move the file back.")


def _disagree(finished: str, under_way: str) -> bool:
    return progress.is_finished(finished) and progress.is_under_way(under_way)


def _reports_after_open_reviews(check: Check) -> Iterator[Finding]:
    """A report that ends a thread, straight after a review that does not approve."""
    documents = [one for one in check.file.of_kind("handoff", "review", "completion-report") if not one.is_instruction]
    if [document.kind.name for document in documents[-2:]] != ["review", "completion-report"]:
        return
    review, report = (document.root for document in documents[-2:])
    verdict = review.string("Status")
    goes_on_elsewhere = bool(check.context.thread and check.context.thread[-1].path != check.file.source.path)
    if report.string("Status") == "Complete" and verdict not in ("", APPROVED) and not goes_on_elsewhere:
        message = f'The status is "Complete", but the review on line {check.line(review.label)} says {quote(verdict)}'
        remedy = "Make the changes that the review asks for, and hand off again. Report once it is approved."
        yield Finding(report.fields["Status"].span, message, remedy)
