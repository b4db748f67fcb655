"""What is amiss and is no item of `next`: overlaps, unowned files, approvals merged stale, and findings."""

from collections.abc import Iterator

from rally_lint.ops.threads import Verdict
from rally_lint.site.markup import Html, badge, heading, joined, separated, tag
from rally_lint.site.thread_wording import VERDICTS
from rally_lint.site.view import View
from rally_lint.text.wording import counted

_MAX_PATHS = 5
_MAX_WARNINGS = 25


def warnings(view: View) -> Html | None:
    found = [*_findings(view), *collisions(view), *_unowned(view), *_merged_stale(view)]
    if len(found) > _MAX_WARNINGS:
        found[_MAX_WARNINGS:] = [tag("li", f"{len(found) - _MAX_WARNINGS} more")]
    return joined(heading("Warnings"), tag("ul.list.card", found)) if found else None


def collisions(view: View) -> Iterator[Html]:
    for one, other, paths in view.team.collisions:
        title = view.link(f"{view.team.name_of(one)} and {view.team.name_of(other)}", "ownership")
        yield _warning("Overlap", title, ["Both may write ", _paths(paths)])


def unowned_in_the_way(view: View) -> tuple[str, ...]:
    """With nobody at work, a dirty file is in nobody's way."""
    return view.status.unowned if view.status.peers else ()


def _unowned(view: View) -> Iterator[Html]:
    paths = unowned_in_the_way(view)
    if paths:
        yield _warning("Unowned", view.link(counted(len(paths), "dirty file"), "ownership"), _paths(paths))


def _merged_stale(view: View) -> Iterator[Html]:
    for place, one in enumerate(view.team.conversations.all):
        if one.state and one.state.verdict is Verdict.MERGED_STALE:
            title = view.link(one.title, "threads", *view.conversation_links[place])
            yield _warning("Approval", title, VERDICTS[Verdict.MERGED_STALE][1])


def _findings(view: View) -> Iterator[Html]:
    documents = view.documents
    if documents.files:
        if documents.report.errors:
            errors = view.link(counted(documents.report.errors, "error"), "health")
            yield _warning("Lint", errors, "In this checkout's documents")
        return
    # With no threads and no runs, what is wrong with its files is the main news of a project.
    found = [one for one in documents.audit.diagnostics if one.severity != "info"]
    if found:
        title = view.link(counted(len(found), "finding"), "health")
        yield _warning("Audit", title, ["The worst is in ", tag("code", found[0].path), f": {found[0].message}"])


def _paths(paths: tuple[str, ...]) -> Html:
    more = f"{len(paths) - _MAX_PATHS} more" if len(paths) > _MAX_PATHS else None
    return separated(*(tag("code", path) for path in paths[:_MAX_PATHS]), more)


def _warning(word: str, title: object, detail: object) -> Html:
    return tag("li.item", badge("warn", word), tag("div", tag("p", tag("strong", title)), tag("p.quiet", detail)))
