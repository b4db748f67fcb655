"""Findings as plain data, which the cache stores and workers send."""

from collections.abc import Iterable
from typing import Any

from rally_lint.results import Diagnostic, Excerpt, Fix
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit

PackedFindings = tuple[dict[str, Any], ...]


def packed_findings(findings: Iterable[Diagnostic]) -> PackedFindings:
    return tuple(map(_packed, findings))


def unpacked_findings(packed: PackedFindings) -> list[Diagnostic]:
    return list(map(_unpacked, packed))


def _packed(found: Diagnostic) -> dict[str, Any]:
    fields = {name: getattr(found, name) for name in Diagnostic.__dataclass_fields__}
    if found.fix:
        fields["fix"] = (found.fix.title, [(*edit.span, edit.text) for edit in found.fix.edits], found.fix.is_safe)
    if found.excerpt:
        fields["excerpt"] = (found.excerpt.text, found.excerpt.start, found.excerpt.end)
    return fields


def _unpacked(packed: dict[str, Any]) -> Diagnostic:
    fields = dict(packed)
    if packed["fix"]:
        title, edits, is_safe = packed["fix"]
        fields["fix"] = Fix(title, tuple(Edit(Span(start, end), text) for start, end, text in edits), is_safe)
    if packed["excerpt"]:
        fields["excerpt"] = Excerpt(*packed["excerpt"])
    return Diagnostic(**fields)
