"""Finds the plain ways in which a shell command writes files. It runs nothing, and expands only globs and braces."""

import os
import re
import time
from glob import glob

from rally_lint.hooks.late import bash_tokens, git_commands, patches, substitutions
from rally_lint.hooks.late.find_command import Find
from rally_lint.hooks.late.shell_commands import Command, commands_of
from rally_lint.hooks.late.shell_place import MAX_PATH, MOVING, Place
from rally_lint.hosts.event import Event, text_at
from rally_lint.ops.writes import Write, copy, removal, unknown_addition, unknown_replacement

# Programs that run the rest of their line, each with its options that take a value.
_PREFIXES = {
    "sudo": ("-u", "-g"),
    "env": ("-u",),
    "command": (),
    "exec": (),
    "time": (),
    "nohup": (),
    "nice": ("-n",),
    "timeout": ("-k", "-s"),
}
_SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "pwsh", "powershell", "cmd"}
_SCRIPT_FLAG = r"-[a-z]*c[a-z]?|-command|/c"
_MAX_NESTING = 5
_XARGS_OPTIONS_WITH_VALUE = ("-I", "-n", "-P", "-L", "-d", "-s")
_KEYWORDS = {"if", "then", "elif", "else", "while", "until", "do", "{", "!"}
# PowerShell's names are here in lower case.
_REMOVERS = {"rm", "unlink", "remove-item", "del"}
_REPLACERS = {"tee", "truncate", "set-content", "out-file", "clear-content"}
_MOVERS = {"mv", "move-item"}
_COPIERS = {"cp", "copy-item"}
_STREAM_EDITORS = {"sed", "perl"}
_WRITERS = _REMOVERS | _REPLACERS | _MOVERS | _COPIERS | _STREAM_EDITORS | {"apply_patch", "dd"}
_HARMLESS_FLAGS = {"--cached", "--dry-run", "-whatif", "--no-clobber", "--help"}
_TARGET_FLAGS = ("-t", "-destination")
_IN_PLACE_FLAG = r"-[nrespluz0]*i|--in-place"


def writes(script: str, event: Event, problems: list[str]) -> list[Write]:
    folder = event.absolute(text_at(event.input, "workdir", "dir_path", "working_directory") or ".")
    return _Shell(event, problems, folder).read(script.replace("\0", ""))


def _may_write(script: str) -> bool:
    """Most commands only read, and need not wait for the parser to load."""
    if re.search(r">(?!&[\d-](?![\w./])|\s*/dev/null\b)", script):
        return True
    plain = re.sub(r"['\"]|\\\n", "", script).lower()
    words = set(re.findall(r"[\w-]+", plain))
    programs = _WRITERS & words
    if programs - _STREAM_EDITORS or {"find", "-delete"} <= words:
        return True
    if "git" in words and not words.isdisjoint(git_commands.DISCARDING):
        return True
    return bool(programs and re.search(_IN_PLACE_FLAG, plain))


class _Shell:
    """Follows the current folder from one command to the next."""

    def __init__(self, event: Event, problems: list[str], folder: str, outer: "_Shell | None" = None) -> None:
        self._event = event
        self._problems = problems
        # The current folder of each open subshell.
        self._places = [Place(event, folder)]
        self._nesting: int = outer._nesting + 1 if outer else 0
        self._deadline: float = outer._deadline if outer else time.process_time() + bash_tokens.MAX_SECONDS
        # The git commands so far that have saved changes.
        self._saved_by: set[str] = outer._saved_by if outer else set()
        # The arguments of a `find` whose output goes to the present command.
        self._piped_find: list[str] | None = None

    def read(self, script: str) -> list[Write]:
        if self._nesting > _MAX_NESTING or not _may_write(script):
            return []
        is_late = self._nesting > 0 and time.process_time() > self._deadline
        tokens, is_complete = ([], False) if is_late else bash_tokens.tokens_of(script)
        if not is_complete:
            self._problems.append(
                f"a shell command was checked only in part, as it took over {bash_tokens.MAX_SECONDS} s to read"
            )
        return [write for command in commands_of(tokens) for write in self._run(command)]

    def _run(self, command: Command) -> list[Write]:
        del self._places[command.depth + 1 :]
        while len(self._places) <= command.depth:
            self._places.append(self._places[-1])
        program, arguments = _program_and_arguments(command.words)
        found = self._writes_of(program, arguments, command.here_document)
        self._piped_find = arguments if program == "find" and command.is_piped else None
        for operator, target in command.outputs:
            found += self._redirection_writes(operator, target)
        if program in MOVING:
            self._places[-1] = self._places[-1].after(program, arguments)
        return found

    @property
    def _folder(self) -> str:
        return self._places[-1].folder

    def _writes_of(self, program: str, arguments: list[str], here_document: str) -> list[Write]:
        if program == "apply_patch":
            return patches.writes(here_document or "".join(arguments[-1:]), self._absolute)
        if program in _SHELLS:
            return self._inner(self._folder).read(_script_in(program, arguments, here_document))
        if program == "eval":
            return self._inner(self._folder).read(" ".join(arguments))
        if program == "git":
            return self._git_writes(arguments)
        if program == "find":
            return self._find_writes(Find(arguments))
        if program == "xargs" and self._piped_find is not None:
            return self._find_writes(Find(self._piped_find, _after_options(arguments, _XARGS_OPTIONS_WITH_VALUE)))
        if program == "dd":
            return [unknown_replacement(self._absolute(word[3:])) for word in arguments if word.startswith("of=")]
        return self._program_writes(program, arguments) if program in _WRITERS else []

    def _inner(self, folder: str) -> "_Shell":
        return _Shell(self._event, self._problems, folder, self)

    def _git_writes(self, arguments: list[str]) -> list[Write]:
        folders, name, arguments = git_commands.split_command(arguments)
        folder = self._folder
        for one in folders:
            folder = Place(self._event, folder).absolute(one)
        if name in ("rm", "mv") and "-n" not in arguments:
            return self._inner(folder)._program_writes(name, arguments)
        if git_commands.saves_changes(name, arguments):
            self._saved_by.add(name)
        discard = git_commands.discard_of(name, arguments, folder)
        if discard is None or not git_commands.is_foreseeable(discard, self._saved_by):
            return []
        return [Write(folder, lambda _: None, discard=discard)]

    def _find_writes(self, find: Find) -> list[Write]:
        found = []
        for place, command in find.actions.items():
            program, arguments = _program_and_arguments(command)
            if program not in _REMOVERS | _REPLACERS | _STREAM_EDITORS or "{}" not in arguments:
                continue
            flags = [word for word in arguments if word.startswith("-")]
            takes_folders = program in _REMOVERS and any(re.match(r"-[a-z]*r|--rec", flag.lower()) for flag in flags)
            for start in find.starts:
                for path in self._paths(start):
                    shown = start if path == self._absolute(start) else os.path.relpath(path, self._folder)
                    for write in _changes(program, arguments, [path]):
                        write.only_if = find.chooser(place, shown, path, takes_folders=takes_folders)
                        found.append(write)
        return found

    def _redirection_writes(self, operator: str, target: str) -> list[Write]:
        is_descriptor = operator == ">&" and (target.isdigit() or target == "-")
        if is_descriptor or target == "/dev/null":
            return []
        if operator.endswith(">>"):
            return [unknown_addition(path) for path in self._paths(target)]
        return [unknown_replacement(path) for path in self._paths(target)]

    def _program_writes(self, program: str, arguments: list[str]) -> list[Write]:
        operands = [word for word in _with_target_last(arguments) if word and not word.startswith("-")]
        paths = [path for word in operands for path in self._paths(word)]
        if program in _STREAM_EDITORS:
            # One operand is the editor's script.
            paths = list(filter(os.path.isfile, paths))
        return _changes(program, arguments, paths)

    def _absolute(self, word: str) -> str:
        return self._places[-1].absolute(word)

    def _paths(self, word: str) -> list[str]:
        paths = []
        for choice in _without_braces(word):
            # `\.` is a separator and a dot on Windows, and an escaped dot elsewhere.
            existing = _matches(self._absolute(choice))
            if not existing and "\\." in choice:
                existing = _matches(self._absolute(choice.replace("\\.", ".")))
            paths += existing or [self._absolute(choice)]
        return paths


def _changes(program: str, arguments: list[str], paths: list[str]) -> list[Write]:
    flags = {word.lower() for word in arguments if word.startswith("-")}
    if flags & _HARMLESS_FLAGS:
        return []
    if program in _REMOVERS:
        return [removal(path) for path in paths]
    if program in _STREAM_EDITORS:
        is_in_place = any(re.match(_IN_PLACE_FLAG, flag) for flag in flags)
        finds = substitutions.finder(program, arguments)
        return [unknown_replacement(path, only_where=finds) for path in paths if is_in_place]
    if program in _REPLACERS:
        if any(re.fullmatch(r"-[ip]*a[ip]*|--?append", flag) for flag in flags):
            return [unknown_addition(path) for path in paths]
        return [unknown_replacement(path) for path in paths]
    if "-n" in flags and paths and os.path.isfile(paths[-1]):
        return []
    return [write for source in paths[:-1] for write in _copied(source, paths[-1], is_move=program in _MOVERS)]


def _program_and_arguments(words: list[str]) -> tuple[str, list[str]]:
    # The options that take a value, of the last prefix. None before any prefix.
    with_value: tuple[str, ...] | None = None
    for index, word in enumerate(words):
        # A backslash before a name only skips its alias.
        name = os.path.basename(word).removeprefix("\\").lower().removesuffix(".exe")
        if name in _PREFIXES:
            with_value = _PREFIXES[name]
        elif with_value is not None and (re.match(r"-|\d", word) or words[index - 1] in with_value):
            continue
        elif not re.match(r"\w+=", word) and word not in _KEYWORDS:
            return name, words[index + 1 :]
    return "", []


def _after_options(words: list[str], with_value: tuple[str, ...]) -> list[str]:
    for index, word in enumerate(words):
        is_value = index > 0 and words[index - 1] in with_value
        if not word.startswith("-") and not is_value:
            return words[index:]
    return []


def _script_in(shell: str, arguments: list[str], here_document: str) -> str:
    """Empty for a script that is in a file."""
    for index, word in enumerate(arguments):
        if re.fullmatch(_SCRIPT_FLAG, word.lower()):
            rest = [one for one in arguments[index + 1 :] if one != "--"]
            return " ".join(rest if shell in ("pwsh", "powershell", "cmd") else rest[:1])
    return here_document if all(word.startswith("-") for word in arguments) else ""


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
    if len(pattern) > MAX_PATH:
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
