"""Where each changed file stands at the gate, and what has changed since its approval."""

from collections.abc import Sequence

from rally_lint.errors import RallyError
from rally_lint.ops.threads import ClaimState, ThreadState
from rally_lint.results import FileReview
from rally_lint.site.markup import Html, badge, banner, joined, quiet, tag, with_code
from rally_lint.site.thread_wording import CLAIMS, FILE_TONES
from rally_lint.site.view import View
from rally_lint.text.wording import counted

_MAX_FILES = 100
_MAX_REASONS = 10
_DIFF_LINES = {"+": "ins", "-": "del"}


def files_of_thread(view: View, state: ThreadState, *, is_here: bool) -> Html | None:
    """The files of the change, and then the other paths that its handoffs list."""
    judged = {file.path for file in state.files}
    claims = dict(state.claims)
    items = [_file(file, claims.get(file.path)) for file in state.files]
    for path, claim in state.claims:
        if path not in judged:
            name = view.source(path) if is_here and claim is ClaimState.MATCHES_GIT else tag("code", path)
            items.append(tag("li", name, " ", badge(*CLAIMS[claim])))
    return tag("div.files", tag("p.subhead", "Files"), _listed(items, _MAX_FILES)) if items else None


def gate_verdict(view: View) -> Html | None:
    """For this checkout, if it has a change. A file in no thread is shown only here."""
    report = view.documents.gate(view.status.revision)
    if report is None:
        return None
    if isinstance(report, RallyError):
        return banner("warn", "The gate cannot tell", with_code(str(report)))
    change = f"This checkout changes {counted(len(report.reviews or ()), 'file')} since {report.base_name}."
    not_checked = [quiet(with_code(f"Not checked: {reason}.")) for reason in report.not_checked]
    if not report.errors:
        return joined(banner("warn" if not_checked else "good", "The gate passes", change), not_checked)
    reasons = [
        tag("li", view.rule(found.rule), " in ", tag("code", found.path), ": ", with_code(found.message))
        for found in report.diagnostics
        if found.severity == "error"
    ]
    why = tag("div.card", _listed(reasons, _MAX_REASONS), not_checked)
    return joined(banner("bad", "The gate fails", change), why)


def _listed(items: Sequence[Html], most: int) -> Html:
    more = tag("li", with_code(f"{len(items) - most:,} more; `rally-lint gate` has all.")) if items[most:] else None
    return tag("ul.list", items[:most], more)


def _file(file: FileReview, claim: ClaimState | None) -> Html:
    parts: list[object] = [tag("code", file.path), " ", badge(FILE_TONES[file.state], file.state)]
    if claim:
        parts += [" ", badge(*CLAIMS[claim])]
    if file.state != "approved":
        parts += [
            tag("div.quiet", with_code(words[0].upper() + words[1:])) for words in (file.reason, file.remedy) if words
        ]
    if file.since_approval:
        lines = (tag(_DIFF_LINES.get(line[:1], "span"), line, "\n") for line in file.since_approval)
        parts += [tag("div.quiet", "Changed since its approval:"), tag("pre.plain.diff", lines)]
    return tag("li", parts)
