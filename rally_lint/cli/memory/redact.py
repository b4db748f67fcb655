"""`memory redact`."""

from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.cli.memory.options import file_option
from rally_lint.ops.memory.redact import Redaction, redact_everywhere
from rally_lint.ops.project import open_project
from rally_lint.text.wording import quote


@click.command("redact")
@click.argument("heading")
@click.option("--reason", "--rationale", required=True, help="Why, for the record. Do not repeat the secret.")
@click.option("--text", "secret", help="Remove only this text, and keep the rest of the entry.")
@file_option
def redact_command(heading: str, reason: str, secret: str | None, file: Path | None) -> None:
    """Remove an entry or topic on purpose, and record that."""
    here, redaction = Path.cwd(), Redaction(heading, reason, secret)
    done = redact_everywhere(open_project(file or here), redaction, here, file)
    output.say(f"Removed it, and added {quote(done.record)}.", *done.notes)
