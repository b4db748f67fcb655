"""Paths against agents."""

from collections.abc import Iterator
from functools import partial

from rally_lint.hosts.names import agent_key
from rally_lint.model import ownership
from rally_lint.site.markup import Html, badge, heading, joined, quiet, table, tag
from rally_lint.site.reports import Sheet
from rally_lint.site.view import View, page_of, shared_path
from rally_lint.text import spelling

_MAX_PATHS = 300


def build(view: View) -> Iterator[Sheet]:
    yield page_of("ownership"), "Ownership", partial(_body, view)


def _holdings(view: View) -> Iterator[tuple[str, str, str]]:
    """Pattern, agent and where that is said. Messages record the past, so they count only when nothing is live."""
    documents = view.documents
    live = [
        (path, peer.tool, "announced")
        for peer in view.status.peers
        for path in peer.paths
        if not view.status.owners.is_everyones(path)
    ]
    for parsed, run in documents.runs:
        pieces = (
            []
            if parsed.classification.archive_of == "coord"
            else [one for one in run.pieces if not one.is_marked_passed]
        )
        live += [
            (glob.text, ", ".join(spelling.agent_names(piece.owner)) or piece.id, piece.id)
            for piece in pieces
            if piece.packet
            for glob in piece.packet.entries("Owns")
        ]
    yield from live
    for parsed in [] if live else documents.files:
        writers = ownership.task_writers(parsed) + [
            one for found in parsed.of_kind("ownership-map") for one in ownership.map_writers(found)
        ]
        yield from ((pattern.text, writer.name, "assigned") for writer in writers for pattern in writer.patterns)


def _body(view: View) -> Html:
    by_path: dict[str, dict[str, set[str]]] = {}
    names: dict[str, str] = {}
    for pattern, agent, why in _holdings(view):
        names.setdefault(key := agent_key(agent), agent)
        by_path.setdefault(pattern, {}).setdefault(key, set()).add(why)
    paths = sorted(by_path)[:_MAX_PATHS]
    rows = []
    for path in paths:
        rivals = [
            other
            for other in paths
            if len(by_path[path].keys() | by_path[other].keys()) > 1 and shared_path(path, other)
        ]
        state = (
            badge("bad", f"overlaps {next((one for one in rivals if one != path), 'itself')}")
            if rivals
            else badge("good", "one writer")
        )
        rows.append(
            [
                tag("code", path),
                *(f"● {', '.join(sorted(by_path[path][key]))}" if key in by_path[path] else "" for key in names),
                state,
            ]
        )
    unowned = set(view.status.unowned)
    dirty = sorted(view.status.dirty, key=lambda path: path not in unowned)
    files = (
        [tag("code", path), badge("warn", "unowned") if path in unowned else badge("good", "owned or shared")]
        for path in dirty[:_MAX_PATHS]
    )
    return joined(
        table("Owners", ["Path", *names.values(), "State"], rows)
        or quiet("No session or unfinished piece owns a path."),
        quiet(f"{len(by_path) - _MAX_PATHS} more paths are not shown.") if len(by_path) > _MAX_PATHS else None,
        heading("Dirty files"),
        table("Dirty files", ["File", "State"], files) or quiet("None is known."),
    )
