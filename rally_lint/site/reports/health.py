"""The linter's findings, and what it could not check."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from rally_lint.results import Report
from rally_lint.site.markup import Html, badge, heading, joined, table, tag
from rally_lint.site.reports import ReportPage
from rally_lint.site.view import TONES, View, anchor_of, page_of
from rally_lint.text.wording import counted

_MAX_FILES = 500


def build(view: View) -> Iterator[ReportPage]:
    yield ReportPage(page_of("health"), "Health", partial(_body, view))


def _body(view: View) -> Html:
    report = view.documents.report
    parts = [_banner(report)]
    not_checked = [*view.documents.not_checked, *view.team.not_checked]
    if not view.status.has_channel:
        not_checked.append("the channel (there is none)")
    if not_checked:
        parts += [heading("Not checked"), tag("ul", (tag("li", one) for one in not_checked))]
    if report.diagnostics:
        parts += [heading("By rule"), _by_rule(view), heading("By file"), _by_file(view)]
    return joined(parts)


def _banner(report: Report) -> Html:
    if report.errors:
        tone, words = "bad", counted(report.errors, "error")
    elif report.warnings:
        tone, words = "warn", counted(report.warnings, "warning")
    else:
        tone, words = "good", "No problems"
    checked = f"Checked {counted(report.documents, 'document')} in {counted(report.files, 'file')}"
    if report.base:
        checked += f" against {report.base_name}"
    if report.baselined:
        checked += f"; the baseline hides {report.baselined}"
    return tag(f"div.banner.{tone}", badge(tone, words), tag("span", f"{checked}."))


def _by_rule(view: View) -> Html:
    counts = Counter((found.rule, found.severity) for found in view.documents.report.diagnostics)
    rows = (
        [tag("a", rule, href=view.address(f"rules/{rule}.md")), badge(TONES[level], level), count]
        for (rule, level), count in counts.most_common()
    )
    return table("Findings by rule", ["Rule", "Level", "Findings"], rows)


def _by_file(view: View) -> Html:
    paths = list(view.documents.findings)[:_MAX_FILES]
    return joined([tag("h3", view.source(path), id=anchor_of(path)), view.findings(path)] for path in paths)
