"""`memory audit`."""

import json
from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.cli.memory.options import FILE, json_option
from rally_lint.cli.progress import Progress
from rally_lint.ops.memory.audit import MemoryAudit, audit_memory
from rally_lint.ops.project import open_project
from rally_lint.text.wording import counted, safe_data


@click.command()
@json_option
@click.option("--file", type=FILE, help="Audit only this file.")
def audit(as_json: bool, file: Path | None) -> int:
    """List each loss in the protected files' history, with its commit.

    Exits with 1 if any is still missing.
    """
    with Progress("commits", in_logs=True) as progress:
        found = audit_memory(open_project(file or Path.cwd()), file, progress)
    if as_json:
        _show_json(found)
    else:
        _show_text(found)
    return 1 if found.missing else 0


def _show_json(found: MemoryAudit) -> None:
    losses = [
        {
            "path": loss.path,
            "commit": loss.commit,
            "parent": loss.parent,
            "heading": loss.heading,
            "text": loss.text,
            "restored": loss.is_back,
            "recorded": loss.is_recorded,
        }
        for loss in found.losses
    ]
    shown = {
        "commits": found.commits,
        "not_checked": found.not_checked,
        "not_audited": found.other_files,
        "losses": losses,
    }
    output.write(json.dumps(safe_data(shown), indent=2) + "\n")


def _show_text(found: MemoryAudit) -> None:
    for loss in found.losses:
        output.say(f"{loss.commit[:12]} {loss.path}: {loss.message}")
        if loss.is_back:
            output.say("  It is back.")
        elif loss.is_recorded:
            output.say("  An entry of the memory records it.")
        else:
            output.say(f"  help: {loss.remedy}")
    summary = (
        f"Audited {counted(found.commits, 'commit')}: {counted(len(found.losses), 'loss', 'losses')}, "
        f"{found.missing:,} still missing."
    )
    if found.not_checked:
        summary += f" Not checked: {counted(len(found.not_checked), 'commit')} past a limit."
    if found.other_files:
        summary += f" Not audited here: {', '.join(found.other_files)}."
    output.say(summary)
