"""`memory merge`."""

from pathlib import Path

import click

from rally_lint.disk.atomic import write_atomically
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.protected_text import ProtectedText
from rally_lint.kinds.catalog import builtin_catalog
from rally_lint.memory import merging
from rally_lint.text.encoding import decode
from rally_lint.text.source import Source, Span
from rally_lint.text.splice import Edit, spliced_bytes


@click.command()
@click.argument("versions", nargs=3, metavar="BASE OURS THEIRS", type=click.Path(exists=True, path_type=Path))
def merge(versions: tuple[Path, Path, Path]) -> int:
    """Git's merge driver.

    It merges by entry into OURS, and exits with 1 on a conflict.
    """
    contents = [path.read_bytes() for path in versions]
    try:
        base, ours, theirs = (
            ProtectedText(Source("memory.md", decode(data)), builtin_catalog(), "memory") for data in contents
        )
    except UnreadableError as error:
        raise RallyError(f"The memory was not merged, because {error.reason}. Merge it by hand.") from None
    text, has_conflict = merging.merge(base, ours, theirs)
    write_atomically(versions[1], spliced_bytes(contents[1], [Edit(Span(0, len(ours.source.text)), text)]))
    return int(has_conflict)
