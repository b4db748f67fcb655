"""Reads the git commands that discard changes. What they would discard is for `ops/discards.py` to say."""

import os
import re

from rally_lint.ops.writes import Discard

DISCARDING = {"restore", "checkout", "switch", "reset", "clean"}
_OPTIONS_WITH_VALUE = {"-c", "--git-dir", "--work-tree", "--namespace"}
# With these, a command only shows or asks, or takes its paths from elsewhere.
_UNDECIDED = {"-h", "--help", "-p", "--patch", "--interactive", "--dry-run", "--pathspec-from-file"}
_WITH_VALUE = {"-s", "--source", "-e", "--exclude", "-b", "-B", "-c", "-C", "--create", "--orphan"}


def split_command(arguments: list[str]) -> tuple[list[str], str, list[str]]:
    """The folders of `-C`, the subcommand and its arguments. No subcommand if it is about another working tree."""
    folders = []
    words = iter(arguments)
    for word in words:
        if word.startswith(("--git-dir", "--work-tree")):
            break
        if word == "-C":
            folders.append(next(words, ""))
        elif word in _OPTIONS_WITH_VALUE:
            next(words, None)
        elif not word.startswith("-"):
            return folders, word, list(words)
    return [], "", []


class _Arguments:
    def __init__(self, arguments: list[str]) -> None:
        # Each option with its values. `-fd` counts as `-f` and `-d`.
        self.options: dict[str, list[str]] = {}
        self.operands: list[str] = []
        # What follows `--`.
        self.paths: list[str] = []
        words = iter(arguments)
        for word in words:
            if word == "--":
                self.paths = list(words)
            elif word == "-" or not word.startswith("-"):
                self.operands.append(word)
            else:
                *flags, (name, value) = _options_in(word)
                self.options |= {flag: [] for flag, _ in flags}
                if name in _WITH_VALUE and not value:
                    value = next(words, "")
                self.options.setdefault(name, []).append(value)

    def has(self, *names: str) -> bool:
        return any(name in self.options for name in names)

    def values(self, *names: str) -> list[str]:
        return [value for name in names for value in self.options.get(name, [])]


def _options_in(word: str) -> list[tuple[str, str]]:
    if word.startswith("--"):
        name, _, value = word.partition("=")
        return [(name, value)]
    found: list[tuple[str, str]] = []
    for index, letter in enumerate(word[1:], 2):
        if f"-{letter}" in _WITH_VALUE:
            return [*found, (f"-{letter}", word[index:])]
        found.append((f"-{letter}", ""))
    return found


def discard_of(command: str, arguments: list[str], folder: str) -> Discard | None:
    """None if the command discards nothing."""
    given = _Arguments(arguments)
    if command not in DISCARDING or given.has(*_UNDECIDED):
        return None
    if command == "clean":
        return _clean(given)
    if command == "restore":
        return _restore(given)
    if command == "checkout":
        return _checkout(given, folder)
    if given.has("--hard", "-f", "--force", "--discard-changes"):
        return Discard(source=_commit_in(given.operands), is_forced=True)
    return None


def saves_changes(command: str, arguments: list[str]) -> bool:
    if command == "stash":
        return arguments[:1] not in (["list"], ["show"])
    return command in ("add", "commit")


def is_foreseeable(discard: Discard, saved_by: set[str]) -> bool:
    """After the commands in `saved_by`, which have not run yet. `add` changes the index, and the others more."""
    reads_only_a_commit = discard.is_forced and not discard.patterns
    return not saved_by or (saved_by == {"add"} and reads_only_a_commit)


def _commit_in(operands: list[str]) -> str:
    commit = operands[0] if operands else ""
    return "@{-1}" if commit == "-" else commit


def _stage(given: _Arguments) -> str:
    if given.has("--ours"):
        return ":2"
    return ":3" if given.has("--theirs") else ""


def _clean(given: _Arguments) -> Discard | None:
    if given.has("-n", "-i") or not given.has("-f", "--force"):
        return None
    options = [f"--exclude={pattern}" for pattern in given.values("-e", "--exclude")]
    if given.has("-X"):
        options += ["--ignored", "--exclude-standard"]
    elif not given.has("-x"):
        options.append("--exclude-standard")
    return Discard(patterns=given.operands + given.paths, untracked=options, enters_folders=given.has("-d"))


def _restore(given: _Arguments) -> Discard | None:
    is_staged = given.has("-S", "--staged")
    if is_staged and not given.has("-W", "--worktree"):
        return None
    source = next(iter(given.values("-s", "--source")), "HEAD" if is_staged else _stage(given))
    return Discard(source=source, patterns=given.operands + given.paths, removes=not given.has("--overlay"))


def _checkout(given: _Arguments, folder: str) -> Discard | None:
    is_forced = given.has("-f", "--force")
    if given.paths:
        return Discard(source=_commit_in(given.operands) or _stage(given), patterns=given.paths)
    if not given.operands or given.operands == ["-"] or given.has("-b", "-B", "--orphan", "--detach"):
        return Discard(source=_commit_in(given.operands), is_forced=True) if is_forced else None
    first = given.operands[0]
    may_be_path = os.path.lexists(os.path.join(folder, first)) or re.search(r"[*?[:]", first)
    if len(given.operands) == 1 and not is_forced and not may_be_path:
        # A switch of branches, which git refuses if it would lose anything.
        return None
    return Discard(source=_stage(given), patterns=given.operands, may_begin_with_source=True, is_forced=is_forced)
