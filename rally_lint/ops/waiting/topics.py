"""What one place says of each thread and run, whoever is asking. It is plain data, so that it can be saved."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, Self

from rally_lint.coord.run_state import live_path
from rally_lint.hosts.names import agent_keys
from rally_lint.model.piece_ids import are_two_parts
from rally_lint.model.requests import MAX_PATHS, Note, words_key
from rally_lint.model.run import BLOCKING, Run, Step, Verdict
from rally_lint.model.threads import Turn
from rally_lint.ops import threads
from rally_lint.ops.threads import ThreadState
from rally_lint.parse.document import ParsedFile
from rally_lint.text import spelling
from rally_lint.text.keys import key_of
from rally_lint.text.wording import shorten

ItemKind = Literal[
    "escalation", "verdict", "question", "failure", "answer", "revise", "review", "merge", "task", "message"
]
_MAX_TEXT = 120


class Need(NamedTuple):
    """Something that a document asks of someone."""

    kind: ItemKind
    waits_on: str
    sender: str
    subject: str
    path: str
    line: int
    # None where it runs to the end of its file.
    last_line: int | None = None
    written_at: float | None = None
    # Who cannot meet it, though `waits_on` may name their tool.
    barred: str = ""
    # For a verdict: its step, and the verdict that would meet it. The owner has none for a BLOCKED.
    step: str = ""
    reply: str = ""
    part: str = ""
    # The time in the verdict's own heading.
    logged_at: float | None = None
    # For a task: whether it is a start instruction, and the globs that this gives to its agent.
    is_start: bool = False
    owns: tuple[str, ...] = ()
    # For a handoff that its author has yet to finish.
    has_blanks: bool = False
    # For an answer: what tells it from others, wherever a merge moves it.
    key: str = ""


class Topic(NamedTuple):
    """One place's copy of a thread, or of a run."""

    # The first of them is the same in every copy.
    paths: Sequence[str]
    # Each of its documents or verdicts, as its kind and then enough words to know it in another copy.
    steps: Sequence[str]
    needs: Sequence[Need]
    title: str = ""
    is_run: bool = False
    # Stands for the words of its first handoff.
    opening: str = ""


class Reading(NamedTuple):
    topics: Sequence[Topic] = ()
    notes: Sequence[Note] = ()
    not_checked: Sequence[str] = ()
    # They have no times yet.
    handoffs: Sequence[Note] = ()

    @classmethod
    def restored(cls, saved: Sequence[Any]) -> Self:
        topics, notes, not_checked, handoffs = saved
        return cls(
            [
                Topic(paths, steps, [Need(*_hashable(need)) for need in needs], *rest)
                for paths, steps, needs, *rest in topics
            ],
            [Note(*_hashable(note)) for note in notes],
            not_checked,
            [Note(*note) for note in handoffs],
        )


def _hashable(saved: Sequence[Any]) -> list[Any]:
    """JSON makes a list of each tuple."""
    return [tuple(value) if isinstance(value, list) else value for value in saved]


def thread_topic(state: ThreadState) -> Topic:
    paths = list(dict.fromkeys(turn.path for turn in state.turns))
    needs = [*_cycle_needs(state), *_open_tasks(state)]
    opening = next((key_of(turn.words)[:16] for turn in state.turns if turn.kind == "handoff"), "")
    return Topic(paths, list(map(_step_of, state.turns)), needs, _short(state.title), opening=opening)


def handoffs_in(state: ThreadState) -> Iterator[Note]:
    for turn in state.turns:
        if turn.kind == "handoff":
            yield Note(
                kind=turn.kind,
                path=turn.path,
                line=turn.line,
                last_line=turn.line + turn.text.rstrip().count("\n"),
                thread=turn.path,
                author=_names(turn.author),
                recipient="",
                subject=_short(turn.subject),
                task="",
                text="",
                has_blanks=False,
                written_at=turn.moment.timestamp() if turn.moment else None,
                paths=turn.listed[:MAX_PATHS],
            )


def _step_of(turn: Turn) -> str:
    return " ".join([turn.kind, *sorted(agent_keys(turn.author)), words_key(_short(turn.heading))])


def _cycle_needs(state: ThreadState) -> Iterator[Need]:
    last = state.last
    handoff = next((turn for turn in reversed(state.turns) if turn.kind == "handoff"), None)
    if handoff is None or state.step is threads.Step.DONE:
        return
    author, reviewer = _names(handoff.author), _names(last.author)
    if state.awaits_review and "{{TO}}" in handoff.text:
        need = _need(state, handoff, "revise", author, "")
        yield need._replace(subject=f"{need.subject} (names no reviewer yet)", has_blanks=True)
    # A review that is still blank, or that the gate does not count, has not answered the handoff.
    elif state.awaits_review or not last.status or state.verdict is threads.Verdict.NOT_COUNTED:
        yield _need(state, handoff, "review", _names(handoff.recipient), author)._replace(barred=author)
    elif state.verdict is threads.Verdict.STALE:
        need = _need(state, last, "review", reviewer, author)
        yield need._replace(subject=f"{need.subject} (changed since its approval)", barred=author)
    elif state.step is threads.Step.MERGE:
        yield _need(state, last, "merge", author, reviewer)
    else:
        yield _need(state, last, "revise", author, reviewer)


def _open_tasks(state: ThreadState) -> Iterator[Need]:
    """A later document meets a task, unless it is by an agent who has another task in the thread."""
    assigned = {key for turn in state.turns if turn.kind == "task" for key in agent_keys(turn.recipient)}
    later_authors: set[frozenset[str]] = set()
    for turn in reversed(state.turns):
        if turn.kind != "task":
            later_authors.add(agent_keys(turn.author))
            continue
        others = assigned - agent_keys(turn.recipient)
        if all(authors & others for authors in later_authors):
            subject = turn.heading.partition(":")[2].strip() or turn.heading
            yield _need(state, turn, "task", _names(turn.recipient), "")._replace(subject=_short(subject))


def _need(state: ThreadState, turn: Turn, kind: ItemKind, waits_on: str, sender: str) -> Need:
    ends = [other.line - 1 for other in state.turns if other.path == turn.path and other.line > turn.line]
    written_at = turn.moment.timestamp() if turn.moment else None
    return Need(kind, waits_on, sender, _short(state.title), turn.path, turn.line, min(ends, default=None), written_at)


def run_topic(parsed: ParsedFile) -> Topic:
    run = Run(parsed.of_kind("coord")[0])
    steps = [f"verdict {words_key(_short(f'{one.verifier} {one.verdict} {one.steps}'))}" for one in run.verdicts]
    needs = [need for step in run.steps.values() for need in _verdict_needs(parsed, run, step)]
    # A run that was closed is a later state of the copies that are still live.
    return Topic([live_path(parsed.source.path), parsed.source.path], steps, needs, is_run=True)


def _verdict_needs(parsed: ParsedFile, run: Run, step: Step) -> Iterator[Need]:
    """One for each part of the step that has been blocked since it last passed."""
    if step.passed:
        return
    entries = [entry for entry in run.verdicts if step.id.casefold() in map(str.casefold, entry.steps)]
    last_blocks = {step.part_of(entry): entry for entry in entries if entry.verdict in BLOCKING}
    last_blocks |= {step.part_of(entry): entry for entry in step.blockers}
    for part, block in last_blocks.items():
        standing = [entry for entry in step.blockers if step.part_of(entry) == part]
        since = [one for one in entries[entries.index(block) :] if not are_two_parts(step.part_of(one), part)]
        if not standing and any(one in step.lifts and one.verdict != "RESOLVED" for one in since):
            continue
        fixes = [entry for entry in since if entry.verdict == "RESOLVED"]
        # RESOLVED leaves a BLOCKED standing, but it is the verifier's turn all the same.
        if fixes and all(entry.verdict == "BLOCKED" for entry in standing):
            entry, waits_on, reply = fixes[-1], block.verifier, "PASS"
        elif any(entry.verdict == "VARIANCE" for entry in standing):
            entry, waits_on, reply = block, step.owner, "RESOLVED"
        else:
            entry, waits_on, reply = block, step.owner, ""
        yield _verdict_need(parsed, entry, step.id, part)._replace(waits_on=_names(waits_on), reply=reply)


def _verdict_need(parsed: ParsedFile, entry: Verdict, step: str, part: str) -> Need:
    source = parsed.source
    return Need(
        kind="verdict",
        waits_on="",
        sender=_names(entry.verifier),
        subject=verdict_subject(entry.verdict, step_name(step, part), entry.node.string("Requested action")),
        path=source.path,
        line=source.position(entry.node.label.start)[0],
        last_line=source.position(entry.node.span.end)[0],
        barred=_names(entry.verifier),
        step=_short(step),
        part=_short(part),
        logged_at=entry.moment.timestamp() if entry.moment else None,
    )


def step_name(step: str, part: str) -> str:
    """As `coord verdict` takes it."""
    return f"{step} ({part})" if part else step


def verdict_subject(verdict: str, step: str, requested_action: str) -> str:
    subject = f"{verdict} on {step or 'the run'}"
    return _short(f"{subject}: {requested_action}" if requested_action else subject)


def _names(value: str) -> str:
    return _short(", ".join(spelling.agent_names(value)))


def _short(text: str) -> str:
    return shorten(text, _MAX_TEXT)
