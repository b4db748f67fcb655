"""What a Markdown formatter may write in more than one way, brought to one."""

import html
import re
import textwrap
import unicodedata
from functools import cached_property
from urllib.parse import unquote

from rally_lint.text.patterns import lazy
from rally_lint.text.spelling import UNSPACED

_UNSPACED = lazy(f"[{UNSPACED}\uff00-\uff65]")
_PASTED_BULLET_OR_MARK = lazy("[•◦▪‣\ufeff]")
_HAS_MARKUP = lazy(r"[\\&%\[\]`~_']")
_ENTITY = lazy(r"&#?\w{1,32};")
_SPELLINGS = (
    # An escape or a forced line break, and then a backslash that was doubled.
    (lazy(r"\\(?![^\W_])"), ""),
    (lazy(r"_"), "*"),
    (lazy(r"'"), '"'),
    (lazy(r"~~+"), "~"),
    # A code span's delimiters and padding.
    (lazy(r"`+"), " ` "),
    (lazy(r"\[X\]"), "[x]"),
    (lazy(r"\]\[\]"), "]"),
    (lazy(r"(?<=\][(:]) ?<([^<>]*)>"), r" \1"),
    (lazy(r"\]\("), "]( "),
)
# A reference link's label, where it is used and where it is defined.
_LINK_LABEL = lazy(r"\]\[[^\[\]]*\]|^\[[^\[\]]*\]:")

# The languages in a fence that Prettier rewrites.
_YAML = ("yaml", "yml")
_MARKDOWN = ("markdown", "md", "mdx")
_STYLES = ("css", "less", "scss", "postcss")
_OTHER_FORMATTED = (
    *("js", "javascript", "jsx", "mjs", "cjs", "ts", "typescript", "tsx", "mts", "cts", "flow"),
    *("json", "jsonc", "json5", "graphql", "gql", "html", "vue", "handlebars", "hbs"),
)
# White space, and the punctuation that it adds or drops.
_CODE_LAYOUT = lazy(r"""[\s;,()'"\\]|(?<![\w.])0(?=\.\d)|(?<=[=:])\s*\|(?!\|)""")
_YAML_STRUCTURE = lazy(r"( *(?:- +)+)|( *)[^\s:]+:(?: |$)")
_MARKDOWN_LAYOUT = lazy(r"[\s*+-]|\d+[.)]")


def normalised(text: str) -> str:
    """Single spaces between words. A table's bar is a word, and so is each letter of a script that has no spaces."""
    if _HAS_MARKUP.search(text):
        text = _with_one_spelling(text)
    if not text.isascii():
        text = _PASTED_BULLET_OR_MARK.sub("", unicodedata.normalize("NFC", text))
        text = _UNSPACED.sub(r" \g<0> ", text)
    if "|" in text:
        text = text.replace("|", " | ")
    return " ".join(text.split())


def _with_one_spelling(text: str) -> str:
    if "&" in text:
        # Twice, since `&amp;lt;` is also written `\&lt;`.
        for _ in range(2):
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    if "]" in text:
        text = _LINK_LABEL.sub(lambda label: label[0].casefold(), text)
    return unquote(text, errors="surrogateescape").replace("_", "*")


class Code:
    """A block of code, fenced or indented."""

    def __init__(self, language: str, text: str) -> None:
        self._language = language.lower()
        self._text = text

    @cached_property
    def essence(self) -> str:
        """What is the same before and after a formatter. In most languages, that is every line as it is."""
        text = textwrap.dedent(self._text.expandtabs(4))
        if self._language in _YAML:
            return _CODE_LAYOUT.sub("", _with_depths(text))
        if self._language in _MARKDOWN:
            return _MARKDOWN_LAYOUT.sub("", normalised(text))
        if self._language in _STYLES:
            return _CODE_LAYOUT.sub("", text.lower())
        if self._language in _OTHER_FORMATTED:
            return _CODE_LAYOUT.sub("", text)
        return "\n".join(line.rstrip() for line in text.split("\n") if line.strip())


def _with_depths(yaml: str) -> str:
    """Each key and item starts with how deeply it is nested, which the width of the indentation does not change."""
    lines = []
    open_columns: list[int] = []
    for line in yaml.split("\n"):
        found = _YAML_STRUCTURE.match(line)
        if found:
            column = len(found[1] or found[2])
            open_columns = [*(above for above in open_columns if above < column), column]
            line = f"<{len(open_columns)}>{line}"
        lines.append(line)
    return "\n".join(lines)


def language_of(fence_opener: str) -> str:
    return re.split(r"[\s{:]", fence_opener.lstrip("`~ "), maxsplit=1)[0]
