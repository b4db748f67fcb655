"""What `audit` finds, with its evidence, and what it could not check."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from rally_lint.results import AuditReport, Diagnostic
from rally_lint.site.findings import TONES, finding_list
from rally_lint.site.markup import Html, badge, banner, heading, joined, quiet, table, tag, with_code
from rally_lint.site.reports import ReportPage
from rally_lint.site.view import View, anchor_of, page_of
from rally_lint.text.wording import counted, listed

_MAX_FILES = 500


def build(view: View) -> Iterator[ReportPage]:
    yield ReportPage(page_of("health"), "Health", partial(_body, view))


def _body(view: View) -> Html:
    report = view.documents.audit
    parts = [health_banner(view)]
    if not_checked := _not_checked(view):
        parts += [heading("Not checked"), tag("ul", (tag("li", with_code(one)) for one in not_checked))]
    if not view.status.has_channel:
        parts.append(quiet("This is about the files. There is no channel here to check."))
    if report.diagnostics:
        parts += [_share_of_check(view), heading("By rule"), _by_rule(view), heading("By file"), _by_file(view)]
    return joined(parts)


def _not_checked(view: View) -> list[str]:
    documents = view.documents
    return list(dict.fromkeys([*documents.not_checked, *documents.audit.not_checked, *view.team.not_checked]))


def health_banner(view: View) -> Html:
    """It is green only if there was something to check, and all of it was."""
    report, not_checked = view.documents.audit, _not_checked(view)
    found = [counted(count, noun) for noun, count in (("error", report.errors), ("warning", report.warnings)) if count]
    sentences = [_extent(report)]
    if view.documents.problems:
        tone, words = "bad", "Not fully checked"
        sentences.insert(0, " ".join(problem.message for problem in view.documents.problems))
    elif found:
        tone, words = "bad" if report.errors else "warn", listed(found, "and")
    elif not_checked:
        tone, words = "warn", "Not fully checked"
    elif not report.files:
        tone, words = "idle", "Nothing to check"
    else:
        tone, words = "good", "No problems"
    if not_checked and not view.documents.problems:
        sentences.append(f"Not checked: {not_checked[0]}{' and more' if not_checked[1:] else ''}.")
    return banner(tone, words, with_code(" ".join(sentences)))


def _extent(report: AuditReport) -> str:
    checked = f"Checked {counted(report.files, 'file')}"
    if report.commits:
        checked += f" and {counted(report.commits, 'commit')}"
    if report.base:
        checked += f", against {report.base_name}"
    if report.baselined:
        checked += f"; the baseline hides {report.baselined}"
    return f"{checked}."


def _share_of_check(view: View) -> Html:
    words = "These are the findings of `rally-lint audit`, the worst first."
    of_check = {(found.rule, found.path, found.line) for found in view.documents.report.diagnostics}
    in_check = sum((found.rule, found.path, found.line) in of_check for found in view.documents.audit.diagnostics)
    if in_check < len(view.documents.audit.diagnostics):
        words += f" `rally-lint check` reports {in_check or 'none'} of them, since it leaves the past alone."
    return quiet(with_code(words))


def _by_rule(view: View) -> Html:
    counts = Counter((found.rule, found.severity) for found in view.documents.audit.diagnostics)
    rows = ([view.rule(rule), badge(TONES[level], level), count] for (rule, level), count in counts.items())
    return table("Findings by rule", ["Rule", "Level", "Findings"], rows, "table.narrow")


def _by_file(view: View) -> Html:
    by_path: dict[str, list[Diagnostic]] = {}
    for found in view.documents.audit.diagnostics:
        by_path.setdefault(found.path, []).append(found)
    parts = []
    for path, of_file in list(by_path.items())[:_MAX_FILES]:
        title = tag("h3", view.source(path), id=anchor_of(path))
        parts.append(tag("div.card", title, finding_list(view, of_file, with_evidence=True), data_key=anchor_of(path)))
    if len(by_path) > _MAX_FILES:
        left_out = len(by_path) - _MAX_FILES
        parts.append(quiet(with_code(f"`rally-lint audit --all` also lists the other {left_out:,} files.")))
    return joined(parts)
