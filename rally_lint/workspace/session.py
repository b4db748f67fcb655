"""One run of the linter over a project."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path

from rally_lint import engine, layout
from rally_lint.context import Context
from rally_lint.diagnostic import Diagnostic, Report
from rally_lint.errors import RallyError
from rally_lint.kinds.catalog import Kind
from rally_lint.parse.document import ParsedFile
from rally_lint.rules.syntax import invalid_syntax, unreadable_file
from rally_lint.settings import PROFILES, Settings
from rally_lint.source import Source
from rally_lint.wording import counted, printable, shorten, suggestion
from rally_lint.workspace.base import Base, choose_base
from rally_lint.workspace.config import CONFIG_FILE, known_rule
from rally_lint.workspace.discovery import walk
from rally_lint.workspace.history import History
from rally_lint.workspace.project import Project
from rally_lint.workspace.siblings import Siblings


@dataclass(frozen=True, kw_only=True)
class Options:
    kind: str | None = None
    profile: str | None = None
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    base: str | None = None

    def applied_to(self, settings: Settings) -> Settings:
        if self.profile is not None and self.profile not in PROFILES:
            raise RallyError(f"Unknown profile `{shorten(self.profile, 60)}`. {suggestion(self.profile, PROFILES)}")
        return replace(
            settings,
            profile=self.profile or settings.profile,
            select=frozenset(known_rule(name, "`--select`") for name in self.select),
            ignore=frozenset(known_rule(name, "`--ignore`") for name in self.ignore),
        )

    def forced_kind(self, settings: Settings) -> Kind | None:
        kinds = settings.catalog.kinds
        if self.kind is not None and self.kind not in kinds:
            raise RallyError(f"Unknown kind `{shorten(self.kind, 60)}`. {suggestion(self.kind, kinds)}")
        return kinds[self.kind] if self.kind else None


def utc_today() -> date:
    return datetime.now(UTC).date()


class Session:
    def __init__(self, project: Project, options: Options) -> None:
        self.project = project
        self.settings = options.applied_to(project.settings)
        self.kind = options.forced_kind(project.settings)
        self.today = utc_today()
        self.siblings = Siblings(project)
        self.not_checked: list[str] = []
        self.history: History | None = None
        base = choose_base(project.git, options.base)
        if isinstance(base, Base) and project.git:
            self.history = History(project, project.git, base, self.today)
        else:
            self.not_checked.append(f"history ({base})")

    def check(self, named: Sequence[Path] = ()) -> Report:
        """With no paths, the whole project."""
        paths, guarded = self._select(named)
        diagnostics: list[Diagnostic] = []
        files = documents = 0
        for path in sorted(paths | guarded):
            parsed = self.project.parse(path, self.kind if path in paths else None)
            is_linted = path in paths and parsed is not None
            if parsed is None and path not in guarded:
                continue
            parsed = parsed or ParsedFile(Source(path, ""))
            self._note_gaps(parsed)
            if parsed.is_relevant or path in guarded:
                diagnostics += self.lint(parsed, history_only=not is_linted)
                files += parsed.is_relevant and is_linted
                documents += len(parsed.documents) if is_linted else 0
        return self.report(diagnostics, files, documents)

    def lint(self, parsed: ParsedFile, *, history_only: bool = False) -> list[Diagnostic]:
        context = Context(
            today=self.today,
            agents=self.siblings.agents(parsed),
            thread=self.siblings.thread(parsed),
            past=self.history.past(parsed) if self.history else None,
            history_only=history_only,
        )
        return engine.lint(parsed, self.settings, context)

    def report(self, diagnostics: Iterable[Diagnostic], files: int, documents: int) -> Report:
        history = self.history
        return Report(
            diagnostics=tuple(sorted(diagnostics, key=lambda found: found.order)),
            files=files,
            documents=documents,
            base=history.base.commit if history else None,
            base_name=history.base.name if history else None,
            not_checked=tuple(dict.fromkeys([*self.not_checked, *(history.not_checked if history else [])])),
        )

    def _note_gaps(self, parsed: ParsedFile) -> None:
        """What `unreadable-file` does not report must still not pass as checked."""
        path = printable(parsed.source.path)
        if parsed.unreadable and (not parsed.is_protocol or engine.level_of(unreadable_file, self.settings) == "off"):
            self.not_checked.append(f"{path} ({parsed.unreadable.reason})")
        elif parsed.is_broken and engine.level_of(invalid_syntax, self.settings) == "off":
            self.not_checked.append(f"{path} (it does not parse)")

    def _select(self, named: Sequence[Path]) -> tuple[set[str], set[str]]:
        """The files to lint, and those to judge by history, which need not exist any more."""
        project = self.project
        guards = self.history.guards if self.history else {}
        paths: set[str] = set()
        guarded: set[str] = set()
        for given in named or [project.root]:
            path = project.relative(given)
            under = f"{path}/" if path else ""
            held = {one for one in guards if one == path or one.startswith(under)}
            guarded |= held
            if path not in project.unsaved and os.path.isdir(project.root / path):
                paths |= self._under(path, under)
            elif path not in project.unsaved and not os.path.lexists(project.root / path) and not held:
                raise RallyError(f"{printable(str(given))} does not exist. Check the path.")
            elif self.kind or self._accepts(path):
                paths.add(path)
        return paths, guarded

    def _under(self, folder: str, under: str) -> set[str]:
        project, listing = self.project, self.project.listing
        found = {path for path in project.candidates if path.startswith(under)}
        if folder and not any(path.startswith(under) for path in listing.paths):
            # A folder that git ignores is checked when it is asked for.
            walked = walk(project.root, folder, listing)
            found = {path for path in walked if project.is_candidate(path) and not project.is_left_out(path)}
        sparse = [path for path in listing.sparse if path.startswith(under) and project.is_candidate(path)]
        if sparse:
            self.not_checked.append(f"{counted(len(sparse), 'file')} outside the sparse checkout")
        for path in sorted(listing.paths):
            if path.endswith(f"/{CONFIG_FILE}") and path.startswith(under) and not project.is_left_out(path):
                self.not_checked.append(f"{printable(path)} (only the configuration at the root is read)")
        closed = {path for path in listing.closed if f"{path}/".startswith(under) and not project.is_left_out(path)}
        return found | closed

    def _accepts(self, path: str) -> bool:
        """A named file is judged as it would be if found, and the last line says when that leaves it out."""
        if self.project.is_left_out(path):
            why = "an archived run" if layout.is_archived_run(path) else "a template or excluded"
            self.not_checked.append(f"{printable(path)} ({why}; `--kind` checks it anyway)")
        elif not self.project.is_candidate(path):
            if layout.is_data(path):
                self.not_checked.append(f"{printable(path)} (outside .ai/messages/; `--kind message` checks it anyway)")
            return False
        return not self.project.is_left_out(path)
