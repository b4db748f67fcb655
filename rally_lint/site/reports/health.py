"""The linter's findings, and what it could not check."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from rally_lint.site.markup import Html, badge, heading, joined, table, tag
from rally_lint.site.reports import Sheet
from rally_lint.site.view import TONES, View, anchor_of, page_of
from rally_lint.text.wording import counted

_MAX_FILES = 500


def build(view: View) -> Iterator[Sheet]:
    yield page_of("health"), "Health", partial(_body, view)


def _body(view: View) -> Html:
    report = view.documents.report
    tone, word = (
        ("bad", counted(report.errors, "error"))
        if report.errors
        else ("warn", counted(report.warnings, "warning"))
        if report.warnings
        else ("good", "No problems")
    )
    checked = f"Checked {counted(report.documents, 'document')} in {counted(report.files, 'file')}"
    checked += f" against {report.base_name}" * bool(report.base) + f"; the baseline hides {report.baselined}" * bool(
        report.baselined
    )
    by_rule = Counter((found.rule, found.severity) for found in report.diagnostics)
    rows = (
        [tag("a", rule, href=view.address(f"rules/{rule}.md")), badge(TONES[level], level), count]
        for (rule, level), count in by_rule.most_common()
    )
    files = (
        [tag("h3", view.source(path), id=anchor_of(path)), view.findings(path)]
        for path in list(view.documents.findings)[:_MAX_FILES]
    )
    gaps = [*report.not_checked, *view.status.problems, *([] if view.has_channel else ["the channel (there is none)"])]
    return joined(
        tag(f"div.banner.{tone}", badge(tone, word), tag("span", f"{checked}.")),
        [heading("Not checked"), tag("ul", (tag("li", gap) for gap in gaps))] if gaps else None,
        [heading("By rule"), table("Findings by rule", ["Rule", "Level", "Findings"], rows), heading("By file"), files]
        if by_rule
        else None,
    )
