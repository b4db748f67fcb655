"""Registers `rally-lint mcp` in a host's list of MCP servers, and takes it out."""

import json
import re

from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.hosts.program import Program
from rally_lint.hosts.settings_file import Json
from rally_lint.hosts.setup import ServerPlace
from rally_lint.ops.installing.drafts import COMMENT_MARKS, leave_settings, put_settings, settings_if_ours, settings_in
from rally_lint.ops.marked_blocks import remove_block, set_block
from rally_lint.text import toml

_NAME = "rally-lint"


def any_settings_in(draft: Draft) -> Json:
    """Of a JSON or a TOML file."""
    if not _is_toml(draft):
        return settings_in(draft)
    try:
        return toml.loads(draft.source.text)
    except toml.TomlError as error:
        raise RallyError(f"{draft.path} does not parse ({error}). Nothing was changed. Mend it first.") from None


def _is_toml(draft: Draft) -> bool:
    return draft.path.endswith(".toml")


def _servers_in(draft: Draft, place: ServerPlace) -> Json:
    servers = any_settings_in(draft).get(place.table, {})
    if not isinstance(servers, dict):
        raise RallyError(f"`{place.table}` in {draft.path} does not map names to servers. Mend it first.")
    return servers


def is_registered(draft: Draft, place: ServerPlace) -> bool:
    return _NAME in draft.source.text and _NAME in _servers_in(draft, place)


def add(draft: Draft, place: ServerPlace, program: Program, *, is_named: bool) -> None:
    """An entry that is there stays as the team tuned it. Only a program that `is_named` replaces its own."""
    servers = _servers_in(draft, place)
    present = servers.get(_NAME)
    if present is not None and not (is_named and isinstance(present, dict)):
        return
    words = [*program.words, "mcp"]
    start: Json = {"command": words} if place.is_one_list else {"command": words[0], "args": words[1:]}
    entry = start | (place.more if present is None else present) | start
    if entry == present:
        return
    if _is_toml(draft):
        _set_table(draft, place, entry, is_new=present is None)
    else:
        put_settings(draft, place.beside | settings_in(draft) | {place.table: servers | {_NAME: entry}})


def _set_table(draft: Draft, place: ServerPlace, entry: Json, *, is_new: bool) -> None:
    """In a marked block, which leaves the file's comments and layout alone."""
    if not is_new and COMMENT_MARKS[0] not in draft.source.text:
        raise RallyError(f"its entry in {draft.path} is your own, and stays.")
    before = draft.data
    if is_new:
        # JSON writes strings and lists of them as TOML does.
        lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in entry.items()]
        set_block(draft, COMMENT_MARKS, "".join([f"[{place.table}.{_NAME}]\n", *lines]))
    else:
        draft.replace_text(_with_start(draft.source.text, entry))
    try:
        is_as_meant = _servers_in(draft, place).get(_NAME) == entry
    except RallyError:
        is_as_meant = False
    if not is_as_meant:
        draft.replace_bytes(before)
        raise RallyError(f"`{place.table}` in {draft.path} is written in a form that takes no further table.")


def _with_start(text: str, entry: Json) -> str:
    before, mark, after = text.partition(COMMENT_MARKS[0])
    lines = after.split("\n")
    for key in ("command", "args"):
        index = next((index for index, line in enumerate(lines) if line.startswith(f"{key} = ")), None)
        if index is not None:
            lines[index] = f"{key} = {json.dumps(entry[key], ensure_ascii=False)}"
    return before + mark + "\n".join(lines)


def remove(draft: Draft, place: ServerPlace) -> None:
    if _is_toml(draft):
        _remove_table(draft, place)
        return
    rest = settings_if_ours(draft)
    servers = rest.get(place.table)
    if not isinstance(servers, dict) or _NAME not in servers:
        return
    del servers[_NAME]
    if not servers:
        del rest[place.table]
    leave_settings(draft, rest, place.beside)


def _remove_table(draft: Draft, place: ServerPlace) -> None:
    """A program or a person may have put other tables between our marks, or more of our entry after them."""
    if COMMENT_MARKS[0] not in draft.source.text:
        return
    text, wanted = draft.source.text, _others_in(draft, place)
    remove_block(draft, COMMENT_MARKS)
    if _holds_only(draft, place, wanted):
        return
    draft.replace_text(_without_our_tables(text, place))
    if not _holds_only(draft, place, wanted):
        raise RallyError(f"Take the entry `{_NAME}` and its marks out of {draft.path} by hand. Nothing was changed.")


def _others_in(draft: Draft, place: ServerPlace) -> Json:
    others = {name: entry for name, entry in _servers_in(draft, place).items() if name != _NAME}
    return any_settings_in(draft) | {place.table: others}


def _holds_only(draft: Draft, place: ServerPlace, wanted: Json) -> bool:
    try:
        return {place.table: {}} | any_settings_in(draft) == wanted
    except RallyError:
        return False


def _without_our_tables(text: str, place: ServerPlace) -> str:
    """A comment stays, since it may be about the next table."""
    kept, is_ours = [], False
    for line in text.splitlines(keepends=True):
        if re.match(r"\s*\[", line):
            is_ours = bool(re.match(rf"\s*\[{place.table}\.[\"']?{_NAME}[\"']?[.\]]", line))
        if line.strip() not in COMMENT_MARKS and (not is_ours or line.lstrip().startswith("#")):
            kept.append(line)
    return "".join(kept) if "".join(kept).strip() else ""
