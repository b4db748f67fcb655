"""Makes a document from its template, with what git and its thread already know."""

from dataclasses import dataclass
from functools import cached_property

from rally_lint import engine
from rally_lint.authoring import destination
from rally_lint.authoring.filling import Values, filled, with_field, without_unused_parts
from rally_lint.authoring.new_template import blanks_in, option_for, template_named
from rally_lint.context import Context
from rally_lint.coord.identity import caller
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError
from rally_lint.hosts.names import host_named
from rally_lint.lint.options import CheckOptions
from rally_lint.memory.files import memory_path
from rally_lint.model.review_words import agents_in
from rally_lint.model.threads import DIGEST_FIELD, Turn, thread_file
from rally_lint.ops.check import check_draft
from rally_lint.ops.check_text import refuse_tokens_in
from rally_lint.ops.new_request import ADDRESS_FIELDS, ADDRESSED_KINDS, NewRequest, ShortForm
from rally_lint.ops.plan import Plan
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import parse
from rally_lint.project import clock
from rally_lint.project.project import Project
from rally_lint.results import Diagnostic, Part
from rally_lint.review import signing
from rally_lint.review.change import Change
from rally_lint.review.content_digest import content_digest
from rally_lint.review.reviews import Reviews
from rally_lint.review.thread import Thread, as_listed
from rally_lint.review.thread_state import ThreadState
from rally_lint.text import spelling
from rally_lint.text.source import Source, Span
from rally_lint.text.splice import Edit, paragraph_at
from rally_lint.text.wording import quote

__all__ = ["NewDocument", "NewRequest", "blank_options", "caller", "new_document"]

_WITHOUT_BASELINE = CheckOptions(no_baseline=True)


@dataclass(frozen=True, kw_only=True)
class NewDocument(Plan):
    """It has a draft only if it is to be saved, and has no errors."""

    text: str
    # Other than those about the template's own blanks, which are there to be filled in.
    errors: tuple[Diagnostic, ...]
    # The options that would have filled the blanks that are left.
    unfilled: tuple[str, ...]
    # Else it is only to be printed.
    is_to_be_saved: bool


def blank_options(project: Project, template: str) -> dict[str, str]:
    """Each option that a template takes, with the blank that it fills."""
    project.require(Part.REPOSITORY, Part.CONFIGURATION)
    found = template_named(project, template)
    blanks = found.blanks
    if found.kind.name in ADDRESSED_KINDS:
        blanks += ADDRESS_FIELDS.values()
    return {option_for(blank): blank for blank in blanks}


def new_document(project: Project, request: NewRequest) -> NewDocument:
    refuse_tokens_in(project, request.thread, request.argument, *request.values.values())
    project.require(*_WITHOUT_BASELINE.parts_needed)
    writing = _Writing(project, request)
    text = writing.text()
    drafts: list[Draft] = []
    is_saved = bool(writing.request.thread or writing.request.save)
    if is_saved:
        drafts.append(writing.appended(text))
        findings = list(check_draft(project, drafts[0].path, drafts[0].source.text, _WITHOUT_BASELINE).diagnostics)
    else:
        findings = writing.lint_alone(text)[1]
    left = set(writing.template.blanks) & set(blanks_in(text))
    errors = tuple(found for found in findings if found.severity == "error" and not _is_about_blanks(found, left))
    unfilled = tuple(map(option_for, blanks_in(text)))
    return NewDocument(
        drafts=() if errors else drafts,
        text=text,
        errors=errors,
        unfilled=unfilled,
        is_to_be_saved=is_saved,
        notes=writing.notes,
    )


def _is_about_blanks(found: Diagnostic, left: set[str]) -> bool:
    return bool(left) and (found.rule == "empty-document" or not left.isdisjoint(blanks_in(found.message)))


class _Writing:
    def __init__(self, project: Project, request: NewRequest) -> None:
        self.project = project
        self.template = template_named(project, request.template)
        self._short_form = ShortForm(project, request, self.template)
        self.request = self._short_form.spelt_out()
        self.kind = self.template.kind
        self.today = clock.utc_today()
        self.notes: list[str] = []
        if request.thread and (self.template.suffix != ".md" or self.kind.is_whole_file):
            raise RallyError(f"A {self.kind.name} is no part of a thread. Use `--write`.")

    @cached_property
    def _package(self) -> str:
        return self.project.layout.classify(memory_path(self.project, self.request.folder)).project or ""

    @cached_property
    def _thread_path(self) -> str | None:
        if not self.request.thread:
            return None
        return destination.thread_path(self.project, self.request.thread, self.kind.name, self._package)

    @cached_property
    def _reviews(self) -> Reviews | None:
        """What the gate knows of the change so far."""
        if self.project.history is None:
            return None
        checked = [state.turns for state in self._short_form.threads]
        return Reviews(Change(self.project, self.project.history), checked, self._handoff.path if self._handoff else "")

    @property
    def _thread_at_gate(self) -> Thread | None:
        if self._reviews is None or self._handoff is None:
            return None
        record = self._reviews.record_of(self._handoff)
        return self._reviews.thread_of[record] if record else None

    @cached_property
    def _thread(self) -> ThreadState | None:
        """The named thread, or for a review the one that awaits it."""
        if not self._thread_path:
            return self._short_form.thread_to_review() if self.kind.name == "review" else None
        found = [state for state in self._short_form.threads if any(map(self._is_in_named_thread, state.turns))]
        return found[0] if len(found) == 1 else None

    def _is_in_named_thread(self, turn: Turn) -> bool:
        folder = self.project.layout.classify(self._thread_path or "").thread_folder
        return turn.path.startswith(folder) if folder else turn.path == self._thread_path

    @property
    def _handoff(self) -> Turn | None:
        turns = self._thread.turns if self._thread else ()
        return next((turn for turn in reversed(turns) if turn.kind == "handoff"), None)

    @property
    def _caller_is_author(self) -> bool:
        """Then the handoff's recipient is not who is writing, and its name must not be filled in."""
        name, handoff = self._short_form.name, self._handoff
        return bool(name and handoff and not set(agents_in(name)).isdisjoint(agents_in(handoff.author)))

    def _reviewer(self, handoff: Turn) -> list[str]:
        """The handoff's recipient, unless it is plain that another agent is writing."""
        if self._caller_is_author:
            return []
        recipient = spelling.agent_names(handoff.recipient)[:1]
        name = self._short_form.name
        if self._short_form.caller.own_name:
            return [name]
        if name and recipient and host_named(recipient[0]) and agents_in(name) != agents_in(recipient[0]):
            return [name]
        return recipient

    def text(self) -> str:
        given = self.request.values
        if self.kind.name == "review" and "STATUS" in self.template.blanks and "STATUS" not in given:
            given = {**self._only_possible_review(), **given}
        values = {**self._known, **given}
        text = self._filled(values)
        if given:
            text = without_unused_parts(text, self.lint_alone)
        if self.kind.name in ("handoff", "review") and self.project.git:
            return self._with_digest(text)
        return text

    @cached_property
    def _known(self) -> Values:
        known = self._known_values() | self._short_form.defaults(self.request, self._thread)
        return {blank: values for blank, values in known.items() if values}

    def _filled(self, values: Values) -> str:
        text = self.template.text
        if self.kind.name in ADDRESSED_KINDS:
            for field, blank in reversed(ADDRESS_FIELDS.items()):
                if blank in values and blank not in self.template.blanks:
                    text = with_field(text, field, f"{{{{{blank}}}}}", after="Task")
        return filled(text, values, is_markdown=self.template.suffix == ".md")

    def _only_possible_review(self) -> Values:
        """Work that changed after its handoff cannot be approved, so a review with no status sends it back."""
        thread = self._thread_at_gate
        if self._reviews is None or thread is None or not self._knows_the_base:
            return {}
        try:
            signing.require_as_handed_off(self._reviews, thread)
        except RallyError:
            self.notes.append("The work changed after its handoff, so this review asks for a new one.")
            return {"STATUS": ["Needs Revisions"], "NEXT_STEPS": ["Hand off what changed after the last handoff"]}
        return {}

    def _with_digest(self, text: str) -> str:
        file = thread_file(self.lint_alone(text)[0])
        if file is None:
            return text
        # A claim is read from where its document stands.
        usual_path = self.project.layout.path_for("handoff", "new", self._package) or ""
        turn = file.turns[0]._replace(path=self._thread_path or usual_path)
        if turn.kind == "handoff":
            return with_field(text, DIGEST_FIELD["handoff"], self._handoff_digest(turn), after="To")
        return with_field(text, DIGEST_FIELD["review"], self._review_digest(turn), after="Status")

    @property
    def _knows_the_base(self) -> bool:
        return self.project.history is not None and not self.project.history.base.is_fallback

    def _handoff_digest(self, handoff: Turn) -> str:
        if self._reviews is None or not self._knows_the_base:
            return ""
        return str(signing.handoff_digest(self._reviews, handoff, self._thread_at_gate) or "")

    def _review_digest(self, review: Turn) -> str:
        if self._thread is None:
            self.notes.append(
                "This review has no `Reviewed` digest, since no one thread was found. Name one with `--thread`."
            )
            return ""
        thread = self._thread_at_gate
        if self._reviews and thread and self._knows_the_base:
            # A status that is left blank may become an approval.
            if review.is_approval or not review.status:
                signing.require_as_handed_off(self._reviews, thread)
            if digest := signing.review_digest(self._reviews, thread):
                return str(digest)
        # With no change to measure, as for work that is committed on the default branch, the content stands in.
        return content_digest(self._thread.turns, self.project.tree.entries(), self.project.layout)

    def _known_values(self) -> dict[str, list[str]]:
        known = {blank: [self.today.isoformat()] for blank in ("DATE", "STARTED")}
        for blank in ("CHANGES_MADE", "CHANGED_FILES", "FILES_CHANGED"):
            if blank in self.template.blanks and blank not in self.request.values:
                known[blank] = self._claims()
        if self._handoff:
            known["SUBJECT"] = list(filter(None, [self._handoff.heading.partition(":")[2].strip()]))
            known["REVIEWER"] = self._reviewer(self._handoff)
        elif self.request.thread:
            known["SUBJECT"] = [destination.title_for(self.request.thread)]
        return known

    def _claims(self) -> list[str]:
        """A list item for each changed file that needs review, and is not another agent's work."""
        if self._reviews is None:
            return []
        author = ", ".join(self.request.values.get("FROM", [])) or self._short_form.name
        changed = self._reviews.change.history.changed
        paths = signing.paths_to_hand_off(self._reviews, author)
        return [f"{as_listed(path)} (deleted)" if changed[path] == "deleted" else as_listed(path) for path in paths]

    def lint_alone(self, text: str) -> tuple[ParsedFile, list[Diagnostic]]:
        settings = self.project.configuration
        parsed = parse(Source(f"new{self.template.suffix}", text), settings.catalog, self.kind)
        return parsed, engine.lint(parsed, settings, Context(today=self.today))

    def appended(self, text: str) -> Draft:
        draft = Draft(self.project.root, self._path())
        if draft.original and not (self.request.thread or self._thread):
            raise RallyError(f"{draft.path} exists, and was left as it is.")
        if self.kind.name in ("review", "answer"):
            draft.apply(self._untouched_form_in(draft.source.text))
        draft.apply([paragraph_at(draft.source.text, len(draft.source.text), text)])
        return draft

    def _untouched_form_in(self, text: str) -> list[Edit]:
        """Removes the form that an earlier call left at the end, if none of its blanks has been filled."""
        subject = {blank: values for blank, values in self.request.values.items() if blank == "SUBJECT"}
        form = self._filled({**self._known, **subject}).strip()
        start = text.rfind(form.partition("\n")[0])
        lines = [line for line in text[start:].splitlines() if not line.startswith(f"**{DIGEST_FIELD['review']}:**")]
        if start < 0 or not blanks_in(form) or "\n".join(lines).strip() != form:
            return []
        return [Edit(Span(start, len(text)), "")]

    def _path(self) -> str:
        if self.kind.name == "review":
            return self._review_path()
        if self._thread_path:
            return self._thread_path
        return destination.own_path(self.project, self.template, self.request.values, self.today, self._package)

    def _review_path(self) -> str:
        if self._thread is None:
            raise RallyError("A review answers a handoff, and no one thread was found. Name one with `--thread`.")
        if self._caller_is_author and "REVIEWER" in self.template.blanks and "REVIEWER" not in self.request.values:
            raise RallyError(
                f"This runs as {quote(self._short_form.name)}, who wrote the handoff. Have another agent review it. "
                "If you are another, give your name with `--reviewer`."
            )
        if self._thread_path:
            return self._thread_path
        last = self._thread.turns[-1].path
        folder = self.project.layout.classify(last).thread_folder
        return destination.next_in_folder(self.project, folder.rstrip("/"), "review") if folder else last
