"""Reads the `rally-lint:` comments of a file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.parse.document import ParsedFile
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Source, Span

_IN_MARKDOWN = lazy(r"<!--\s*rally-lint:\s*([\w-]+)(.{0,500}?)-->", re.DOTALL)
_IN_YAML = lazy(r"(?<!\S)#[ \t]*rally-lint:[ \t]*([\w-]+)(.{0,500})")
_REASON = lazy(r"\s--\s|\s-\s|[—–(:]")
_NEXT_LINE = lazy(r"(?:\s*+(?:<!--\s*rally-lint:[^\n]*?-->|#[ \t]*rally-lint:[^\n]*))*\s*+[^\n]*")
DIRECTIVE = lazy(r"<!--\s*rally-lint:.{0,500}?-->")


class Directive(NamedTuple):
    """With no `rules`, a suppression is for all of them."""

    verb: str
    rules: tuple[str, ...]
    span: Span
    covers: Span


def directives_of(parsed: ParsedFile) -> list[Directive]:
    if "rally-lint:" not in parsed.source.text:
        return []
    by_start = {comment.start(): comment for comment in _comments(parsed)}
    return [_directive(comment, parsed.source) for comment in by_start.values()]


def _comments(parsed: ParsedFile) -> Iterator[re.Match[str]]:
    text = parsed.source.text
    if parsed.page:
        for start, end in parsed.page.comments:
            if found := _IN_MARKDOWN.fullmatch(text, start, end):
                yield found
    for start, end in parsed.yaml:
        yield from _IN_YAML.finditer(text, start, end)
        # A message's text is Markdown, so YAML can hold either sort of comment.
        yield from _IN_MARKDOWN.finditer(text, start, end)


def _directive(comment: re.Match[str], source: Source) -> Directive:
    verb, arguments = comment.groups()
    before_reason = _REASON.split(arguments, maxsplit=1)[0]
    rules = tuple(before_reason.replace(",", " ").split())
    if verb == "ignore-file":
        covers = Span(0, len(source.text))
    else:
        next_line = _NEXT_LINE.match(source.text, comment.end())
        assert next_line is not None, "the pattern also matches no text"
        covers = Span(source.line_span(comment.start()).start, next_line.end())
    return Directive(verb, rules, Span(*comment.span()), covers)
