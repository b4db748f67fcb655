"""Finds the plain ways in which a shell command writes files. It runs nothing, and expands only globs and braces.

`shlex` will not do: it cannot tell a quoted `>` from a real one, and knows no here-documents.
"""

import os
import re
from collections.abc import Callable, Iterator

from rally_lint.hooks import patches
from rally_lint.hooks.event import Event
from rally_lint.hooks.writes import Write, files_at, removal
from rally_lint.text.patterns import lazy

_TOKEN = lazy(
    r"""\\\n|\#[^\n]*|(?P<sign>\d?>&|[\d&]?>>|[\d&]?>\|?|<<<|<<-?|<|[;&|()\n])"""
    r"""|(?P<word>(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()<>'"\\])+)""",
    re.DOTALL,
)
_WRAPPERS = {"sudo", "env", "command", "time", "nohup", "then", "do", "else", "{", "git"}
_REMOVERS = {"rm", "unlink", "remove-item", "del"}
_REPLACERS = {"tee", "truncate", "set-content", "out-file", "clear-content"}
_MOVERS = {"mv", "move-item"}
_COPIERS = {"cp", "copy-item"}
_HARMLESS = {"--cached", "--dry-run", "-whatif", "--no-clobber", "--help"}
# Longer ones are slow to follow and to expand, and macOS has none.
_MAX_PATH = 1024
Paths = Callable[[str], list[str]]


def writes(command: str, event: Event) -> list[Write]:
    found: list[Write] = []
    folders = [event.cwd]

    def paths(word: str) -> list[str]:
        return [path for one in _unbraced(word) for path in _matches(event.absolute(one, folders[-1]))]

    for words, redirections, body, end in _commands(command.replace("\0", "")):
        while words and (words[0] in _WRAPPERS or re.match(r"\w+=", words[0])):
            words = words[1:]
        if words[:1] == ["apply_patch"]:
            found += patches.writes(body or words[-1], lambda name: event.absolute(name, folders[-1]))
        elif words:
            found += _of_program(os.path.basename(words[0]).lower(), words[1:], paths)
        for sign, target in redirections:
            if target != "/dev/null":
                found += [_overwritten(path, appends=sign.endswith(">>")) for path in paths(target)]
        if len(words) > 1 and words[0] in ("cd", "pushd"):
            folders[-1] = to if len(to := event.absolute(words[-1], folders[-1])) <= _MAX_PATH else folders[-1]
        if end == "(":
            folders.append(folders[-1])
        elif end == ")" and len(folders) > 1:
            folders.pop()
    return found


def _unbraced(word: str) -> list[str]:
    braces = re.fullmatch(r"([^{}]*)\{([^{},]*,[^{}]*)\}([^{}]*)", word)
    return [braces[1] + choice + braces[3] for choice in braces[2].split(",")] if braces else [word]


def _matches(path: str) -> list[str]:
    if len(path) > _MAX_PATH or os.path.lexists(path) or not re.search(r"[*?[]", path):
        return [path]
    from glob import glob

    return glob(path) or [path]


def _commands(text: str) -> Iterator[tuple[list[str], list[tuple[str, str]], str, str]]:
    """Each simple command: its words, where it sends output, its here-document, and the sign that ends it."""
    text, at, pending, body = text + "\n", 0, "", ""
    words: list[str] = []
    redirections: list[tuple[str, str]] = []
    while token := _TOKEN.search(text, at):
        at = token.end()
        if token["word"]:
            word = re.sub(r"""'([^']*)'|"((?:\\.|[^"\\])*)"|\\(\W)(?!ai\b|build)""", _unquoted, token["word"])
            if pending in ("<<", "<<-"):
                start = max(text.find("\n", at), at)
                body, _, rest = re.sub(rf"\n\t*{re.escape(word)}\r?\n", "\0", text[start:], count=1).partition("\0")
                text, at = f"{text[at:start]}\n{rest}", 0
            elif ">" in pending and not pending.endswith("&"):
                redirections.append((pending, word))
            elif not pending:
                words.append(word)
            pending = ""
        elif (sign := token["sign"]) and sign in ";&|()\n":
            yield words, redirections, body, sign
            words, redirections, pending, body = [], [], "", ""
        elif sign:
            pending = sign


def _unquoted(found: re.Match[str]) -> str:
    return found[1] or found[2] or found[3] or ""


def _overwritten(path: str, *, appends: bool = False) -> Write:
    return Write(path, lambda read: f"{read(path) or ''}\n\nunknown\n" if appends else "", is_blind=True)


def _of_program(name: str, arguments: list[str], paths: Paths) -> list[Write]:
    flags = {word.lower() for word in arguments if word.startswith("-")}
    in_place = name in ("sed", "perl") and any(re.match(r"-[nrespluz0]*i|--in-place", flag) for flag in flags)
    if flags & _HARMLESS or not (in_place or name in _REMOVERS | _REPLACERS | _MOVERS | _COPIERS):
        return []
    at = next((at for at, word in enumerate(arguments) if word.lower() in ("-t", "-destination")), len(arguments))
    arguments = arguments[:at] + arguments[at + 2 :] + arguments[at + 1 : at + 2]
    named = [path for word in arguments if word and not word.startswith("-") for path in paths(word)]
    if name in _REMOVERS:
        return [removal(file) for path in named for file in files_at(path)]
    if in_place:
        return [_overwritten(path) for path in named if os.path.isfile(path)]
    if name in _REPLACERS:
        appends = any(re.fullmatch(r"-[ip]*a[ip]*|--?append", flag) for flag in flags)
        return [_overwritten(path, appends=appends) for path in named]
    return [write for source in named[:-1] for write in _copied(source, named[-1], moves=name in _MOVERS)]


def _copied(source: str, target: str, *, moves: bool) -> Iterator[Write]:
    target = os.path.join(target, os.path.basename(source)) if os.path.isdir(target) else target
    for file in files_at(source) if source != target else ():
        yield _copy(file, target + file[len(source) :])
        yield from [removal(file)] if moves else []


def _copy(source: str, target: str) -> Write:
    return Write(target, lambda read: read(source) or "")
