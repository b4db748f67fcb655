"""Finds the blocking verdicts that a change took out of a coord file. Only a later verdict can lift one."""

from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.model.run import BLOCKING, Run, Verdict
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import parse
from rally_lint.project.history import History
from rally_lint.project.project import Project
from rally_lint.text import spelling
from rally_lint.text.source import Source, Span


class Restored(NamedTuple):
    """An earlier version, with the verdicts since then added at its end."""

    file: ParsedFile
    # The lines on which the lost verdicts start.
    lines: set[int]


def lost_blockers(project: Project, history: History, path: str, now: ParsedFile | None) -> Iterator[Restored]:
    """`now` is the file as it is, or as it was archived."""
    present = _texts_of_verdicts(now) if now else {}
    seen = set(present)
    for text in _earlier_texts(history, path):
        if now and now.source.text.startswith(text):
            continue
        earlier = _parsed(project, path, text)
        verdicts = {_identity(entry): entry for entry in _verdicts(earlier)}
        lost = [entry for identity, entry in verdicts.items() if entry.verdict in BLOCKING and identity not in seen]
        if lost:
            seen.update(map(_identity, lost))
            later = [entry for identity, entry in present.items() if identity not in verdicts]
            lines = {earlier.source.position(entry.node.label.start)[0] for entry in lost}
            yield Restored(_parsed(project, path, "\n\n".join([text, *later])), lines)


def _earlier_texts(history: History, path: str) -> Iterator[str]:
    """Newest first."""
    commits = history.own_commits
    changing = [commit for commit in reversed(commits.all) if path in commit.changes]
    for commit, texts in commits.with_texts(changing, [path]):
        yield texts[commit.changes[path][0]]
    yield from history.texts_at(history.base.commit, [path]).values()


def _parsed(project: Project, path: str, text: str) -> ParsedFile:
    catalog = project.base_settings.catalog
    return parse(Source(path, text), catalog, catalog["coord"])


def _verdicts(parsed: ParsedFile) -> list[Verdict]:
    return [entry for document in parsed.of_kind("coord") for entry in Run(document).verdicts]


def _texts_of_verdicts(parsed: ParsedFile) -> dict[tuple[str, ...], str]:
    texts = {}
    for entry in _verdicts(parsed):
        start = parsed.source.line_span(entry.node.span.start).start
        texts[_identity(entry)] = parsed.source.slice(Span(start, entry.node.span.end))
    return texts


def _identity(entry: Verdict) -> tuple[str, ...]:
    """A redaction may change the words under its heading."""
    return entry.verdict, *spelling.words(entry.node.text)
