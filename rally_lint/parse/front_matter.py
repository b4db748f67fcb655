"""Finds and reads the YAML block at the top of a Markdown file."""

import re

from rally_lint.parse.node import BadSyntaxError, Node
from rally_lint.parse.passage import Passage
from rally_lint.parse.yaml_nodes import read_yaml_leniently
from rally_lint.text.patterns import lazy

_OPENER = lazy(r"\n{0,3}---[ \t]*\n")
_CLOSER = lazy(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_KEY = lazy(r"""["']?\w[\w .-]{0,60}["']?:(?:\s|$)""")
# Hosts accept `argument-hint: [a] [b]`, which is not YAML.
_BRACKETED = lazy(r"\[|\{\{")


def front_matter_end(text: str, *, expected: bool = False) -> int:
    """Where the Markdown starts. Unless front matter is `expected`, a leading `---` may be just a divider."""
    opener = _OPENER.match(text)
    if not opener or not (expected or _KEY.match(text, opener.end())):
        return 0
    closer = _CLOSER.search(text, opener.end())
    return closer.end() if closer else 0


def read_front_matter(passage: Passage, end: int, *, expected: bool) -> Node | None:
    opener = _OPENER.match(passage.text)
    if not opener:
        return None
    dashes = passage.span(opener[0].index("-"), opener[0].index("-") + 3)
    if not end:
        if expected and _KEY.match(passage.text, opener.end()):
            raise BadSyntaxError("The front matter", "it is never closed", dashes, "End it with a line of `---`.")
        return None
    body = passage.part(opener.end(), max(opener.end(), passage.text.rfind("\n", 0, end)))
    documents = [node for node in read_yaml_leniently(body, _BRACKETED, "The front matter") if node.value is not None]
    if documents and not isinstance(documents[0].value, dict):
        raise BadSyntaxError("The front matter", "it has no keys", dashes, "Write one `key: value` to a line.")
    return documents[0] if documents else None
