"""Each thread, question and failure report as a conversation, read wherever it has got furthest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from rally_lint.errors import RallyError, UnreadableError
from rally_lint.model.requests import ANSWER, FAILURE, QUESTION, Note, exchanges, notes_in
from rally_lint.ops.documents import Documents, files_to_show
from rally_lint.ops.next_items import Item
from rally_lint.ops.remarks import Remark, remarks_in
from rally_lint.ops.threads import Step, ThreadState, threads_in
from rally_lint.ops.waiting.places import Place
from rally_lint.ops.waiting.reading import open_place
from rally_lint.parse.document import ParsedFile
from rally_lint.text.keys import key_of
from rally_lint.text.wording import counted

__all__ = ["Conversation", "Conversations", "Remark", "conversations"]

_MAX_PLACES = 100


@dataclass(frozen=True, kw_only=True)
class Conversation:
    title: str
    # The first is the same wherever the conversation is.
    paths: tuple[str, ...]
    remarks: tuple[Remark, ...]
    # None if it has only questions, answers and reports.
    state: ThreadState | None
    # What `next` lists for it.
    items: tuple[Item, ...] = ()
    is_here: bool = True
    branch: str | None = None
    worktree: str | None = None

    @property
    def is_open(self) -> bool:
        return bool(self.items) or (self.state is not None and self.state.step is not Step.DONE)


@dataclass(frozen=True)
class Conversations:
    # Those in which something waits come first, the most urgent at the top.
    all: tuple[Conversation, ...]
    not_checked: tuple[str, ...]
    # What was read in each place, under a key that stands for its content. The next call uses it again.
    read: Mapping[object, Sequence[Conversation]]


def conversations(documents: Documents, items: Sequence[Item], earlier: Conversations | None = None) -> Conversations:
    """Those of this checkout, and those in which one of the items waits in another worktree or on another branch."""
    items_here: list[Item] = []
    items_elsewhere: dict[Place, list[Item]] = {}
    for item in items:
        if item.place is None or item.kind == "verdict":
            continue
        if item.place.is_here:
            items_here.append(item)
        else:
            items_elsewhere.setdefault(item.place, []).append(item)

    known = earlier.read if earlier else {}
    read: dict[object, Sequence[Conversation]] = {}
    elsewhere: list[Conversation] = []
    not_checked = []
    for place, its_items in list(items_elsewhere.items())[:_MAX_PLACES]:
        paths = sorted({item.path or "" for item in its_items})
        key = key_of(place.commit, place.fork.base, str(place.folder), place.uncommitted, paths)
        try:
            read[key] = known.get(key) or _read_in(documents, place, paths)
        except (RallyError, UnreadableError, OSError) as error:
            not_checked.append(f"the threads in {place.label} ({error})")
            continue
        elsewhere += (one for one in _with_items(read[key], its_items) if one.items)
    if len(items_elsewhere) > _MAX_PLACES:
        unread = counted(len(items_elsewhere) - _MAX_PLACES, "more branch or worktree", "more branches or worktrees")
        not_checked.append(f"the text of the threads in {unread}")

    read[documents.made_at] = known.get(documents.made_at) or _grouped(documents.files, documents.threads)
    further_elsewhere = {one.paths[0] for one in elsewhere}
    here = _with_items(read[documents.made_at], items_here)
    here = [one for one in here if one.items or one.paths[0] not in further_elsewhere]
    urgency = {item.id: place for place, item in enumerate(items)}

    def order(one: Conversation) -> tuple[int, bool]:
        return urgency[one.items[0].id] if one.items else len(items), not one.is_open

    return Conversations(tuple(sorted([*here, *elsewhere], key=order)), tuple(not_checked), read)


def _read_in(documents: Documents, place: Place, paths: Sequence[str]) -> list[Conversation]:
    project = open_place(documents.project, place)
    run, layout = documents.start_run(project), project.layout
    folders = {layout.classify(path).thread_folder for path in paths} - {None}
    wanted = {*paths, *(path for path in layout.checked_files if layout.classify(path).thread_folder in folders)}
    states = threads_in(run, wanted).states
    wanted |= {turn.path for state in states for turn in state.turns}
    return _grouped(files_to_show(run, sorted(wanted)), states)


def _with_items(found: Iterable[Conversation], items: Sequence[Item]) -> list[Conversation]:
    """The items are all of one place, and say where that is."""
    by_path: dict[str | None, list[Item]] = {}
    for item in items:
        by_path.setdefault(item.path, []).append(item)
    result = []
    for one in found:
        own = tuple(chain.from_iterable(by_path.get(path, ()) for path in one.paths))
        if own:
            one = replace(one, items=own, is_here=own[0].is_here, branch=own[0].branch, worktree=own[0].worktree)
        result.append(one)
    return result


def _grouped(files: Sequence[ParsedFile], states: Sequence[ThreadState]) -> list[Conversation]:
    by_path = {parsed.source.path: parsed for parsed in files}
    notes = [note for parsed in files for note in notes_in(parsed)]
    groups = _files_of_each_exchange(notes)
    in_threads = {turn.path for state in states for turn in state.turns}
    found = []
    for state in states:
        paths = list(dict.fromkeys(turn.path for turn in state.turns if turn.path in by_path))
        for path in list(paths):
            beside = groups.pop(by_path[path].classification.thread_folder or path, [])
            _put_by_name(paths, (other for other in beside if other not in in_threads))
        if paths:
            found.append(_conversation(state.title, paths, by_path, state))
    titles = {note.path: note.title for note in reversed(notes)}
    for paths in groups.values():
        found.append(_conversation(titles[paths[0]] or paths[0], paths, by_path, None))
    return found


def _files_of_each_exchange(notes: Sequence[Note]) -> dict[str, list[str]]:
    """By thread. An answer that stands alone in its file goes with its question."""
    asking = {note.thread for note in notes if note.kind in (QUESTION, FAILURE)}
    answering = {note.thread for note in notes if note.kind == ANSWER}
    goes_with = {one.answer.thread: one.request.thread for one in exchanges(notes) if one.answer}
    groups: dict[str, list[str]] = {}
    for note in sorted(notes, key=lambda note: note.thread not in asking):
        if note.thread in asking:
            groups.setdefault(note.thread, []).append(note.path)
        elif note.thread in answering:
            groups.setdefault(goes_with.get(note.thread, note.thread), []).append(note.path)
    return {thread: list(dict.fromkeys(paths)) for thread, paths in groups.items()}


def _put_by_name(paths: list[str], others: Iterable[str]) -> None:
    """The thread's first file stays first."""
    for other in others:
        later = (place for place, path in enumerate(paths) if place and path > other)
        paths.insert(next(later, len(paths)), other)


def _conversation(
    title: str, paths: Sequence[str], files: Mapping[str, ParsedFile], state: ThreadState | None
) -> Conversation:
    remarks = tuple(remark for path in paths for remark in remarks_in(files[path]))
    return Conversation(title=title, paths=tuple(paths), remarks=remarks, state=state)
