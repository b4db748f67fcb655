"""Reads git's configuration from its files, since starting git would cost the hook a third more time.

Only git can judge a conditional include or `git -c`, so it is asked when one of those sets what is wanted.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rally_lint.text.patterns import lazy

_ITEM = lazy(
    r"""[#;].*
    | \[ (?P<section>[\w.-]+) (?:[ \t]+ "(?P<subsection>(?:\\.|[^"\\\n])*)")? \]
    | (?P<key>[A-Za-z][\w-]*) [ \t]* (?:= (?P<value>(?: "(?:\\[\s\S]|[^"\\\n])*" | \\[\s\S] | [^"\\\n#;] )*) )?""",
    re.VERBOSE,
)
_QUOTE_OR_ESCAPE = lazy(r'"|\\([\s\S])')
_ESCAPES = {"n": "\n", "t": "\t", "b": "\b", "\n": ""}
_MAX_INCLUDE_DEPTH = 10
_GIT_TIMEOUT_SECONDS = 5


class Setting(NamedTuple):
    # As git prints it, such as `remote.origin.url`.
    name: str
    value: str
    # The file that holds it, if another file included that one.
    included_file: Path | None = None
    is_conditional: bool = False


def settings_named(root: Path, files: Sequence[str], pattern: str) -> list[Setting]:
    """Those whose whole name matches, in git's order, in which the last one counts. Raises `GitError`."""
    everything: list[Setting] = []
    for file in files:
        if not file.endswith("config.worktree") or _is_on(everything, "extensions.worktreeconfig"):
            everything += _settings_in(Path(file))
    found = [setting for setting in everything if re.fullmatch(pattern, setting.name)]
    if any(setting.is_conditional for setting in found) or _is_in_environment(pattern):
        return _asked_of_git(root, pattern, found)
    return found


def _is_on(settings: list[Setting], name: str) -> bool:
    values = [setting.value.lower() for setting in settings if setting.name == name]
    return bool(values) and values[-1] in ("true", "yes", "on", "1")


def _settings_in(file: Path, depth: int = 0, *, is_conditional: bool = False) -> Iterator[Setting]:
    try:
        text = os.fsdecode(file.read_bytes()).replace("\r\n", "\n")
    except OSError:
        return
    section = ""
    for item in _ITEM.finditer(text):
        if item["section"]:
            section = item["section"].lower()
            if item["subsection"] is not None:
                section += f".{item['subsection']}"
        if not item["key"]:
            continue
        name, value = f"{section}.{item['key'].lower()}", _value_of(item["value"])
        yield Setting(name, value, file if depth else None, is_conditional)
        is_include = name == "include.path" or (name.startswith("includeif.") and name.endswith(".path"))
        if is_include and depth < _MAX_INCLUDE_DEPTH:
            included = file.parent / os.path.expanduser(value)
            yield from _settings_in(included, depth + 1, is_conditional=is_conditional or name != "include.path")


def _value_of(written: str | None) -> str:
    if written is None:
        # A key that stands alone is switched on.
        return "true"
    return _QUOTE_OR_ESCAPE.sub(lambda found: _ESCAPES.get(found[1], found[1] or ""), written.strip(" \t"))


def _is_in_environment(pattern: str) -> bool:
    names = ("GIT_CONFIG_KEY_", "GIT_CONFIG_PARAMETERS")
    return any(re.search(pattern, os.environ[name], re.IGNORECASE) for name in os.environ if name.startswith(names))


def _asked_of_git(root: Path, pattern: str, candidates: list[Setting]) -> list[Setting]:
    from rally_lint.disk.git_process import GitProcess

    known = {(setting.name, setting.value): setting for setting in candidates}
    listed = os.fsdecode(GitProcess(root).output("config", "--list", "-z", timeout=_GIT_TIMEOUT_SECONDS))
    found = []
    for entry in listed.split("\0"):
        name, _, value = entry.partition("\n")
        if re.fullmatch(pattern, name):
            found.append(known.get((name, value), Setting(name, value)))
    return found
