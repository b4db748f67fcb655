"""What is wrong with a text by itself, with no history and no other file."""

from rally_lint import engine
from rally_lint.context import Context
from rally_lint.errors import RallyError
from rally_lint.lint.options import CheckOptions
from rally_lint.parse.file import parse
from rally_lint.project import clock
from rally_lint.project.project import Project
from rally_lint.results import Part, Report
from rally_lint.rules.unsafe_text import secret
from rally_lint.settings import Settings
from rally_lint.text.source import Source
from rally_lint.text.wording import refuse_tokens

_USUAL = CheckOptions()


def refuse_tokens_in(project: Project, *texts: object) -> None:
    """For what is about to be written to a project's files. Like the hook, it obeys a team that turned the rule off."""
    if engine.level_of(secret, project.configuration) != "off":
        refuse_tokens(*texts)


def check_text(project: Project | None, path: str, text: str, options: CheckOptions = _USUAL) -> Report:
    """As if it were the file at `path`, with the project's rule levels. It starts no git.

    With no project, the default settings apply.
    """
    settings, not_checked = Settings(), []
    if project:
        if not options.despite_problems:
            project.require(Part.CONFIGURATION)
        settings = project.configuration
        not_checked = [problem.not_checked for problem in project.problems_in(Part.CONFIGURATION)]
    settings = options.applied_to(settings)
    parsed = parse(Source(path, text), settings.catalog, options.forced_kind(settings))
    if parsed.unreadable and not parsed.is_protocol:
        raise RallyError(f"The text was not checked, because {parsed.unreadable.reason}.")
    return Report(
        diagnostics=tuple(engine.lint(parsed, settings, Context(today=clock.utc_today()))),
        files=1,
        documents=parsed.document_count,
        not_checked=tuple(not_checked),
    )
