"""A new document: its template, what git and its thread already know, and where it belongs."""

import re
from contextlib import suppress
from functools import cached_property

from rally_lint import engine
from rally_lint.authoring.filling import Values, filled, template_for, without_unused_parts
from rally_lint.context import Context
from rally_lint.coord.identity import calling_tool
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.hosts.names import agent_key, agent_keys
from rally_lint.kinds.catalog import BUILTIN_KINDS
from rally_lint.lint.run import LintRun
from rally_lint.model.threads import Turn
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import parse
from rally_lint.results import Diagnostic
from rally_lint.review.reviewing import digest_of
from rally_lint.templates import BLANK, templates_of
from rally_lint.text import spelling
from rally_lint.text.source import Source
from rally_lint.text.wording import quote, suggestion

_FOLDERS = dict.fromkeys(("task", "handoff", "review", "agent-handoff"), "handoffs")
_FOLDERS |= dict.fromkeys(("completion-report", "failure-report", "question"), "reports")


def option_for(blank: str) -> str:
    return "--" + blank.lower().replace("_", "-")


class NewDocument:
    """`name` is a kind's, or a template's. `folder` holds the project's `.ai/`."""

    def __init__(self, session: LintRun, name: str, thread: str | None, folder: str = "") -> None:
        self.session = session
        self.folder = folder
        catalog = session.settings.catalog
        by_name = {template.name: template for kind in BUILTIN_KINDS for template in templates_of(kind)}
        by_name |= {"message": by_name["direct"], "agent-handoff": by_name["nexus"]}
        if name not in by_name and name not in catalog.kinds:
            raise RallyError(
                f"There is no template {quote(name)}. {suggestion(name, dict.fromkeys([*catalog.kinds, *by_name]))}"
            )
        builtin = by_name.get(name)
        self.kind = catalog[builtin.kind if builtin else name]
        self.suffix = builtin.path.suffix if builtin else ".md"
        self.template = self._team_template() or (
            builtin.text if builtin else template_for(self.kind.shape, self.kind.title)
        )
        self.thread_name = thread
        if thread and (self.suffix != ".md" or self.kind.is_whole_file):
            raise RallyError(f"A {self.kind.name} is no part of a thread. Use `--write`.")

    def _team_template(self) -> str | None:
        with suppress(FileNotFoundError, UnreadableError):
            return self.session.project.tree.source(self.kind.team_template).text if self.kind.team_template else None
        return None

    @property
    def blanks(self) -> list[str]:
        return list(dict.fromkeys(BLANK.findall(self.template)))

    @cached_property
    def thread_path(self) -> str | None:
        """The thread's file or, in a thread that is a folder, its next one."""
        if not self.thread_name:
            return None
        name = self.thread_name.removeprefix(f"{self.folder}.ai/handoffs/").removesuffix(".md").rstrip("/")
        if not re.fullmatch(r"\w[\w .-]*", name):
            raise RallyError(f"{quote(name)} cannot name a thread. Use letters, digits and hyphens.")
        path = f"{self.folder}.ai/handoffs/{name}"
        return self._next_in(path) if self.session.project.tree.is_folder(path) else f"{path}.md"

    def _next_in(self, path: str) -> str:
        names = [file.name for file in (self.session.project.root / path).glob("*.md")]
        last = max(
            (int(found[0]) for name in names if (found := re.match(r"\d{1,4}(?!\d|-\d\d-)", name))), default=len(names)
        )
        return f"{path}/{last + 1:02}-{self.kind.name}.md"

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """The named thread, or for a review the only one that awaits it."""
        path = self.thread_path
        threads = self.session.threads.all_threads() if path or self.kind.name == "review" else []
        if path:
            folder = self.session.project.layout.classify(path).thread_folder
            threads = [
                one
                for one in threads
                if any(turn.path == path or (folder and turn.path.startswith(folder)) for turn in one)
            ]
        else:
            threads = [one for one in threads if one[-1].kind == "handoff"]
        return threads[0] if len(threads) == 1 else ()

    @property
    def _handoff(self) -> Turn | None:
        return next((turn for turn in reversed(self.turns) if turn.kind == "handoff"), None)

    @property
    def _caller_is_author(self) -> bool:
        """Then the handoff's recipient is not who is writing, and its name must not be filled in."""
        caller, handoff = calling_tool(), self._handoff
        return bool(caller and handoff and agent_key(caller) in agent_keys(handoff.author))

    def _known(self) -> Values:
        history, today = self.session.history, self.session.today.isoformat()
        changed = sorted(
            path
            for path in (history.changed if history else ())
            if self.session.project.layout.classify(path).needs_review
        )
        claims = [
            f"`{path}`" + " (deleted)" * (history is not None and history.changed[path] == "deleted")
            for path in changed
        ]
        handoff = self._handoff
        subject = (
            handoff.heading.partition(":")[2].strip()
            if handoff
            else self.thread_name and self.thread_name.replace("-", " ").capitalize()
        )
        known = {
            "DATE": [today],
            "STARTED": [today],
            "CHANGES_MADE": claims,
            "CHANGED_FILES": claims,
            "FILES_CHANGED": claims,
        }
        known |= {
            "SUBJECT": [subject] if subject else [],
            "REVIEWER": spelling.agent_names(handoff.recipient)[:1] if handoff and not self._caller_is_author else [],
        }
        return {name: values for name, values in known.items() if values}

    def text(self, given: Values) -> str:
        text = filled(self.template, {**self._known(), **given}, is_markdown=self.suffix == ".md")
        if self.kind.name == "review" and self.turns and self.session.project.git:
            digest = digest_of(self.turns, self.session.project.tree.entries(), self.session.project.layout)
            text = re.sub(
                r"(?m)^\*\*Status:\*\*.*", lambda status: f"{status[0]}\n**Reviewed:** {digest}", text, count=1
            )
        return without_unused_parts(text, self.lint_alone) if given else text

    def lint_alone(self, text: str) -> tuple[ParsedFile, list[Diagnostic]]:
        settings = self.session.settings
        parsed = parse(Source(f"new{self.suffix}", text), settings.catalog, self.kind)
        return parsed, engine.lint(parsed, settings, Context(today=self.session.today))

    def path(self, given: Values) -> str:
        if self.kind.name == "review" and not self.turns:
            raise RallyError("A review answers a handoff, and no one thread was found. Name one with `--thread`.")
        if self.kind.name == "review" and "REVIEWER" in set(self.blanks) - set(given) and self._caller_is_author:
            raise RallyError(
                f"This runs as {quote(calling_tool() or '')}, who wrote the handoff. Have another agent review it. "
                "If you are another, give your name with `--reviewer`."
            )
        if self.thread_path:
            return self.thread_path
        if self.kind.name == "review":
            folder = self.session.project.layout.classify(last := self.turns[-1].path).thread_folder
            return self._next_in(folder.rstrip("/")) if folder else last
        said = next(
            (given[key][0] for key in ("NAME", "TITLE", "SUBJECT", "TASK", "TO") if key in given), self.kind.name
        )
        name, today = "-".join(spelling.words(said))[:60] or self.kind.name, self.session.today
        if own := next((path for path in self.kind.team_paths if path.count("*") == 1), None):
            return own.replace("*", f"{today}-{name}")
        if self.kind.paths:
            stem = {"guide": name.upper().replace("-", "_"), "coord": f"{name}-{today}"}.get(self.kind.name, name)
            return self.folder + self.kind.paths[0].replace("*", stem)
        if self.kind.builtin_schema is None:
            raise RallyError(
                f"The kind {self.kind.name} has no `paths` with one `*`, so print the document and save it yourself."
            )
        return f"{self.folder}.ai/{_FOLDERS.get(self.kind.name, 'messages')}/{today}-{name}{self.suffix}"
