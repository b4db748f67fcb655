"""What `new` is asked for, and what a short form leaves to the branch, the thread and the caller's name."""

import posixpath
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from rally_lint.authoring.destination import as_thread_name, thread_name_for, title_for
from rally_lint.authoring.filling import Values
from rally_lint.authoring.new_template import NewTemplate
from rally_lint.coord import identity
from rally_lint.errors import RallyError
from rally_lint.hosts.names import host_named
from rally_lint.lint.options import CheckOptions
from rally_lint.lint.run import LintRun
from rally_lint.model.addressing import Reader
from rally_lint.model.requests import Note, exchanges, words_key
from rally_lint.ops.check import start_run
from rally_lint.ops.threads import Step, ThreadState
from rally_lint.ops.waiting.reading import notes_at
from rally_lint.project.base import default_branch
from rally_lint.project.project import Project
from rally_lint.review.thread_state import verdict_as_written
from rally_lint.text import spelling
from rally_lint.text.wording import listed, quote

# The fields that these kinds may have although their templates do not, each with its blank.
ADDRESS_FIELDS = {"From": "FROM", "To": "TO"}
ADDRESSED_KINDS = ("question", "failure-report")
_SIGNED_KINDS = ("handoff", "answer", *ADDRESSED_KINDS)
# The argument fills the first of these blanks that the template has, and that no option fills.
_ARGUMENT_BLANKS = ("QUESTION", "ANSWER", "SUBJECT", "TITLE", "NAME", "TASK", "DESCRIPTION")
_MAX_LISTED = 5


@dataclass(frozen=True, kw_only=True)
class NewRequest:
    # The name of a kind, or of a template.
    template: str
    # For each blank that is given, its values.
    values: Values
    # Where the caller is, which in a monorepo says whose document it is.
    folder: Path
    thread: str | None = None
    save: bool = False
    # The subject, or a question's or an answer's text. With one, the document is saved.
    argument: str | None = None
    # By default, whoever the environment and the project's git settings say.
    caller: identity.Caller | None = None


class ShortForm:
    """What the caller gives always stands."""

    def __init__(self, project: Project, request: NewRequest, template: NewTemplate) -> None:
        self._project = project
        self._request = request
        self._template = template
        self._kind = template.kind.name
        self.caller = request.caller or identity.caller(project.root)
        self._tool = self.caller.tool or identity.host_tool() or ""

    @property
    def name(self) -> str:
        """The caller's, as documents write it. Empty if nothing tells."""
        if self.caller.own_name:
            return self.caller.own_name
        host = host_named(self._tool)
        return host.title if host else self._tool

    @cached_property
    def _run(self) -> LintRun:
        return start_run(self._project, CheckOptions(no_baseline=True))

    @cached_property
    def threads(self) -> tuple[ThreadState, ...]:
        return tuple(ThreadState(turns, verdict_as_written(turns)) for turns in self._run.threads.all_threads())

    def spelt_out(self) -> NewRequest:
        request = self._with_argument(self._request)
        if self._kind == "answer":
            return self._answer(request)
        is_short_handoff = self._kind == "handoff" and request.save and "SUBJECT" not in self._request.values
        is_short_question = self._kind == "question" and (request.argument or "TO" in request.values)
        if request.thread is None and (is_short_handoff or is_short_question):
            request = replace(request, thread=self._thread_of_branch(request.values))
        if is_short_question and "TASK" not in request.values:
            request = replace(request, values={**request.values, "TASK": [self._title_of(request.thread or "")]})
        return request

    def defaults(self, request: NewRequest, thread: ThreadState | None) -> dict[str, list[str]]:
        """For the blanks that a request leaves, once it is spelt out."""
        if self._kind not in _SIGNED_KINDS or "FROM" in request.values:
            return {}
        is_saved = bool(request.thread or request.save)
        defaults = {}
        if self.name:
            defaults["FROM"] = [self.name]
        elif is_saved and (request.argument or self._kind == "answer"):
            defaults["FROM"] = [identity.USER]
        if self._kind == "handoff" and is_saved:
            defaults["READY_FOR_REVIEW"] = ["The changes above"]
            if thread and thread.last.kind == "review":
                defaults["TO"] = spelling.agent_names(thread.last.author)[:1]
                defaults["READY_FOR_REVIEW"] = ["The corrections that the review asked for"]
            elif thread and thread.awaits_review:
                defaults["TO"] = list(thread.acts_next)
        return defaults

    def thread_to_review(self) -> ThreadState | None:
        """The one that awaits a review. Of several, the one that this branch has added to, or that is the caller's."""
        found = [state for state in self.threads if state.awaits_review or self._has_blank_review(state)]
        if not found:
            # A second look at this branch's work, as after a stale approval.
            found = [state for state in self.threads if state.rounds and self._is_on_branch(state)]
        found = list(filter(self._is_on_branch, found)) or found
        if len(found) > 1 and self.name:
            found = [one for one in found if self._reader.is_addressed_by(one.last.recipient, one.last.author)]
        return found[0] if len(found) == 1 else None

    @staticmethod
    def _has_blank_review(state: ThreadState) -> bool:
        return state.last.kind == "review" and not state.last.status

    @property
    def _reader(self) -> Reader:
        return Reader(self.name or identity.USER, self._tool)

    def _with_argument(self, request: NewRequest) -> NewRequest:
        if request.argument is None:
            return request
        free = [blank for blank in _ARGUMENT_BLANKS if blank in self._template.blanks and blank not in request.values]
        if not free or not request.argument.strip():
            raise RallyError(f"{quote(request.argument)} fills no blank of this template. Give it with an option.")
        return replace(request, values={**request.values, free[0]: [request.argument]}, save=True)

    def _is_on_branch(self, state: ThreadState) -> bool:
        history = self._project.history
        return history is not None and any(turn.path in history.changed for turn in state.turns)

    @cached_property
    def _branch(self) -> str:
        """Empty on the default branch, and where there is none."""
        git = self._project.git
        ref = git.answer("symbolic-ref", "--quiet", "HEAD") if git else None
        if git is None or ref is None:
            return ""
        name, default = ref.removeprefix("refs/heads/"), default_branch(git)
        return "" if default is None or default.endswith(f"/{name}") else name

    def _thread_of_branch(self, values: Values) -> str | None:
        """A thread that is under way here goes on. A new one has the branch's name, or else its subject's.

        None for a handoff that has neither, which then gets a dated file of its own.
        """
        subject = next((values[blank][0] for blank in ("SUBJECT", "TASK", "QUESTION") if blank in values), "")
        under_way = [state for state in self.threads if self._is_under_way(state)]
        if self._kind == "handoff":
            under_way = list(filter(self._is_callers, under_way))
        alike = [state for state in under_way if words_key(state.title) == words_key(subject)]
        if not self._branch and self._kind == "handoff":
            # On the default branch, another subject is other work.
            under_way = [state for state in under_way if state.step is Step.CORRECT and not subject]
        chosen = alike or under_way
        if len(chosen) == 1:
            return as_thread_name(chosen[0].last.path)
        if self._branch or subject:
            return thread_name_for(self._branch or subject)
        if self._kind == "handoff":
            return None
        raise RallyError("There is no branch to name the thread after. Give a subject, or `--thread NAME`.")

    def _is_under_way(self, state: ThreadState) -> bool:
        if self._branch:
            return self._is_on_branch(state)
        return state.step in (Step.REVIEW, Step.CORRECT, Step.APPROVE)

    def _is_callers(self, state: ThreadState) -> bool:
        authors = [turn.author for turn in state.turns if turn.kind == "handoff"]
        given = self._request.values.get("FROM")
        reader = Reader(given[0], "") if given else self._reader
        return not authors or reader.is_named_in(authors[-1])

    def _title_of(self, thread: str) -> str:
        titles = (state.title for state in self.threads if as_thread_name(state.last.path) == thread)
        return next(titles, title_for(thread))

    def _answer(self, request: NewRequest) -> NewRequest:
        if not (request.thread or request.save or "ANSWER" in request.values):
            return request
        choices = self._open_requests(request)
        if len(choices) == 1:
            return replace(
                request,
                thread=as_thread_name(choices[0].path),
                values={**request.values, "SUBJECT": [choices[0].title]},
            )
        if choices and "SUBJECT" in request.values and request.thread:
            return request
        if choices:
            titles = listed([quote(one.title, 80) for one in choices[:_MAX_LISTED]], "and")
            raise RallyError(f"Several questions are open: {titles}. Name one with `--subject` and `--thread`.")
        if request.argument and not request.thread:
            raise RallyError("No such question is open in this checkout. `rally-lint next` finds those elsewhere.")
        return request

    def _open_requests(self, request: NewRequest) -> list[Note]:
        """Those in the named thread and with the named subject. Of several, those that were put to the caller."""
        summaries = ((path, self._run.files.summary(path)) for path in self._project.layout.checked_files)
        notes = [note for path, one in summaries if one and one.documents for note in notes_at(self._run, path)]
        found = [exchange.request for exchange in exchanges(notes) if exchange.is_open]
        if request.thread:
            found = [one for one in found if request.thread in (as_thread_name(one.path), _stem(one.thread))]
        if "SUBJECT" in request.values:
            found = [one for one in found if words_key(request.values["SUBJECT"][0]) in one.names]
        mine = [one for one in found if self._reader.is_addressed_by(one.recipient, one.author)]
        put_by_name = [one for one in mine if one.recipient]
        return next((choice for choice in (put_by_name, mine) if choice), found)


def _stem(path: str) -> str:
    return posixpath.basename(path.rstrip("/")).removesuffix(".md")
