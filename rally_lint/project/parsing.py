"""Parses a project's files."""

from collections.abc import Iterable, Iterator

from rally_lint.conventions import loader
from rally_lint.errors import UnreadableError
from rally_lint.kinds.catalog import Kind
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import parse, unparsed
from rally_lint.project.commits import text_of
from rally_lint.project.project import Project
from rally_lint.text.source import Source


def parse_file(project: Project, path: str, kind: Kind | None = None) -> ParsedFile | None:
    """None if the file is not there. `kind` forces a kind on it."""
    catalog = project.settings.catalog
    if path in project.listing.closed:
        about = catalog.layout.classify(f"{path}/")
        is_for_documents = loader.is_own_folder(path) or bool(about.holds)
        return ParsedFile(Source(path, ""), is_record=is_for_documents, unreadable=project.listing.closed[path])
    try:
        return parse(project.tree.source(path), catalog, kind)
    except FileNotFoundError:
        return None
    except UnreadableError as error:
        parsed = unparsed(Source(path, ""), catalog, kind)
        parsed.unreadable = error
        return parsed


def parse_files(project: Project, paths: Iterable[str]) -> Iterator[ParsedFile]:
    """Those of the files that are there."""
    return filter(None, (parse_file(project, path) for path in paths))


def parse_at_base(project: Project, paths: Iterable[str]) -> list[ParsedFile]:
    """Those of the files that the base has."""
    if project.history is None:
        return []
    blobs = project.history.base_tree.read_many(paths)
    return [parse(Source(path, text_of(blob)), project.settings.catalog) for path, blob in blobs.items()]
