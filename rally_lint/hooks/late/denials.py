"""Asks the guard about writes, and words its denial."""

import os

from rally_lint.hooks.call import Call
from rally_lint.hooks.late.projects import grouped
from rally_lint.hosts.event import command_of
from rally_lint.ops.guard import Denied, Guard, Loss, guard_write
from rally_lint.ops.guard_tokens import new_token, without_redactions
from rally_lint.ops.writes import Write
from rally_lint.text.paths import is_markdown
from rally_lint.text.wording import printable, quote, shell_word, token_refusal

_SHOWN = 5
_MEMORY_ADD = 'rally-lint memory add "TITLE" --decision "..." --rationale "..."'


def reason_to_deny(call: Call, writes: list[Write], places: list[str]) -> str:
    """Each project that has one of the places, or its link's target, is asked. Empty if all allow the writes."""
    note, command = call.agent_note("entries"), command_of(call.event)
    for project in grouped(call, [*places, *map(os.path.realpath, places)]):
        token = new_token(project, writes, command)
        if token:
            return f"rally-lint: {printable(token.path)} is read by other agents. {token_refusal(token.name)}"
        result = guard_write(project, without_redactions(project, writes, command), call.notes.lines(note))
        if isinstance(result, Denied):
            return _worded(result)
        call.notes.add_lines(note, *result.added_headings)
    return ""


def _worded(denied: Denied) -> str:
    path = printable(denied.path)
    if denied.guard is Guard.SYSTEM:
        amends = "--amends" if denied.is_default_file else f"--amends {shell_word(denied.path)}"
        return (
            f"rally-lint: this would change {path}, whose rules are committed. If the user asked for this change, "
            f"first run `{_MEMORY_ADD} {amends}`, then make it again. "
            "In a merge, resolve the memory first."
        )
    verb = "would" if denied.is_content_known else "could"
    entries_first = sorted(denied.losses, key=lambda loss: not loss.is_entry)
    lost = first_few([_named(loss) for loss in entries_first])
    if denied.is_discard:
        return (
            f"rally-lint: {path} would lose {lost}. Leave the file out of this command, or commit it first if that is "
            "new. If the file is damaged, `rally-lint memory restore` mends it and keeps what is new."
        )
    return f"rally-lint: {path} {verb} lose {lost}. {_remedy(denied)} An edit that only adds lines is fine too."


def _remedy(denied: Denied) -> str:
    if denied.guard is Guard.VERDICTS:
        return (
            'The log is append-only. Add to it with `rally-lint coord verdict ID VERDICT --evidence "..."`, and end '
            "the run with `rally-lint coord close`."
        )
    if denied.guard is Guard.LOG:
        return (
            "This log keeps its entries. Add yours beside them, under a heading of its own. To archive entries, write "
            "them to the other file first. To remove one on purpose, add the line `**Redacts:** HEADING` to the log."
        )
    if denied.guard is Guard.APPEND_ONLY and not is_markdown(denied.path):
        # `memory add` would put Markdown in it.
        return "The file is append-only. Add your lines at its end, as with `>>`."
    command, redact = _MEMORY_ADD, "rally-lint memory redact"
    if not denied.is_default_file and denied.guard is not Guard.ARCHIVE:
        option = f"--file {shell_word(denied.path)}"
        command = command.replace("memory add", f"memory add {option}")
        redact += f" {option}"
    return (
        f'The file is append-only. Add to it with `{command}`, with `--supersedes "HEADING"` to outdate an entry. '
        f"`{redact}` removes one on purpose."
    )


def _named(loss: Loss) -> str:
    if not loss.title:
        return quote(loss.text, 120)
    if loss.whole:
        return quote(loss.title, 120)
    return f"{quote(loss.text, 80)} from {quote(loss.title, 120)}"


def first_few(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    text = "; ".join(names[:_SHOWN])
    if len(names) > _SHOWN:
        text += f", and {len(names) - _SHOWN} more"
    return text
