"""The options that the `memory` commands share."""

from pathlib import Path

import click

FILE = click.Path(dir_okay=False, path_type=Path)

file_option = click.option("--file", type=FILE, help="The memory, if not the nearest one.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
