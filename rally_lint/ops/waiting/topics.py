"""What one place says of each thread and run, whoever is asking. It is plain data, so that it can be saved."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, Self

from rally_lint.hosts.names import agent_keys
from rally_lint.model.requests import Note, words_key
from rally_lint.model.run import Run, Step
from rally_lint.model.threads import Turn
from rally_lint.ops import threads
from rally_lint.ops.threads import ThreadState
from rally_lint.parse.document import ParsedFile
from rally_lint.text import spelling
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


class Topic(NamedTuple):
    """One place's copy of a thread, or of a run."""

    # The first of them is the same in every copy.
    paths: Sequence[str]
    # Each of its documents or verdicts, as its kind and then enough words to know it in another copy.
    steps: Sequence[str]
    needs: Sequence[Need]
    title: str = ""
    is_run: bool = False


class Reading(NamedTuple):
    topics: Sequence[Topic] = ()
    notes: Sequence[Note] = ()
    not_checked: Sequence[str] = ()

    @classmethod
    def restored(cls, saved: Sequence[Any]) -> Self:
        topics, notes, not_checked = saved
        return cls(
            [Topic(paths, steps, [Need(*need) for need in needs], *rest) for paths, steps, needs, *rest in topics],
            [Note(*note) for note in notes],
            not_checked,
        )


def thread_topic(state: ThreadState) -> Topic:
    paths = list(dict.fromkeys(turn.path for turn in state.turns))
    needs = [*_cycle_needs(state), *_open_tasks(state)]
    return Topic(paths, list(map(_step_of, state.turns)), needs, _short(state.title))


def _step_of(turn: Turn) -> str:
    return " ".join([turn.kind, *sorted(agent_keys(turn.author)), words_key(_short(turn.heading))])


def _cycle_needs(state: ThreadState) -> Iterator[Need]:
    last = state.last
    handoff = next((turn for turn in reversed(state.turns) if turn.kind == "handoff"), None)
    if handoff is None or state.step is threads.Step.DONE:
        return
    author, reviewer = _names(handoff.author), _names(last.author)
    # A review that is still blank, or that the gate does not count, has not answered the handoff.
    if state.awaits_review or not last.status or state.verdict is threads.Verdict.NOT_COUNTED:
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
    return Topic([parsed.source.path], steps, needs, is_run=True)


def _verdict_needs(parsed: ParsedFile, run: Run, step: Step) -> Iterator[Need]:
    entries = [entry for entry in run.verdicts if step.id.casefold() in map(str.casefold, entry.steps)]
    blocks = step.blockers or [entry for entry in entries if entry.verdict in ("VARIANCE", "BLOCKED")]
    if step.passed or not blocks:
        return
    block = blocks[-1]
    since = run.verdicts[run.verdicts.index(block) :]
    fixes = [entry for entry in since if entry in entries and entry.verdict == "RESOLVED"]
    # RESOLVED leaves a BLOCKED standing, but it is the verifier's turn all the same.
    if fixes and all(entry.verdict == "BLOCKED" for entry in step.blockers):
        entry, waits_on, reply = fixes[-1], block.verifier, "PASS"
    elif any(entry.verdict == "VARIANCE" for entry in step.blockers):
        entry, waits_on, reply = block, step.owner, "RESOLVED"
    else:
        entry, waits_on, reply = block, step.owner, ""
    source = parsed.source
    yield Need(
        kind="verdict",
        waits_on=_names(waits_on),
        sender=_names(entry.verifier),
        subject=verdict_subject(entry.verdict, step.id, entry.node.string("Requested action")),
        path=source.path,
        line=source.position(entry.node.label.start)[0],
        last_line=source.position(entry.node.span.end)[0],
        barred=_names(entry.verifier),
        step=_short(step.id),
        reply=reply,
    )


def verdict_subject(verdict: str, step: str, requested_action: str) -> str:
    subject = f"{verdict} on {step or 'the run'}"
    return _short(f"{subject}: {requested_action}" if requested_action else subject)


def _names(value: str) -> str:
    return _short(", ".join(spelling.agent_names(value)))


def _short(text: str) -> str:
    return shorten(text, _MAX_TEXT)
