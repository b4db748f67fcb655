"""Findings and classifications as plain data, which the cache stores and workers send."""

from collections.abc import Iterable, Mapping
from typing import Any

from rally_lint.conventions.classification import Classification
from rally_lint.conventions.protection import Guard
from rally_lint.results import Diagnostic, Excerpt, Fix
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit

PackedFindings = tuple[dict[str, Any], ...]
# The fields of each classification, with the paths that share it.
PackedClassifications = list[tuple[tuple[Any, ...], list[str]]]


def packed_classifications(classified: Mapping[str, Classification]) -> PackedClassifications:
    # The files of a folder mostly share one object, which cannot be hashed.
    by_identity: dict[int, tuple[tuple[Any, ...], list[str]]] = {}
    for path, about in classified.items():
        if id(about) not in by_identity:
            fields = tuple(field.value if isinstance(field, Guard) else field for field in about)
            by_identity[id(about)] = (fields, [])
        by_identity[id(about)][1].append(path)
    return list(by_identity.values())


def unpacked_classifications(packed: PackedClassifications) -> dict[str, Classification]:
    classified = {}
    for fields, paths in packed:
        about = Classification(*fields)
        if about.protection:
            about = about._replace(protection=Guard(about.protection))
        classified.update(dict.fromkeys(paths, about))
    return classified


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
