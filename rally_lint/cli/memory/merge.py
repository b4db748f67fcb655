"""`memory merge`."""

from pathlib import Path

import click

from rally_lint.ops.memory.merge import merge_files


@click.command()
@click.argument("versions", nargs=3, metavar="BASE OURS THEIRS", type=click.Path(exists=True, path_type=Path))
def merge(versions: tuple[Path, Path, Path]) -> int:
    """Git's merge driver.

    It merges by entry into OURS, and exits with 1 on a conflict.
    """
    return 1 if merge_files(*versions).has_conflict else 0
