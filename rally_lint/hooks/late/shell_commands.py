"""Gathers a script's tokens into simple commands."""

import re
from collections import deque

from rally_lint.hooks.late.bash_tokens import Token, TokenType
from rally_lint.text.patterns import lazy

# `\.` stays, because in a Windows path it begins a folder's name.
_QUOTING = lazy(r"""'([^']*)'|"((?:\\.|[^"\\])*)"|\\([^\w.])""", re.DOTALL)
_COMMAND_END = lazy(r"(?<!\\)\n|;")
_UNKNOWN_OUTPUT = "$(...)"
_FOLDER_NAMERS = (["pwd"], ["git", "rev-parse", "--show-toplevel"])


class Command:
    """One program's call. `depth` counts the subshells around it, each of which has its own current folder."""

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.here_document = ""
        # Its output goes to the next command.
        self.is_piped = False
        # Each word as typed, with the redirection that comes before it, if any.
        self._parts: list[tuple[str, str]] = []
        self._redirection = ""
        self._is_in_word = False

    def add_redirection(self, operator: str) -> None:
        self._redirection = operator
        self._is_in_word = False

    def add_text(self, text: str, *, touches_last: bool) -> None:
        if touches_last and self._is_in_word:
            self._redirection, beginning = self._parts.pop()
            text = beginning + text
        self._parts.append((self._redirection, text))
        self._redirection = ""
        self._is_in_word = True

    def name_substitution(self, inner: "Command") -> None:
        """Spells out the substitution that has just ended, as it would read in double quotes."""
        redirection, text = self._parts.pop()
        self._parts.append((redirection, f"{text.removesuffix(_UNKNOWN_OUTPUT)}$({' '.join(inner.words)})"))

    @property
    def words(self) -> list[str]:
        return [_unquoted(text) for operator, text in self._parts if not operator]

    @property
    def outputs(self) -> list[tuple[str, str]]:
        """Each operator that redirects output, with its target."""
        return [(operator, _unquoted(text)) for operator, text in self._parts if ">" in operator]


def _unquoted(word: str) -> str:
    return _QUOTING.sub(_meaning, word)


def _meaning(quoting: re.Match[str]) -> str:
    if quoting[2] is not None:
        # A script for an inner shell may have quotes of its own.
        return quoting[2].replace('\\"', '"')
    return quoting[quoting.lastindex or 0]


def commands_of(tokens: list[Token]) -> list[Command]:
    """In the order in which they would run. Some have no words."""
    finished: list[Command] = []
    # Commands whose arguments are being worked out by a substitution.
    interrupted: list[Command] = []
    awaiting_text: deque[Command] = deque()
    command = Command(0)
    for token in tokens:
        if _COMMAND_END.search(token.space_before):
            finished.append(command)
            command = Command(command.depth)
        if token.type is TokenType.WORD:
            command.add_text(token.text, touches_last=not token.space_before)
        elif token.type is TokenType.REDIRECTION:
            command.add_redirection(token.text)
            if token.text in ("<<", "<<-"):
                awaiting_text.append(command)
        elif token.type is TokenType.SUBSTITUTION_START:
            command.add_text(_UNKNOWN_OUTPUT, touches_last=not token.space_before)
            interrupted.append(command)
            command = Command(command.depth + 1)
        elif token.type is TokenType.SUBSTITUTION_END:
            finished.append(command)
            inner, command = command, interrupted.pop()
            if inner.words in _FOLDER_NAMERS:
                command.name_substitution(inner)
        elif token.type is TokenType.OPERATOR:
            command.is_piped = token.text == "|"
            finished.append(command)
            command = Command(max(0, command.depth + token.text.count("(") - token.text.count(")")))
        else:
            if awaiting_text:
                awaiting_text.popleft().here_document = token.text
            finished.append(command)
            command = Command(command.depth)
    return [*finished, command]
