"""Reads the `rally-lint:` comments of a file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rally_lint.parse.document import ParsedFile
from rally_lint.text.patterns import lazy
from rally_lint.text.source import Span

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
    return list(_directives(parsed)) if "rally-lint:" in parsed.source.text else []


def _directives(parsed: ParsedFile) -> Iterator[Directive]:
    text = parsed.source.text
    comments = [_IN_MARKDOWN.fullmatch(text, *span) for span in (parsed.page.comments if parsed.page else [])]
    # A message's text is Markdown, so YAML can hold either sort of comment.
    comments += [
        found for span in parsed.yaml for form in (_IN_YAML, _IN_MARKDOWN) for found in form.finditer(text, *span)
    ]
    for found in {found.start(): found for found in comments if found}.values():
        rules = tuple(_REASON.split(found[2], maxsplit=1)[0].replace(",", " ").split())
        line = parsed.source.line_span(found.start())
        following = _NEXT_LINE.match(text, found.end())
        covers = Span(line.start, following.end() if following else max(line.end, found.end()))
        yield Directive(
            found[1], rules, Span(*found.span()), Span(0, len(text)) if found[1] == "ignore-file" else covers
        )
