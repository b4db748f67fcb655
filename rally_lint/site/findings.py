"""The linter's findings on a page."""

from collections.abc import Sequence

from rally_lint.results import Diagnostic
from rally_lint.site.markup import Html, badge, joined, tag, with_code
from rally_lint.site.view import View

TONES = {"error": "bad", "warning": "warn", "info": "idle"}
_MAX_FINDINGS = 20


def findings_in(view: View, *paths: str) -> Html:
    """What `check` says of those files."""
    return finding_list(view, [one for path in dict.fromkeys(paths) for one in view.documents.findings.get(path, ())])


def finding_list(view: View, found: Sequence[Diagnostic], *, with_evidence: bool = False) -> Html:
    if not found:
        return Html("")
    items = [_finding(view, one, with_evidence) for one in found[:_MAX_FINDINGS]]
    if len(found) > _MAX_FINDINGS:
        items.append(tag("li", with_code(f"`rally-lint audit --all` lists the other {len(found) - _MAX_FINDINGS:,}.")))
    return tag("ul.list.findings", items)


def _finding(view: View, found: Diagnostic, with_evidence: bool) -> Html:
    level = badge(TONES[found.severity], found.severity)
    evidence = _evidence(found) if with_evidence else None
    message = [view.rule(found.rule), f", line {found.line}: ", with_code(found.message)]
    return tag("li", level, " ", message, evidence, tag("div.quiet", with_code(found.help)))


def _evidence(found: Diagnostic) -> Html:
    parts = []
    if found.excerpt and found.excerpt.text.strip():
        text, start, end = found.excerpt.text, found.excerpt.start, found.excerpt.end
        parts.append(tag("pre.plain", text[:start], tag("mark", text[start:end]), text[end:]))
    if found.commit and found.commit[:7] not in found.help:
        parts.append(tag("div.quiet", "Evidence: ", tag("code", f"git show {found.commit[:12]}")))
    return joined(parts)
