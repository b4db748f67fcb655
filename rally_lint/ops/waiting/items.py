"""One thing that waits on an agent, as every front end shows it."""

from dataclasses import dataclass, field

from rally_lint.ops.waiting.commands import Advice, Reply
from rally_lint.ops.waiting.places import Place
from rally_lint.ops.waiting.topics import ItemKind, Need
from rally_lint.text.keys import key_of
from rally_lint.text.wording import shorten

ID_LENGTH = 8
_MAX_SUBJECT = 120


@dataclass(frozen=True, kw_only=True)
class Item:
    # The same wherever its thread is, and for whoever asks.
    id: str
    kind: ItemKind
    # Names as the documents write them.
    waits_on: str
    sender: str
    subject: str
    since: float | None
    # These are None for what only the channel holds. `worktree` is set only for another one than the caller's.
    branch: str | None = None
    worktree: str | None = None
    path: str | None = None
    line: int | None = None
    # Whether it is in the caller's own checkout.
    is_here: bool = False
    # For another operation, which goes on to read it there.
    place: Place | None = field(default=None, compare=False, repr=False)
    # Who cannot deal with it, though `waits_on` may name their tool.
    barred: str = ""
    # For a POSIX shell: the command that deals with it, and one that shows what it is about.
    command: str
    read: str | None
    help: str | None
    reply: Reply | None = None
    # An escalation's, by which it is acknowledged.
    revision: int | None = None


def id_of(need: Need) -> str:
    # An answer must stay read when a merge moves it down its file.
    return key_of(need.kind, need.path, need.key or need.line, need.waits_on, need.sender, need.subject)[:ID_LENGTH]


def item_of(need: Need, item_id: str, advice: Advice, place: Place | None = None) -> Item:
    return Item(
        id=item_id,
        kind=need.kind,
        waits_on=need.waits_on,
        sender=need.sender,
        subject=shorten(need.subject, _MAX_SUBJECT),
        since=need.written_at,
        branch=place.branch.name if place and place.branch else None,
        worktree=str(place.folder) if place and place.folder and not place.is_here else None,
        path=need.path if place else None,
        line=need.line if place else None,
        is_here=place is not None and place.is_here,
        place=place,
        barred=need.barred,
        **advice._asdict(),
    )
