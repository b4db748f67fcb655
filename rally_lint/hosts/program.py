"""How a host starts rally-lint: what `--program` says, and the command that is written for each host."""

import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from rally_lint.errors import RallyError
from rally_lint.hosts.catalog import Host
from rally_lint.hosts.setup import setup_of
from rally_lint.text.patterns import lazy

# sh and Windows PowerShell both read this. The latter has no `||`.
_SUCCEED = "; exit 0"
_HOOK_COMMAND = lazy(rf"(?s)(?:& )?(.*rally[-_]lint(?:\.exe)?[\"']?) hook(?: --host[ =]\w+)?(?:{_SUCCEED})?")
_TOP_OF_CHECKOUT = lazy(r'^"\$\(git (?:-C "\$\w+" )?rev-parse --show-toplevel\)"/')
_ABSOLUTE = lazy(r"[/\\~]|[A-Za-z]:[/\\]")
_WINDOWS_PATH = lazy(r"[A-Za-z]:[/\\]|[^\s\"'$]*\\[^\s\"']")
# A path that has spaces and no quotes ends at `.exe` or at our name, unless an option or another path comes first.
_PATH_WITH_SPACES = lazy(r"[^\s/\\]*[/\\](?:(?! [-/]| [A-Za-z]:).)*?(?:\.exe|[/\\]rally-lint)(?= |$)")
_NEEDS_A_SHELL = lazy(r"[$`]|^\w+=|&&|;")


class Program(NamedTuple):
    # A name on PATH, an absolute path, or a path from the project's root. Empty if only a shell can tell.
    file: str
    # What follows it, as it was typed.
    rest: str = ""

    @property
    def is_relative(self) -> bool:
        return "/" in self.file.replace("\\", "/") and not _ABSOLUTE.match(self.file)

    @property
    def text(self) -> str:
        """For a shell."""
        return f"{_quoted(self.file)} {self.rest}".strip()

    @property
    def words(self) -> list[str]:
        """For a host that starts it with no shell."""
        if not self.file or self.file.startswith("~") or _NEEDS_A_SHELL.search(self.rest):
            return ["sh", "-c", f'{self.text} "$@"', "sh"]
        return [self.file, *_split(self.rest)]


USUAL = Program("rally-lint")


def read_program(text: str, root: Path) -> Program:
    """From `--program`, or from a command that any version has written."""
    text = _TOP_OF_CHECKOUT.sub("./", text.strip())
    path = _PATH_WITH_SPACES.match(text)
    if os.path.isfile(root / text):
        file, rest = text, ""
    elif _NEEDS_A_SHELL.search(text):
        return Program("", text)
    elif path and not re.search("[\"']|\\\\ ", path[0]):
        file, rest = path[0], text[path.end() :]
    elif _WINDOWS_PATH.match(text):
        file, _, rest = text.partition(" ")
    else:
        file, rest = _first_word(text)
    # On Windows, forward slashes need no quotes in any shell.
    return Program(re.sub(r"^\./(?=.*/)", "", file.replace(os.sep, "/")), rest.strip())


def _first_word(text: str) -> tuple[str, str]:
    first = re.findall(r"""^(?:"[^"]*"|'[^']*'|\\.|\S)*""", text)[0]
    return "".join(_split(first)), text[len(first) :]


def _split(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise RallyError(f"The command `{text}` cannot run ({error}).") from None


def _quoted(file: str) -> str:
    """Double quotes are the ones that sh, cmd and PowerShell all know."""
    if file.startswith("~/"):
        return f"~/{_quoted(file[2:])}"
    if re.fullmatch(r"[\w@%+:,./~-]*", file):
        return file
    if re.search(r'[$`"]|\\\\', file):
        return shlex.quote(file)
    return f'"{file}"'


def program_in(command: str) -> str | None:
    """The text before `hook`. None if the command is not ours."""
    found = _HOOK_COMMAND.fullmatch(command)
    return found[1] if found else None


def hook_command(host: Host, program: Program, root: Path) -> str:
    setup = setup_of(host)
    start = program.text
    if program.is_relative and not setup.starts_hooks_in_root:
        start = _from_any_folder(host, program, root)
    command = f"{start} hook"
    is_told_by_its_events = host.recognition.get("is_default") or host.recognition.get("certain_keys")
    if not is_told_by_its_events:
        command += f" --host {host.id}"
    if program_in(command) is None:
        raise RallyError("`--program` must end in `rally-lint` or `rally_lint`, so that `uninstall` can know it.")
    if setup.must_succeed:
        command += _SUCCEED
    if setup.uses_powershell and _WINDOWS_PATH.match(program.file):
        return for_powershell(command)
    return command


def for_powershell(command: str) -> str:
    """It takes a quoted path for a mere string, unless `&` comes first."""
    return f"& {command}" if command.startswith(("'", '"')) else command


def _from_any_folder(host: Host, program: Program, root: Path) -> str:
    if not (root / ".git").exists():
        return program._replace(file=(root / program.file).as_posix()).text
    # The folder where the session began is still in the project after the agent's shell has left it.
    start = f'-C "${host.project_folder_variable}" ' if host.project_folder_variable else ""
    return f'"$(git {start}rev-parse --show-toplevel)"/{program.text}'
