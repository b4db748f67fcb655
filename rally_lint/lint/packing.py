"""Findings and turns as plain data, which the cache stores and workers send."""

import marshal
from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any

from rally_lint.results import Diagnostic, Excerpt, Fix
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit

if TYPE_CHECKING:
    from rally_lint.model.threads import Turn

PackedFindings = tuple[dict[str, Any], ...]


def packed_findings(findings: Iterable[Diagnostic]) -> PackedFindings:
    return tuple(
        {name: getattr(found, name) for name in Diagnostic.__dataclass_fields__}
        | {
            "fix": (fix := found.fix) and (fix.title, [(*edit.span, edit.text) for edit in fix.edits], fix.is_safe),
            "excerpt": found.excerpt and (found.excerpt.text, found.excerpt.start, found.excerpt.end),
        }
        for found in findings
    )


def unpacked_findings(packed: PackedFindings) -> list[Diagnostic]:
    return [Diagnostic(**_with_objects(one)) for one in packed]


def _with_objects(one: dict[str, Any]) -> dict[str, Any]:
    return one | {"fix": one["fix"] and _fix(*one["fix"]), "excerpt": one["excerpt"] and Excerpt(*one["excerpt"])}


def _fix(title: str, edits: list[tuple[int, int, str]], is_safe: bool) -> Fix:
    return Fix(title, tuple(Edit(Span(start, end), text) for start, end, text in edits), is_safe)


def packed_turns(turns: "Iterable[Turn]") -> bytes:
    """Bytes, so that loading the cache builds none of them."""
    return marshal.dumps(
        [
            turn._asdict()
            | {
                "span": tuple(turn.span),
                "author_span": turn.author_span and tuple(turn.author_span),
                "moment": turn.moment and turn.moment.isoformat(),
                "claims": [(claim.path, *claim.span, claim.certain) for claim in turn.claims],
            }
            for turn in turns
        ]
    )


def unpacked_turns(packed: bytes) -> "tuple[Turn, ...]":
    from rally_lint.model.threads import Turn
    from rally_lint.parse.node import Claim

    return tuple(
        Turn(**one)._replace(
            span=Span(*one["span"]),
            author_span=one["author_span"] and Span(*one["author_span"]),
            moment=one["moment"] and datetime.fromisoformat(one["moment"]),
            claims=tuple(Claim(path, Span(start, end), certain) for path, start, end, certain in one["claims"]),
        )
        for one in marshal.loads(packed)
    )
