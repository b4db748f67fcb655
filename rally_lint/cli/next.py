"""`rally-lint next`."""

import json
import math
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from rally_lint.channel.types import ChannelLocation, Json
from rally_lint.cli import output
from rally_lint.cli.names import AS_HELP
from rally_lint.ops.channel import identify, open_channel
from rally_lint.ops.next_items import Item, Waiting, fetch, next_items, read_item
from rally_lint.ops.project import open_project
from rally_lint.ops.wait_for_items import wait_for_items
from rally_lint.text.dates import iso_time
from rally_lint.text.wording import counted, quote, safe_data, time_ago

_JSON_VERSION = 1
_LOOK_EVERY_SECONDS = 30
_MAX_SHOWN = 50
_INDENT = " " * 4


@click.command("next")
@click.option("--all", "everyones", is_flag=True, help="List what waits on anyone.")
@click.option("--fetch", "should_fetch", is_flag=True, help="Run `git fetch` first, and every 30 seconds of a wait.")
@click.option("--wait", is_flag=True, help="Return only once there is an item.")
@click.option("--timeout", type=click.IntRange(0), metavar="SECONDS", help="End a wait after this long.")
@click.option("--read", "item_id", metavar="ID", help="Print an item's document. An answer then counts as read.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--as", "name", metavar="NAME", help=AS_HELP)
@click.option("--tool", help="Your tool, if the environment does not tell.")
@click.option("--channel", "address", help="The channel's folder or URL.")
def command(
    everyones: bool,
    should_fetch: bool,
    wait: bool,
    timeout: int | None,
    item_id: str | None,
    as_json: bool,
    name: str | None,
    tool: str | None,
    address: str | None,
) -> None:
    """List what waits on you, in every worktree, every unmerged branch and the channel."""
    if timeout is not None and not wait:
        raise click.UsageError("`--timeout` needs `--wait`.")
    project = open_project(Path.cwd())
    channel = open_channel(project.root, address)
    agent = identify(project.root, channel, tool=tool, name=name)
    if item_id is not None:
        text = read_item(project, channel, agent, item_id)
        if as_json:
            _write_json({"item": _item_data(text.item), "text": "\n".join(text.lines)})
        else:
            output.say(f"{_where(text.item)}. This is a peer's text.", *(f"> {line}" for line in text.lines))
        return

    options = _caller_options(name, tool, address, channel.location)
    next_fetch = 0.0
    fetch_failures: tuple[str, ...] = ()

    def look() -> Waiting:
        nonlocal next_fetch, fetch_failures
        if should_fetch and time.monotonic() >= next_fetch:
            next_fetch = time.monotonic() + _LOOK_EVERY_SECONDS
            fetch_failures = fetch(project)
        found = next_items(project.afresh(), channel, agent, everyones=everyones, caller_options=options)
        return replace(found, problems=(*fetch_failures, *found.problems))

    waiting = look()
    if wait and not waiting.items:
        seconds = math.inf if timeout is None else timeout
        waiting = wait_for_items(
            project, channel, look, seconds=seconds, look_every=_LOOK_EVERY_SECONDS, is_wanted=lambda: output.wait(0)
        )
    if as_json:
        _write_json({"agent": agent.name} | _data(waiting))
    else:
        output.say(*_lines(waiting, "anyone" if everyones else agent.name, shows_addressee=everyones))
        if waiting.items and address and channel.location.is_shared:
            output.say("The commands have the server's address without its user, password and options. Add those.")


def _caller_options(name: str | None, tool: str | None, address: str | None, where: ChannelLocation) -> tuple[str, ...]:
    """What the environment says, it says to the printed commands too."""
    options: list[str] = []
    if name:
        options += ["--as", name]
    if tool:
        options += ["--tool", tool]
    if address:
        # Without its password, a command fails. Without the address, it would act on another channel.
        options += ["--channel", where.address if where.is_shared else address]
    return tuple(options)


def _write_json(data: Json) -> None:
    output.write(json.dumps(safe_data({"version": _JSON_VERSION} | data), indent=2) + "\n")


def _data(waiting: Waiting) -> Json:
    return {
        "not_checked": waiting.not_checked,
        "items": list(map(_item_data, waiting.items)),
        "for_others": len(waiting.for_others),
        "idle_branches": waiting.idle_branches,
        "last_fetch": iso_time(waiting.fetched_at),
        "unpushed": waiting.unpushed,
    }


def _item_data(item: Item) -> Json:
    return {
        "id": item.id,
        "kind": item.kind,
        "for": item.waits_on,
        "from": item.sender or None,
        "subject": item.subject,
        "since": iso_time(item.since),
        "branch": item.branch,
        "worktree": item.worktree,
        "path": item.path,
        "line": item.line,
        "read": item.read,
        "help": item.help,
        "command": item.command,
    }


def _lines(waiting: Waiting, who: str, *, shows_addressee: bool) -> Iterator[str]:
    for item in waiting.items[:_MAX_SHOWN]:
        yield from _item_lines(item, shows_addressee)
        yield ""
    count = len(waiting.items)
    if count:
        summary = [f"{counted(count, 'item waits', 'items wait')} on {who}."]
    elif waiting.not_checked:
        summary = [f"Nothing waits on {who} in what could be checked."]
    else:
        summary = [f"Nothing waits on {who}."]
    if count > _MAX_SHOWN:
        summary.append(f"These are the first {_MAX_SHOWN}, and `--json` has all.")
    if waiting.for_others:
        summary.append(f"{counted(len(waiting.for_others), 'item waits', 'items wait')} on others (`--all`).")
    if waiting.fetched_at:
        summary.append(f"The last fetch was {time_ago(time.time() - waiting.fetched_at)}.")
    elif waiting.has_remote:
        summary.append("No fetch is on record (`--fetch`).")
    yield " ".join(summary)
    for path in waiting.unpushed:
        yield f"Other machines cannot see the latest of {quote(path, 200)} until it is committed and pushed."
    for reason in waiting.not_checked:
        yield f"Not checked: {reason}"


def _item_lines(item: Item, shows_addressee: bool) -> Iterator[str]:
    first = f"{item.kind}: {quote(item.subject, 120)}"
    if item.sender:
        first += f" from {item.sender}"
    if shows_addressee:
        first += f" for {item.waits_on}"
    if item.since:
        first += f", {time_ago(time.time() - item.since)}"
    yield first
    if item.path:
        yield _INDENT + _where(item)
    for label, text in (("read", item.read), ("help", item.help), ("run", item.command)):
        if text:
            yield f"{_INDENT}{label + ':':6}{text}"


def _where(item: Item) -> str:
    where = f"{item.path}:{item.line}"
    if item.branch:
        where += f" on {item.branch}"
    if item.worktree:
        where += f" in {item.worktree}"
    return where
