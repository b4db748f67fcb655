"""Tells the user what `init` found of other conventions, and what is guarded."""

from collections.abc import Collection, Sequence

from rally_lint.authoring import config_text
from rally_lint.authoring.survey import FoundConvention
from rally_lint.text.wording import counted

_PATHS_NAMED = 4
_ROLE_NOUNS = {
    "instructions": ("file of instructions", "files of instructions"),
    "current": ("file of current state", "files of current state"),
    "log": ("log", "logs"),
    "record": ("record", "records"),
}


def what_was_found(found: Sequence[FoundConvention]) -> list[str]:
    notes = []
    for one in found:
        counts = [counted(len(one.files[role]), *nouns) for role, nouns in _ROLE_NOUNS.items() if role in one.files]
        notes.append(f"    {one.title}: {', '.join(counts) or 'no files yet'}.")
    return ["Found:", *notes] if notes else []


def what_is_guarded(found: Sequence[FoundConvention], guarded: Collection[str], config_file: str) -> list[str]:
    """`guarded` names the conventions that are in `guard-logs` once `init` is done."""
    notes = []
    logs = [path for one in found if one.name in guarded for path in one.logs]
    if logs:
        notes.append(f"Guarded: {_first_few(logs)}.")
        notes.append("    Losing an entry is an error in `rally-lint check`. Editing or archiving one is not.")
        notes.append("    `rally-lint install` adds the hook that stops such a write, and a merge driver.")
    trimmed = [path for one in found if one.name in guarded for path in one.trimmed_logs]
    if trimmed:
        notes.append(
            f"    In {counted(len(trimmed), 'log')} the convention drops old entries by design, and still may."
        )
    pruned = [path for one in found for path in one.pruned_logs]
    if pruned:
        notes.append(f"Not guarded, because the first lines say to prune: {_first_few(pruned)}.")
    left_out = [one for one in found if one.logs and one.name not in guarded]
    if left_out:
        paths = [path for one in left_out for path in one.logs]
        setting = config_text.setting("guard-logs", [*guarded, *(one.name for one in left_out)])
        notes.append(f"Not guarded: {_first_few(paths)}. {config_file} is yours, and is left as it is.")
        notes.append("    To guard them, run `rally-lint init --guard-logs`, which sets:")
        notes.append(f"    {setting}")
    if not notes:
        notes.append("There is no log to guard. The files are checked for what is dead, stale or unfinished.")
        notes.append("    `rally-lint memory add` starts a log of decisions, which is guarded from its first entry.")
    return notes


def _first_few(paths: Sequence[str]) -> str:
    text = ", ".join(paths[:_PATHS_NAMED])
    if len(paths) > _PATHS_NAMED:
        text += f" and {len(paths) - _PATHS_NAMED} more"
    return text
