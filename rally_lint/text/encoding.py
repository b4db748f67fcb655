"""Turns a saved file's bytes into text, and edited text back into the same encoding."""

import codecs

import webencodings

from rally_lint.errors import UnreadableError
from rally_lint.text import limits
from rally_lint.text.patterns import lazy

BYTE_ORDER_MARK = "\ufeff"

# The web has no UTF-32, so webencodings does not know these two marks.
_UTF_32_MARKS = {codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be"}
# For each byte that is not UTF-8, `surrogateescape` leaves a stand-in. This maps it to its Windows-1252 character.
_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
_STAND_IN = lazy("[\udc80-\udcff]")
_NEITHER_ASCII_NOR_STAND_IN = lazy("[^\0-\x7f\udc80-\udcff]")
# Control bytes other than white space and the escape that starts a terminal's colour code.
_CONTROL_BYTES = bytes([*range(0x01, 0x09), *range(0x0E, 0x1B), *range(0x1C, 0x20)])
_SAMPLE_SIZE = 4096
_SAVE_AS_TEXT = "Save it as UTF-8 text."


def decode(data: bytes) -> str:
    """The text, without a byte-order mark. Bytes that are not UTF-8 are Windows-1252, even among others that are."""
    if len(data) > limits.MAX_BYTES:
        raise limits.too_large()
    codec = _codec_of(data)
    if codec == "utf-8":
        _refuse_binary(data)
    try:
        text = data.decode(codec)
    except UnicodeDecodeError:
        if codec != "utf-8":
            name = codec.removesuffix("-le").removesuffix("-be").upper()
            raise UnreadableError(f"it is damaged {name}", _SAVE_AS_TEXT) from None
        text = data.decode(codec, "surrogateescape").translate(_WINDOWS_1252)
    return text.removeprefix(BYTE_ORDER_MARK)


class SavedText:
    """A file's text for editing. It keeps any mark and stray byte, so that what is not edited is saved as it was."""

    def __init__(self, data: bytes) -> None:
        self._codec = _codec_of(data)
        self.text = data.decode(self._codec, "surrogateescape")
        self._is_windows_1252 = _is_windows_1252(self.text)

    @property
    def encoding(self) -> str:
        return "cp1252" if self._is_windows_1252 else self._codec

    def adapted(self, new_text: str) -> str:
        """New text in the form that `self.text` has, ready to be put into it."""
        if self._codec != "utf-8":
            # Only among single bytes is there a place for another file's stray ones.
            return new_text.translate(_WINDOWS_1252)
        if not self._is_windows_1252:
            return new_text
        return "".join(map(_as_windows_1252, new_text))

    def encode(self, edited_text: str) -> bytes:
        return edited_text.encode(self._codec, "surrogateescape")


def _codec_of(data: bytes) -> str:
    """The encoding that the byte-order mark names, or UTF-8 if there is none."""
    start = data[:4]
    if start in _UTF_32_MARKS:
        return _UTF_32_MARKS[start]
    _, encoding = webencodings.decode(start, webencodings.UTF8)
    return str(encoding.codec_info.name)


def _refuse_binary(data: bytes) -> None:
    if b"\0" in data:
        raise UnreadableError("it has NUL bytes, so it is binary, or UTF-16 with no byte-order mark", _SAVE_AS_TEXT)
    sample = data[:_SAMPLE_SIZE]
    controls = len(sample) - len(sample.translate(None, _CONTROL_BYTES))
    # Text pasted from a terminal has a few, but not one byte in twenty.
    if controls > max(4, len(sample) // 20):
        raise UnreadableError("it is binary", _SAVE_AS_TEXT)


def _is_windows_1252(saved_text: str) -> bool:
    """Such a file may have UTF-8 too, but only for characters that Windows-1252 lacks."""
    if not _STAND_IN.search(saved_text):
        return False
    in_utf_8 = set(_NEITHER_ASCII_NOR_STAND_IN.findall(saved_text))
    return in_utf_8.isdisjoint(_WINDOWS_1252.values())


def _as_windows_1252(character: str) -> str:
    try:
        return character.encode("cp1252").decode("ascii", "surrogateescape")
    except UnicodeEncodeError:
        # It is saved as UTF-8, which `decode` reads beside Windows-1252.
        return character
