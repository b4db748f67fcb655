"""Saves a text that was put together from several files, so that each line keeps the bytes that it had."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rally_lint.text.encoding import BYTE_ORDER_MARK, SavedText, decode
from rally_lint.text.source import Source
from rally_lint.text.splice import commonest_line_ending


class Form(NamedTuple):
    encoding: str
    mark: str
    line_ending: str


def form_of(data: bytes) -> Form:
    saved = SavedText(data)
    mark = BYTE_ORDER_MARK if saved.text.startswith(BYTE_ORDER_MARK) else ""
    return Form(saved.encoding, mark, commonest_line_ending(saved.text))


class _Lines:
    """A file's lines as they are read, and at the same indexes as they are saved."""

    def __init__(self, data: bytes) -> None:
        pieces = re.split(r"(\r\n|\r|\n)", SavedText(data).text.lstrip(BYTE_ORDER_MARK))
        self.read = Source("", decode(data)).text.split("\n")
        self.saved = pieces[::2]
        self.endings = [*pieces[1::2], ""]
        self.index_of = {line: index for index, line in enumerate(self.read)}


def saved_like(text: str, files: Sequence[bytes]) -> bytes:
    """The first of the files that has any text gives the encoding, and the line ending for lines from elsewhere."""
    with_text = [data for data in files if decode(data).strip()]
    if not with_text:
        return text.encode()
    model, form = SavedText(with_text[0]), form_of(with_text[0])
    own, *others = map(_Lines, with_text)
    pieces = [form.mark]
    index = 0
    for line in text.split("\n"):
        is_next = index < len(own.read) and own.read[index] == line
        # Blank lines are all alike, so they do not show where we are.
        if not is_next and line.strip() and line in own.index_of:
            index, is_next = own.index_of[line], True
        if is_next:
            pieces += [own.saved[index], own.endings[index] or form.line_ending]
            index += 1
        else:
            pieces += [model.adapted(_as_saved(line, others)), form.line_ending]
    # No line ending follows the last line.
    return model.encode("".join(pieces[:-1]))


def _as_saved(line: str, files: Sequence[_Lines]) -> str:
    for file in files:
        if line in file.index_of:
            return file.saved[file.index_of[line]]
    return line
