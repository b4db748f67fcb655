"""`rally-lint memory`."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from rally_lint import dates, spelling
from rally_lint.cli import output
from rally_lint.cli.progress import Progress
from rally_lint.disk.atomic import write_atomically
from rally_lint.disk.editing import editing
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.history.guards import Guard, guard_of
from rally_lint.history.ledger import Ledger
from rally_lint.kinds.catalog import builtin_catalog
from rally_lint.memory import entries, merging
from rally_lint.memory.entries import Entry
from rally_lint.rules.history import describe
from rally_lint.source import Source, Span, decode
from rally_lint.splice import Edit, spliced_bytes
from rally_lint.wording import counted, printable, quote, shell_word
from rally_lint.workspace import last_good
from rally_lint.workspace.audit import Audit
from rally_lint.workspace.memory_files import MemoryFiles, memory_path
from rally_lint.workspace.project import Project
from rally_lint.workspace.restore import restore
from rally_lint.workspace.session import Options, Session

_file = click.option(
    "--file", type=click.Path(dir_okay=False, path_type=Path), help="The memory, if not the nearest one."
)
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _open(file: Path | None) -> MemoryFiles:
    project = Project.around(file or Path.cwd())
    path = project.relative(file) if file else memory_path(project, Path.cwd())
    guard = guard_of(path, replace(project.settings, exclude=()))
    if file and (guard is None or guard.kind != "memory"):
        raise RallyError(
            f"{printable(path)} is no memory. Name an AGENT_MEMORY.md, or list the file under `append-only`."
        )
    return MemoryFiles(project, path)


@click.group()
def memory() -> None:
    """Add to the memory, read it, and bring back what it lost."""


@memory.command()
@click.argument("title")
@click.option("--decision", required=True, help="What was decided.")
@click.option("--rationale", required=True, help="Why, and what it was chosen over.")
@click.option("--pattern", help="How to apply it.")
@click.option("--supersedes", multiple=True, metavar="HEADING", help="An entry that this one outdates.")
@click.option(
    "--amends", is_flag=False, flag_value="SYSTEM.md", metavar="[PATH]", help="Permit this change to the system rules."
)
@_file
def add(
    title: str,
    decision: str,
    rationale: str,
    pattern: str | None,
    supersedes: tuple[str, ...],
    amends: str | None,
    file: Path | None,
) -> None:
    """Add a dated decision, safely beside other writers."""
    files = _open(file)
    fields = {
        "Decision": [decision],
        "Rationale": [rationale],
        "Pattern": [pattern] if pattern else [],
        "Supersedes": list(supersedes),
    }
    heading = files.add(title, fields | {"Amends": [_system_path(files, amends)] if amends else []})
    _update_copy(files)
    output.say(f"Added {quote(heading, 200)} to {files.path}.")


def _update_copy(files: MemoryFiles) -> None:
    """The write is done, so a copy that cannot be kept is no failure."""
    with suppress(RallyError, UnreadableError, OSError), editing(files.project.root):
        last_good.keep(files.project, files.path)


def _system_path(files: MemoryFiles, given: str) -> str:
    folder = files.archive_folder.removesuffix("archive")
    paths = (folder + given, folder.removesuffix(".ai/") + given.removeprefix("./"), given.removeprefix("./"))
    found = [path for path in paths if guard_of(path, files.project.settings) is Guard.SYSTEM]
    if not found:
        raise RallyError(
            f"Only the system rules can be amended, and {quote(given)} is not that file. Use {folder}SYSTEM.md."
        )
    return next((path for path in found if files.project.exists(path)), found[-1])


def _show(found: list[Entry], everything: list[Entry], as_json: bool, *, with_text: bool) -> None:
    newer = entries.superseded_by(everything)
    if as_json:
        rows = [
            {
                "heading": entry.block.title,
                "date": entry.date or None,
                "path": entry.ledger.source.path,
                "line": entry.line,
                "superseded_by": newer[entry.block].block.title if entry.block in newer else None,
                "text": entry.text,
            }
            for entry in found
        ]
        output.write(json.dumps(rows, indent=2) + "\n")
        return
    lines = []
    for entry in found:
        note = f"  [superseded by {quote(newer[entry.block].block.title)}]" if entry.block in newer else ""
        lines.append(f"{entry.block.title}  ({entry.ledger.source.path}:{entry.line}){note}")
        lines += [*(f"    {line}" for line in entry.text.split("\n")[1:] if line.strip()), ""] if with_text else []
    output.say(*lines or ["No entries."])


@memory.command("list")
@_json
@_file
def list_entries(as_json: bool, file: Path | None) -> None:
    """List the dated entries, newest first, archives included."""
    found = entries.dated_entries(_open(file).ledgers())
    _show(found, found, as_json, with_text=False)


@memory.command()
@click.argument("words", nargs=-1, required=True)
@_json
@_file
def search(words: tuple[str, ...], as_json: bool, file: Path | None) -> None:
    """Show the entries and topics that have all the WORDS."""
    ledgers = _open(file).ledgers()
    dated = entries.dated_entries(ledgers)
    topics = [
        Entry(ledger, block) for ledger in ledgers for block in ledger.blocks if block.heading and not block.is_entry
    ]
    wanted = spelling.words(" ".join(words))
    said = ((entry, " ".join(spelling.words(entry.text))) for entry in dated + topics)
    _show(
        [entry for entry, text in said if wanted and all(word in text for word in wanted)],
        dated,
        as_json,
        with_text=True,
    )


@memory.command("restore")
@click.option("--base", metavar="REV", help="Restore what the merge base of HEAD and REV had.")
@click.option("--file", type=click.Path(dir_okay=False, path_type=Path), help="Restore only this file.")
@click.option("--commit", metavar="REV", help="Also restore what this commit added, if a force push dropped it.")
def restore_files(base: str | None, commit: str | None, file: Path | None) -> None:
    """Put back lost entries and verdicts, and keep the new ones."""
    project = Project.around(file or Path.cwd())
    session = Session(project, Options(base=base))
    history, kept = session.history, last_good.kept_paths(project)
    if history is None and (commit or not kept):
        raise RallyError(f"There is nothing to restore from: could not check {session.not_checked[0]}.")
    if history and commit:
        found = history.git.commit(commit)
        if found is None:
            raise RallyError(f"{quote(commit)} names no commit in this clone. Run `git fetch origin` with its full id.")
        history.base = history.base._replace(tips=(*history.base.tips, found))
    guarded = [path for path, guard in history.guards.items() if guard is not Guard.SYSTEM] if history else []
    paths = list(dict.fromkeys(guarded + kept))
    if file:
        # A finding gives the path from the root.
        paths = [path for path in (project.relative(file), file.as_posix()) if path in paths][:1]
    if file and not paths:
        raise RallyError(
            f"{printable(str(file))} is no memory, archive or coord file. For other files, use `git restore`."
        )
    with editing(project.root):
        done = [restore(project, history.change, path) for path in paths if history and path in guarded]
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


@memory.command()
@click.option("--before", required=True, metavar="DATE", help="Move the entries dated before this day.")
@_file
def archive(before: str, file: Path | None) -> None:
    """Move old entries, unchanged, to .ai/archive/YEAR.md."""
    try:
        day = dates.parse_moment(before).date().isoformat()
    except dates.DateError as error:
        raise RallyError(f"{quote(before)} {error}. {error.remedy}") from None
    moved = _open(file).archive(day)
    lines = [f"Moved {counted(count, 'entry', 'entries')} to {path}." for path, count in moved.items()]
    output.say(*lines or [f"No entry is dated before {day}."])


@memory.command()
@click.argument("heading")
@click.option("--reason", "--rationale", required=True, help="Why, for the record. Do not repeat the secret.")
@click.option("--text", "secret", help="Remove only this text, and keep the rest of the entry.")
@_file
def redact(heading: str, reason: str, secret: str | None, file: Path | None) -> None:
    """Remove an entry or topic on purpose, and record that."""
    record = (files := _open(file)).redact(heading, reason, secret)
    _update_copy(files)
    output.say(
        f"Removed it, and added {quote(record)}.",
        "Git's history may still have the text. If it was a secret, revoke it.",
    )


@memory.command()
@_json
@_file
def audit(as_json: bool, file: Path | None) -> int:
    """List each loss in the memory's whole history, with its commit.

    Exits with 1 if any is still missing.
    """
    run = Audit(_open(file))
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


@memory.command()
@click.argument("versions", nargs=3, metavar="BASE OURS THEIRS", type=click.Path(exists=True, path_type=Path))
def merge(versions: tuple[Path, Path, Path]) -> int:
    """Git's merge driver.

    It merges by entry into OURS, and exits with 1 on a conflict.
    """
    contents = [path.read_bytes() for path in versions]
    try:
        base, ours, theirs = (
            Ledger(Source("memory.md", decode(data)), builtin_catalog(), "memory") for data in contents
        )
    except UnreadableError as error:
        raise RallyError(f"The memory was not merged, because {error.reason}. Merge it by hand.") from None
    text, has_conflict = merging.merge(base, ours, theirs)
    write_atomically(versions[1], spliced_bytes(contents[1], [Edit(Span(0, len(ours.source.text)), text)]))
    return int(has_conflict)
