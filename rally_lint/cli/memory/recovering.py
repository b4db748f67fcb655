"""`memory restore` and `audit`."""

import json
from pathlib import Path

import click

from rally_lint.cli import output
from rally_lint.cli.memory.common import file_option, json_option, open_memory
from rally_lint.cli.progress import Progress
from rally_lint.conventions.protection import Guard
from rally_lint.disk.editing import editing
from rally_lint.errors import RallyError
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.run import LintRun
from rally_lint.memory import last_good
from rally_lint.memory.audit import Audit
from rally_lint.memory.restore import restore
from rally_lint.ops.project import open_project
from rally_lint.results import Part
from rally_lint.rules.history import describe
from rally_lint.text.wording import counted, printable, quote, shell_word


@click.command("restore")
@click.option("--base", metavar="REV", help="Restore what the merge base of HEAD and REV had.")
@click.option("--file", type=click.Path(dir_okay=False, path_type=Path), help="Restore only this file.")
@click.option("--commit", metavar="REV", help="Also restore what this commit added, if a force push dropped it.")
def restore_files(base: str | None, commit: str | None, file: Path | None) -> None:
    """Put back lost entries and verdicts, and keep the new ones."""
    project = open_project(file or Path.cwd(), base=base).require(Part.REPOSITORY, Part.CONFIGURATION)
    session = LintRun(project, CheckOptions(no_baseline=True))
    history, kept = session.history, last_good.kept_paths(project)
    if history is None and (commit or not kept):
        raise RallyError(f"There is nothing to restore from: could not check {session.not_checked[0]}.")
    if history and commit:
        found = history.git.commit(commit)
        if found is None:
            raise RallyError(f"{quote(commit)} names no commit in this clone. Run `git fetch origin` with its full id.")
        history.base = history.base._replace(tips=(*history.base.tips, found))
    guarded = (
        [path for path, guard in session.protected.guards.items() if guard is not Guard.SYSTEM]
        if session.protected
        else []
    )
    paths = list(dict.fromkeys(guarded + kept))
    if file:
        # A finding gives the path from the root.
        paths = [path for path in (project.relative(file), file.as_posix()) if path in paths][:1]
    if file and not paths:
        raise RallyError(
            f"{printable(str(file))} is no memory, archive or coord file. For other files, use `git restore`."
        )
    with editing(project.root):
        done = [restore(project, session.linter.change, path) for path in paths if history and path in guarded]
        results = list(filter(None, done + [last_good.restore(project, path) for path in paths if path in kept]))
    for result in results:
        output.say(
            f"Restored in {result.path}:",
            *(f"  {'the whole file' if loss.how == 'deleted' else loss.title or loss.text}" for loss in result.losses),
        )
        if result.backup:
            output.say(f"Reworded lines gave way to the old ones. The file as it was found is in {result.backup}.")
    if not results:
        output.say(
            f"Nothing is lost against {history.base.name if history else 'the last good copy'}. If only the "
            "index lacks it, run `git add`. "
            "`memory audit` looks further back."
        )


@click.command()
@json_option
@file_option
def audit(as_json: bool, file: Path | None) -> int:
    """List each loss in the memory's whole history, with its commit.

    Exits with 1 if any is still missing.
    """
    run = Audit(open_memory(file))
    with Progress("commits", in_logs=True) as progress:
        found = run.losses(progress)
    missing = [one for one in found if not one.is_back]
    if as_json:
        rows = [
            {
                "path": one.path,
                "commit": one.commit,
                "parent": one.parent,
                "heading": one.loss.title,
                "text": one.loss.text,
                "restored": one.is_back,
            }
            for one in found
        ]
        output.write(
            json.dumps({"commits": len(run.commits), "not_checked": run.unreadable, "losses": rows}, indent=2) + "\n"
        )
        return int(bool(missing))
    for one in found:
        command = f"rally-lint memory restore --base {one.parent[:12]} --file {shell_word(one.path)}"
        output.say(
            f"{one.commit[:12]} {one.path}: {describe(one.loss, 'entry')}",
            "  It is back." if one.is_back else f"  help: `{command}`",
        )
    unread = f" Not checked: {counted(len(run.unreadable), 'commit')} past a limit." if run.unreadable else ""
    output.say(
        f"Audited {counted(len(run.commits), 'commit')}: {counted(len(found), 'loss', 'losses')}, "
        f"{len(missing):,} still missing.{unread}"
    )
    return int(bool(missing))
