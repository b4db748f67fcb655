"""Finds the plain ways in which a shell command writes files. It runs nothing, and expands only globs and braces."""

import os
import re
from glob import glob

from rally_lint.hooks.late import bash_tokens, patches
from rally_lint.hooks.late.shell_commands import Command, commands_of
from rally_lint.hosts.event import Event, text_at
from rally_lint.ops.writes import Write, copy, removal, unknown_addition, unknown_replacement

# Words that may stand before the program that matters.
_PREFIXES = {"sudo", "env", "command", "time", "nohup", "git"}
_KEYWORDS = {"if", "then", "elif", "else", "while", "until", "do", "{", "!"}
# PowerShell's names are here in lower case.
_REMOVERS = {"rm", "unlink", "remove-item", "del"}
_REPLACERS = {"tee", "truncate", "set-content", "out-file", "clear-content"}
_MOVERS = {"mv", "move-item"}
_COPIERS = {"cp", "copy-item"}
_STREAM_EDITORS = {"sed", "perl"}
_WRITERS = _REMOVERS | _REPLACERS | _MOVERS | _COPIERS | _STREAM_EDITORS | {"apply_patch"}
_HARMLESS_FLAGS = {"--cached", "--dry-run", "-whatif", "--no-clobber", "--help"}
_TARGET_FLAGS = ("-t", "-destination")
_IN_PLACE_FLAG = r"-[nrespluz0]*i|--in-place"
# Longer ones are slow to follow and to expand, and macOS has none.
_MAX_PATH = 1024


def writes(script: str, event: Event, problems: list[str]) -> list[Write]:
    script = script.replace("\0", "")
    if not _may_write(script):
        return []
    tokens, is_complete = bash_tokens.tokens_of(script)
    if not is_complete:
        problems.append(
            f"a shell command was checked only in part, as it took over {bash_tokens.MAX_SECONDS} s to read"
        )
    shell = _Shell(event)
    return [write for command in commands_of(tokens) for write in shell.run(command)]


def _may_write(script: str) -> bool:
    """Most commands only read, and need not wait for the parser to load."""
    if re.search(r">(?!&[\d-](?![\w./])|\s*/dev/null\b)", script):
        return True
    plain = re.sub(r"['\"]|\\\n", "", script).lower()
    programs = _WRITERS.intersection(re.findall(r"[\w-]+", plain))
    if programs - _STREAM_EDITORS:
        return True
    return bool(programs and re.search(_IN_PLACE_FLAG, plain))


class _Shell:
    """Follows the current folder from one command to the next."""

    def __init__(self, event: Event) -> None:
        self._event = event
        # The current folder of each open subshell.
        self._folders = [event.absolute(text_at(event.input, "workdir", "dir_path", "working_directory") or ".")]

    def run(self, command: Command) -> list[Write]:
        del self._folders[command.depth + 1 :]
        while len(self._folders) <= command.depth:
            self._folders.append(self._folders[-1])
        program, arguments = _program_and_arguments(command.words)
        found = []
        if program == "apply_patch":
            patch = command.here_document
            if not patch and arguments:
                patch = arguments[-1]
            found += patches.writes(patch, self._absolute)
        elif program in _WRITERS:
            found += self._program_writes(program, arguments)
        for operator, target in command.outputs:
            found += self._redirection_writes(operator, target)
        if program in ("cd", "pushd") and arguments:
            folder = self._absolute(arguments[-1])
            if len(folder) <= _MAX_PATH:
                self._folders[-1] = folder
        return found

    def _redirection_writes(self, operator: str, target: str) -> list[Write]:
        is_descriptor = operator == ">&" and (target.isdigit() or target == "-")
        if is_descriptor or target == "/dev/null":
            return []
        if operator.endswith(">>"):
            return [unknown_addition(path) for path in self._paths(target)]
        return [unknown_replacement(path) for path in self._paths(target)]

    def _program_writes(self, program: str, arguments: list[str]) -> list[Write]:
        flags = {word.lower() for word in arguments if word.startswith("-")}
        if flags & _HARMLESS_FLAGS:
            return []
        if program in _STREAM_EDITORS and not any(re.match(_IN_PLACE_FLAG, flag) for flag in flags):
            return []
        operands = [word for word in _with_target_last(arguments) if word and not word.startswith("-")]
        paths = [path for word in operands for path in self._paths(word)]
        if program in _REMOVERS:
            return [removal(path) for path in paths]
        if program in _STREAM_EDITORS:
            # One operand is the editor's script.
            return [unknown_replacement(path) for path in paths if os.path.isfile(path)]
        if program in _REPLACERS:
            if any(re.fullmatch(r"-[ip]*a[ip]*|--?append", flag) for flag in flags):
                return [unknown_addition(path) for path in paths]
            return [unknown_replacement(path) for path in paths]
        return [write for source in paths[:-1] for write in _copied(source, paths[-1], is_move=program in _MOVERS)]

    def _absolute(self, word: str) -> str:
        return self._event.absolute(word, self._folders[-1])

    def _paths(self, word: str) -> list[str]:
        paths = []
        for choice in _without_braces(word):
            # `\.` is a separator and a dot on Windows, and an escaped dot elsewhere.
            existing = _matches(self._absolute(choice))
            if not existing and "\\." in choice:
                existing = _matches(self._absolute(choice.replace("\\.", ".")))
            paths += existing or [self._absolute(choice)]
        return paths


def _program_and_arguments(words: list[str]) -> tuple[str, list[str]]:
    for index, word in enumerate(words):
        is_assignment = re.match(r"\w+=", word)
        if not is_assignment and word not in _PREFIXES and word not in _KEYWORDS:
            return os.path.basename(word).lower(), words[index + 1 :]
    return "", []


def _with_target_last(arguments: list[str]) -> list[str]:
    for index, word in enumerate(arguments):
        if word.lower() in _TARGET_FLAGS:
            target = arguments[index + 1 : index + 2]
            return arguments[:index] + arguments[index + 2 :] + target
    return arguments


def _without_braces(word: str) -> list[str]:
    braces = re.fullmatch(r"([^{}]*)\{([^{},]*,[^{}]*)\}([^{}]*)", word)
    if not braces:
        return [word]
    before, choices, after = braces.groups()
    return [before + choice + after for choice in choices.split(",")]


def _matches(pattern: str) -> list[str]:
    if os.path.lexists(pattern):
        return [pattern]
    if len(pattern) > _MAX_PATH:
        return []
    return glob(pattern)


def _copied(source: str, target: str, *, is_move: bool) -> list[Write]:
    if os.path.isdir(target):
        target = os.path.join(target, os.path.basename(source))
    if source == target:
        return []
    if is_move:
        return [copy(source, target), removal(source)]
    return [copy(source, target)]
