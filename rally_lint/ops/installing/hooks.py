"""Puts our hooks in a host's settings, or in a plugin of their own, and takes them out."""

import json
import posixpath
import re
import shlex

from rally_lint.errors import RallyError
from rally_lint.hosts import settings_file
from rally_lint.hosts.catalog import Host, text_file
from rally_lint.hosts.dialects import dialect_of
from rally_lint.hosts.program import USUAL, Program, hook_command
from rally_lint.hosts.setup import setup_of
from rally_lint.ops.installing.drafts import (
    COMMENT_MARKS,
    FILE_MARK,
    Drafts,
    as_remark,
    is_teams_own,
    leave_settings,
    put_settings,
    settings_if_ours,
    settings_in,
)
from rally_lint.ops.marked_blocks import remove_block, set_block
from rally_lint.text.patterns import lazy

_PROGRAM_IN_SCRIPT = lazy(r"(?ms)(?<=^const PROGRAM = )\[.*?\](?=;?$)")


def installed_programs(drafts: Drafts, host: Host) -> list[Program]:
    """What the host's hooks start. Empty if it has none of ours."""
    draft = drafts[host.settings_file]
    if not setup_of(host).script:
        return settings_file.our_programs(settings_if_ours(draft), drafts.root)
    found = _PROGRAM_IN_SCRIPT.search(draft.source.text)
    if not found:
        return []
    try:
        # A formatter may have added a comma.
        file, *rest = map(str, json.loads(re.sub(r",\s*\]$", "]", found[0])))
    except ValueError:
        raise RallyError(f"`PROGRAM` in {draft.path} is no JSON list of words. Mend it, or delete the file.") from None
    return [Program(file, shlex.join(rest))]


def add(drafts: Drafts, host: Host, named: Program | None) -> list[str]:
    """Gives what the user should be told."""
    setup, draft = setup_of(host), drafts[host.settings_file]
    program = named or next(iter(installed_programs(drafts, host)), USUAL)
    if not setup.script:
        put_settings(draft, settings_file.with_ours(settings_in(draft), host, named, drafts.root))
    elif is_teams_own(draft):
        return [f"{draft.path} is your own, and stays."]
    else:
        if named:
            # It refuses a program that is not ours, as for any host.
            hook_command(host, named, drafts.root)
        draft.replace_text(_PROGRAM_IN_SCRIPT.sub(lambda _: json.dumps(program.words), text_file(setup.script)))
    if setup.personal_settings:
        try:
            personal = drafts[setup.personal_settings]
            settings = settings_in(personal)
        except RallyError as error:
            return [f"{host.title} has no hooks when it starts in a subfolder: {as_remark(error)}"]
        # A program that the user has put there stays, as the team's does.
        wanted = named if settings_file.our_commands(settings) else program
        put_settings(personal, settings_file.with_ours(settings, host, wanted, drafts.root))
        folder, name = posixpath.split(setup.personal_settings)
        set_block(drafts[f"{folder}/.gitignore"], COMMENT_MARKS, f"/{name}\n")
    return []


def remove(drafts: Drafts, host: Host) -> None:
    setup = setup_of(host)
    if setup.script:
        if FILE_MARK in drafts[host.settings_file].source.text:
            drafts[host.settings_file].replace_bytes(b"")
        return
    for path in filter(None, (host.settings_file, setup.personal_settings)):
        settings = settings_if_ours(drafts[path])
        rest = settings_file.without_ours(settings)
        if rest != settings:
            leave_settings(drafts[path], rest, dialect_of(host).REQUIRED_SETTINGS)
    if setup.personal_settings:
        remove_block(drafts[f"{posixpath.dirname(setup.personal_settings)}/.gitignore"], COMMENT_MARKS)
