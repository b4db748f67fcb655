"""No input crashes the engine, and every place that it reports lies in the file."""

from hypothesis import given, settings
from hypothesis import strategies as st

from rally_lint import lint_text
from rally_lint.kinds.catalog import builtin_catalog
from rally_lint.parse.file import parse
from rally_lint.text.source import Source
from tests.support import EXAMPLE
from tests.test_templates import TEMPLATES, home_of

SEEDS = [(home_of(template), text) for template in TEMPLATES for text in (template.text, template.example)]
SEEDS += [
    (path.relative_to(EXAMPLE).as_posix(), path.read_text("utf-8"))
    for path in sorted(EXAMPLE.glob(".*/**/*.*"))
    if path.suffix in (".md", ".yaml", ".json") and "channel" not in path.parts
]
SEEDS += [
    (path, '```js\nSendMessage({to: "a", message: "## Question\\n**Task:** [x y]", summary: `b`})\n```\n')
    for path in ("a.md", ".ai/messages/a.md")
]
FRAGMENTS = st.one_of(
    st.sampled_from(
        [
            *"\n\n\n\r\t\0 :|*_`[]{}<>\"'\\#-&!,é😀\u00a0\u2028\ufeff\ud800\x1b\x0c\x85",
            *["```\n", "\n---\n", "\n===\n", "<!--", "-->", "> ", "- ", "    ", "\n## ", "**To:** ", "{{X}}", "..."],
            *["*a", "&a ", "\n| a | b |\n|---|---|\n", "\nSendMessage:\n  ", "\n<<<<<<< a\n", "\\u", "? "],
            *["<!-- rally-lint: ignore -->", "0000-00-00"],
        ]
    ),
    st.text(max_size=5),
)


@st.composite
def mutated_files(draw):
    path, text = draw(st.sampled_from(SEEDS))
    for _ in range(draw(st.integers(1, 6))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(FRAGMENTS) + text[start + draw(st.sampled_from([0, 0, 1, 5, 40])) :]
    return path, text


def assert_within_file(path, text):
    source = Source(path, text)
    for document in parse(source, builtin_catalog()).documents:
        spans = [span for node in document.root.walk() for span in (node.span, node.label)] + document.placeholders
        assert all(0 <= span.start <= span.end <= len(source.text) for span in spans)
    lines = source.text.split("\n")
    for found in lint_text(text, path):
        assert (1, 1) <= (found.line, found.column) <= (found.end_line, found.end_column)
        assert found.column <= len(lines[found.line - 1]) + 1
        assert found.end_column <= len(lines[found.end_line - 1]) + 1
        assert found.help
        assert not any(ord(letter) < 32 for letter in found.message + found.help)


@settings(max_examples=1500)
@given(mutated_files())
def test_damaged_documents(file):
    assert_within_file(*file)


@settings(max_examples=500)
@given(st.sampled_from(sorted({path for path, _ in SEEDS})), st.lists(FRAGMENTS, max_size=30).map("".join))
def test_noise(path, text):
    assert_within_file(path, text)
