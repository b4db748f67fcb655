"""The work in hand of a convention that keeps no file for the present: its unfinished task lists and stories."""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from rally_lint.model import progress
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.page import LineType
from rally_lint.text.checkboxes import has_tick
from rally_lint.text.patterns import lazy

_BEING_DONE = lazy(r"(?i)[\W_]*(?:in.?progress|(?:in.|ready for )?review|blocked)\b")


class OpenWork(NamedTuple):
    path: str
    title: str
    # As the file writes it. A task list has none.
    status: str
    done: int
    steps: int

    @property
    def is_finished(self) -> bool:
        return not self.status and self.done == self.steps


def open_work(files: Iterable[ParsedFile]) -> list[OpenWork]:
    """What has been begun comes first. Names are numbered or dated, so then the last name does.

    If all is finished, it gives the last task list.
    """
    found = sorted(filter(None, map(_work_in, files)), reverse=True)
    unfinished = [work for work in found if not work.is_finished]
    return sorted(unfinished, key=lambda work: not (work.status or work.done)) or found[:1]


def _work_in(parsed: ParsedFile) -> OpenWork | None:
    about, page, path = parsed.classification, parsed.page, parsed.source.path
    if page is None or about.role != "record" or about.is_archived:
        return None
    boxes = [line.text[:3] for line in page.lines if line.type is LineType.TEXT and line.starts_item]
    done = sum(map(has_tick, boxes))
    steps = done + boxes.count("[ ]")
    folder, name = posixpath.split(path)
    if name.lower() == "tasks.md":
        return OpenWork(path, posixpath.basename(folder), "", done, steps) if steps else None
    status = progress.status_of(parsed.source)
    if "own-work" in about.traits and status and _BEING_DONE.match(status.text):
        return OpenWork(path, posixpath.splitext(name)[0], status.text, done, steps)
    return None
