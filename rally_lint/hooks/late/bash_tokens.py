"""Cuts a shell script into words and operators. This is the one module that uses tree-sitter.

Only the leaves of the syntax tree are used. The grammar groups some valid scripts wrongly, and groups PowerShell
hardly at all, but its leaves are right in both.
"""

import re
import time
from collections.abc import Iterator
from enum import Enum

from rally_lint.text.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

# Some malformed scripts take the parser quadratic time.
MAX_SECONDS = 2
_CHUNK_BYTES = 1024

_OPERATORS = {";", ";;", ";&", ";;&", "&", "&&", "|", "||", "|&", "(", ")", "((", "))", "$(", "$((", "<(", ">("}
_REDIRECTIONS = {">", ">>", ">|", "&>", "&>>", ">&", "<", "<&", "<<", "<<-", "<<<"}
_SUBSTITUTIONS = {"command_substitution", "process_substitution"}
_WITHOUT_MEANING = {"comment", "file_descriptor", "heredoc_end"}
_TAKEN_WHOLE = {"string", "heredoc_body"}

# The parser is shown a letter in place of each of these. It can crash on a character outside ASCII. Variables are not
# expanded anyway, and PowerShell gives `$`, the backtick and brackets other meanings.
_SHOWN_AS_LETTER = lazy(rb"(?P<bash_test>\[\[ | \]\])|[\x80-\xff`\[\]{}]|\$(?![('])")
_POWERSHELL_HERE_STRING = lazy(rb"(?ms)(?<![^\s=(])@(['\"])\r?\n(?:(?!@['\"]\r?\n).)*?^\1@")


class TokenType(Enum):
    # A word, or a part of one if the next token touches it.
    WORD = 1
    OPERATOR = 2
    REDIRECTION = 3
    HERE_DOCUMENT = 4
    SUBSTITUTION_START = 5
    SUBSTITUTION_END = 6


class Token:
    def __init__(self, token_type: TokenType, text: str, space_before: str) -> None:
        self.type = token_type
        self.text = text
        self.space_before = space_before


def tokens_of(script: str) -> tuple[list[Token], bool]:
    """The tokens, and whether there was time to read the script to its end."""
    deadline = time.process_time() + MAX_SECONDS
    text = _POWERSHELL_HERE_STRING.sub(b"''", script.encode(errors="replace")) + b"\n"
    masked = _SHOWN_AS_LETTER.sub(lambda found: found["bash_test"] or b"x", text)
    # The parser is given its own time each round, so that the last tree always has the script's beginning.
    while True:
        leaves = list(_leaves(_parse(masked, time.process_time() + MAX_SECONDS)))
        is_in_time = time.process_time() < deadline
        repaired = _repaired(text, masked, leaves)
        if repaired is None or not is_in_time:
            return list(_tokens(text, leaves)), is_in_time
        text, masked = repaired


def _parse(script: bytes, deadline: float) -> "Node":
    import tree_sitter
    import tree_sitter_bash

    def read(offset: int, _point: object) -> bytes:
        if time.process_time() > deadline:
            return b""
        return script[offset : offset + _CHUNK_BYTES]

    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
    return parser.parse(read).root_node


def _leaves(root: "Node") -> Iterator[tuple[str, int, int]]:
    """The type, start and end of each. There is no recursion, because a script may nest without limit."""
    waiting: list[tuple[Node, str]] = [(root, root.type)]
    while waiting:
        node, node_type = waiting.pop()
        children = node.children
        is_unclosed = node_type == "string" and children[-1].is_missing
        if not children or (node_type in _TAKEN_WHOLE and not is_unclosed):
            yield node_type, node.start_byte, node.end_byte
            continue
        types = [child.type for child in children]
        if node_type in _SUBSTITUTIONS:
            types[0] = "substitution_start"
            types[-1] = "substitution_end"
        waiting += reversed(list(zip(children, types, strict=True)))


def _repaired(text: bytes, masked: bytes, leaves: list[tuple[str, int, int]]) -> tuple[bytes, bytes] | None:
    """The script without the first thing that misleads the parser about all that follows, or None if it has none."""
    for leaf_type, start, end in leaves:
        leaf = masked[start:end]
        if leaf_type == '"' or (leaf_type == "ERROR" and leaf.lstrip().startswith((b"'", b"$'"))):
            # A quote that is never closed.
            quote = re.search(rb"['\"]", leaf)
            if quote:
                at = start + quote.start()
                return text[:at] + b" " + text[at + 1 :], masked[:at] + b" " + masked[at + 1 :]
        elif leaf_type == "heredoc_start" and not leaf.startswith((b"'", b'"')):
            # In `<<END;` the parser takes the operator for a part of the name.
            operator = re.search(rb"(?<=\w)[;&|<>)]", leaf)
            if operator:
                at = start + operator.start()
                if operator[0] == b";":
                    # The grammar has no `;` on this line, so it is left in the space between two tokens.
                    return text, masked[:at] + b" " + masked[at + 1 :]
                return text[:at] + b" " + text[at:], masked[:at] + b" " + masked[at:]
        elif leaf_type == "heredoc_end" and leaf:
            # The parser ends a here-document at any line that begins with its name.
            name = re.escape(leaf.strip())
            false_ends = re.compile(rb"(?m)^(?:[ \t]*%b(?![\r\n)])|\t* [ \t]*%b)" % (name, name))
            line_start = masked.rfind(b"\n", 0, start) + 1
            if false_ends.match(masked, line_start):
                hidden = false_ends.sub(lambda found: b"." * len(found[0]), masked[line_start:])
                if hidden != masked[line_start:]:
                    return text, masked[:line_start] + hidden
    return None


def _tokens(text: bytes, leaves: list[tuple[str, int, int]]) -> Iterator[Token]:
    position = 0
    for leaf_type, start, end in leaves:
        token_type = _token_type(leaf_type)
        if token_type is TokenType.WORD:
            # A word that begins with a backslash comes with the line break before it.
            start = end - len(text[start:end].lstrip())
        if leaf_type in _WITHOUT_MEANING or (token_type is TokenType.WORD and start == end):
            continue
        yield Token(token_type, text[start:end].decode(errors="replace"), text[position:start].decode(errors="replace"))
        position = end


def _token_type(leaf_type: str) -> TokenType:
    if leaf_type in _OPERATORS:
        return TokenType.OPERATOR
    if leaf_type in _REDIRECTIONS:
        return TokenType.REDIRECTION
    if leaf_type == "heredoc_body":
        return TokenType.HERE_DOCUMENT
    if leaf_type == "substitution_start":
        return TokenType.SUBSTITUTION_START
    if leaf_type == "substitution_end":
        return TokenType.SUBSTITUTION_END
    return TokenType.WORD
