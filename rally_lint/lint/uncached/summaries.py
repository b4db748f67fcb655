"""Makes a file's summary from its parse, and threads from summaries."""

import marshal
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any

from rally_lint.lint.summary import FileSummary, ids_of
from rally_lint.model.threads import ThreadFile, Turn, claims_of, grouped, in_order, thread_file
from rally_lint.parse.document import ParsedFile
from rally_lint.parse.file import parse
from rally_lint.parse.node import Claim
from rally_lint.project.parsing import parse_at_base, parse_file
from rally_lint.project.project import Project
from rally_lint.text.secrets import masked, masked_as_in
from rally_lint.text.source import Span

__all__ = ["agent_names", "at_base", "masked_data", "parse", "parse_file", "summary_of", "thread_of", "threads_in"]


def summary_of(parsed: ParsedFile) -> FileSummary:
    was_read = bool(parsed.source.text) or not parsed.unreadable
    summary = FileSummary(
        ids=ids_of(parsed.source) if was_read else b"",
        is_relevant=parsed.is_relevant,
        is_broken=bool(parsed.unreadable or parsed.is_broken),
        documents=parsed.document_count,
        has_mentions=parsed.page is not None and parsed.classification.role is not None,
        has_token=parsed.source.has_token,
    )
    if not parsed.documents:
        return summary
    thread = thread_file(parsed)
    claims = (claim for one in parsed.documents if not one.is_instruction for claim in claims_of(one))
    certain = tuple((claim.path, *claim.span) for claim in claims if claim.certain)
    turns = list(map(_packed, thread.turns)) if thread else []
    headings = tuple(document.root.text for document in parsed.documents) if certain else ()
    if summary.has_token:
        certain, headings, turns = masked_data((certain, headings, turns), parsed.source.text)
    return summary._replace(
        claims=certain,
        headings=headings,
        names_agent=any(command.root.string("agent") for command in parsed.of_kind("command")),
        has_review=bool(parsed.of_kind("review")),
        links=tuple(sorted(thread.links)) if thread else (),
        # Bytes, so that loading the cache builds none of the turns.
        turns=marshal.dumps(turns) if thread else b"",
    )


def masked_data(value: Any, original: str) -> Any:
    """A summary is cached, and the cache holds no token."""
    if isinstance(value, str):
        return masked_as_in(value, original)
    if isinstance(value, dict):
        return {key: masked_data(inner, original) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(masked_data(inner, original) for inner in value)
    return value


def at_base(project: Project, paths: Iterable[str]) -> list[FileSummary]:
    return list(map(summary_of, parse_at_base(project, paths)))


def agent_names(project: Project, parsed: ParsedFile) -> list[str]:
    """The names that a file gives itself, read as an agent's."""
    catalog = project.settings.catalog
    if parsed.kind is not catalog["agent"]:
        parsed = parse(parsed.source, catalog, catalog["agent"])
    return [masked(document.root.string("name")) for document in parsed.of_kind("agent")]


def thread_of(files: Mapping[str, FileSummary]) -> tuple[Turn, ...]:
    """The turns of one thread's files, in order. They have no `text`, which no rule reads."""
    return in_order([_thread_file(path, summary, "") for path, summary in files.items()])


def threads_in(files: Mapping[str, FileSummary], text_of: Callable[[str], str]) -> list[tuple[Turn, ...]]:
    """`text_of` gives a file's text by its path. A summary has none, or the cache would hold every document."""
    thread_files = [_thread_file(path, summary, text_of(path)) for path, summary in files.items()]
    return [in_order(thread) for thread in grouped(thread_files)]


def _thread_file(path: str, summary: FileSummary, text: str) -> ThreadFile:
    turns = [_unpacked(packed, text) for packed in marshal.loads(summary.turns)]
    if summary.has_token:
        turns = [turn._replace(text=masked_as_in(turn.text, text)) for turn in turns]
    return ThreadFile(path, frozenset(summary.links), tuple(turns))


def _packed(turn: Turn) -> tuple[Any, ...]:
    """Its fields as plain data, with the length of its text in place of that."""
    plain = turn._asdict() | {
        "span": tuple(turn.span),
        "author_span": tuple(turn.author_span) if turn.author_span else None,
        "status_span": tuple(turn.status_span) if turn.status_span else None,
        "moment": turn.moment.isoformat() if turn.moment else None,
        "claims": [(claim.path, *claim.span, claim.certain) for claim in turn.claims],
        "text": len(turn.text),
    }
    return tuple(plain.values())


def _unpacked(packed: tuple[Any, ...], file_text: str) -> Turn:
    plain = dict(zip(Turn._fields, packed, strict=True))
    span = Span(*plain["span"])
    plain |= {
        "span": span,
        "author_span": Span(*plain["author_span"]) if plain["author_span"] else None,
        "status_span": Span(*plain["status_span"]) if plain["status_span"] else None,
        "moment": datetime.fromisoformat(plain["moment"]) if plain["moment"] else None,
        "claims": tuple(Claim(path, Span(start, end), certain) for path, start, end, certain in plain["claims"]),
        "text": file_text[span.start : span.start + plain["text"]],
    }
    return Turn(**plain)
