"""Plays writes through in order, without making them."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rally_lint.errors import RallyError, UnreadableError
from rally_lint.ops import discards
from rally_lint.ops.writes import UnknownResultError, Write, copy, removal
from rally_lint.project.project import Project
from rally_lint.project.root import find_marked_root
from rally_lint.text import limits
from rally_lint.text.encoding import decode


class Results(NamedTuple):
    """By path from the project's root."""

    # None for a file that would be gone.
    texts: dict[str, str | None]
    # The files whose text is only the worst that a write of unknown content could leave.
    assumed: set[str]
    # The files for which nothing can be said.
    unknown: set[str]
    # The files that git would put back or clean away.
    discarded: set[str]


def results_of(project: Project, writes: Sequence[Write]) -> Results:
    # By real path, since a link and its target are one file.
    written: dict[str, str | None] = {}

    def read(path: str) -> str | None:
        real = os.path.realpath(path)
        if real in written:
            return written[real]
        return _text_on_disk(real)

    results = Results({}, set(), set(), set())
    for write in (one for given in writes for one in _file_by_file(project, given)):
        names = _names(project, write.path)
        try:
            if write.only_where and not write.only_where(read(write.path) or ""):
                continue
            text = write.result(read)
        except (UnknownResultError, UnreadableError, OSError):
            results.unknown.update(names)
            continue
        if text is None and os.path.islink(write.path):
            continue  # Only the link goes, and its text stays.
        written[os.path.realpath(write.path)] = text
        results.texts.update(dict.fromkeys(names, text))
        if not write.is_content_known:
            results.assumed.update(names)
        if write.discard:
            results.discarded.update(names)
        else:
            results.discarded.difference_update(names)
    return results


def _text_on_disk(path: str) -> str | None:
    if not os.path.isfile(path):
        return None
    if os.path.getsize(path) > limits.MAX_BYTES:
        raise UnknownResultError
    return decode(Path(path).read_bytes()).replace("\r\n", "\n")


def _names(project: Project, path: str) -> set[str]:
    """A link and its target may each be protected. A path outside the project has no name."""
    names = set()
    for one in (path, os.path.realpath(path)):
        with suppress(RallyError):
            names.add(project.relative(Path(one)))
    return names


def _file_by_file(project: Project, write: Write) -> list[Write]:
    """Of a folder, only the files that the layout knows."""
    if write.discard:
        is_here = find_marked_root(write.path) == str(project.root)
        return discards.writes_of(project, write.path, write.discard) if is_here else []
    if write.only_if:
        files = [write.path]
        if _is_folder(write.path):
            files = [os.path.join(write.path, name) for name in _known_files(project, write.path)]
        return [
            Write(file, write.result, is_content_known=write.is_content_known, only_where=write.only_where)
            for file in filter(write.only_if, files)
        ]
    if write.is_removal and _is_folder(write.path):
        return [removal(os.path.join(write.path, name)) for name in _known_files(project, write.path)]
    source = write.copied_from
    if source and _is_folder(source):
        names = sorted({*_known_files(project, source), *_known_files(project, write.path)})
        present = [name for name in names if os.path.isfile(os.path.join(source, name))]
        return [copy(os.path.join(source, name), os.path.join(write.path, name)) for name in present]
    return [write]


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _known_files(project: Project, folder: str) -> list[str]:
    """By path from the folder."""
    if project.root.is_relative_to(os.path.realpath(folder)):
        above = project.root.relative_to(os.path.realpath(folder))
        return [(above / path).as_posix() for path in project.layout.files_under("")]
    return [path[len(name) + 1 :] for name in _names(project, folder) for path in project.layout.files_under(name)]
