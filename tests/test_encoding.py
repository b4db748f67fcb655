import pytest

from rally_lint.errors import UnreadableError
from rally_lint.text import limits, toml
from rally_lint.text.encoding import decode
from rally_lint.text.source import Source, Span
from rally_lint.text.splice import Edit, insertion, spliced_bytes

TEXT = "# Café\n“one”\ntwo\n"
MARK = "\ufeff"
SAVED_FORMS = [
    ("", "utf-8"),
    ("", "cp1252"),
    (MARK, "utf-8"),
    (MARK * 2, "utf-8"),
    *[(MARK, f"utf-{bits}-{order}") for bits in (16, 32) for order in ("le", "be")],
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("mark", "codec"), SAVED_FORMS)
def test_a_file_is_read_and_written_back_as_it_was_saved(mark, codec, newline):
    def saved(text):
        return (mark + text.replace("\n", newline)).encode(codec)

    assert Source("a.md", decode(saved(TEXT))).text == TEXT
    assert spliced_bytes(saved(TEXT), []) == saved(TEXT)
    edit = Edit(Span(TEXT.index("two"), len(TEXT)), "déjà\nvu\n")
    assert spliced_bytes(saved(TEXT), [edit]) == saved("# Café\n“one”\ndéjà\nvu\n")


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32"])
def test_the_mark_is_no_part_of_the_text(codec):
    assert decode(TEXT.encode(codec)) == TEXT


def test_a_file_of_two_encodings_keeps_both_and_gains_utf_8():
    data = "é → ".encode() + "“é”".encode("cp1252")
    assert decode(data) == "é → “é”"
    assert spliced_bytes(data, [insertion(7, "ü")]) == data + "ü".encode()


def test_what_windows_1252_lacks_is_added_as_utf_8():
    edited = spliced_bytes(b"caf\xe9 \x81", [insertion(0, "é→")])
    assert edited == b"\xe9" + "→".encode() + b"caf\xe9 \x81"
    assert decode(edited) == "é→café \ufffd"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (TEXT.encode("utf-16-le"), "it has NUL bytes"),
        (b"\x89PNG\x01\x02\x03\x04\x05\x06", "it is binary"),
        (TEXT.encode("utf-16") + b"\x80", "it is damaged UTF-16"),
        (TEXT.encode("utf-32") + b"\xff\xff\xff\xff", "it is damaged UTF-32"),
    ],
)
def test_what_is_not_text_is_refused(data, reason):
    with pytest.raises(UnreadableError, match=reason):
        decode(data)


def test_a_file_past_the_size_limit_is_refused():
    with pytest.raises(UnreadableError, match="larger than"):
        decode(b"a" * (limits.MAX_BYTES + 1))


@pytest.mark.parametrize("text", ["a = ", "a = " + "[" * 5000, "a = " + "1" * 5000], ids=["cut", "deep", "long"])
def test_bad_toml_raises_one_plain_error(text):
    with pytest.raises(toml.TomlError):
        toml.loads(text)
