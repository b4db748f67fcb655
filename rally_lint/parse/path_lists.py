"""Picks the paths and globs out of lists that also hold prose."""

import re
from collections.abc import Iterator

from rally_lint.parse.placeholders import CHECKBOX
from rally_lint.text.patterns import lazy

_MAX_LINE = 20_000
# The group of `_GLOB_TOKEN` that holds an unquoted word.
_BARE_WORD = 4
_NOTHING = lazy(r"none|nothing|n/?a|nil|null|tbd|todo|etc|e\.g|i\.e|and/or|\W*", re.IGNORECASE)
_EXTENSIONS = """
    astro bash bat c cc cfg cjs clj cmake conf cpp cs csproj css csv dart env erl ex exs gif go gradle graphql h hpp hs
    html ico ini ipynb java jpeg jpg js json jsonl jsx kt kts less lock lua md mdx mjs mod nix pdf php pl png prisma
    properties proto ps1 py pyi rb rs rst sass scala scss sh sql svelte svg swift tf toml ts tsv tsx txt vue webp xml
    yaml yml zig
"""
_FILE_NAME = lazy(
    rf"(?:.*/)?(?:[^/]+\.(?:{'|'.join(_EXTENSIONS.split())})|Makefile|Dockerfile|Gemfile|Justfile|LICENSE|CODEOWNERS"
    r"|\.(?:git|docker|prettier|eslint)[a-z]+|\.env[.\w]*|\.editorconfig)"
)
# Names of products, which only look like files.
_PRODUCT = lazy(r"(?:node|next|nuxt|vue|react|express|three|d3|chart|nest|alpine)\.js", re.IGNORECASE)

# Text in backticks or quotes, a remark in brackets (which has no group), a bare word, or a separator.
_GLOB_TOKEN = lazy(r"""`([^`]+)`|"([^"]+)"|'([^'\s]+)'|(?<!\S)\([^()]*\)|((?:\{[^{}]{0,500}\}|[^\s,;`"])+)|[,;]""")
_LINK = lazy(r"\[([^\[\]]{1,300})\]\([^()]{0,300}\)")
# A word after which the line no longer lists what is owned.
_EXCEPTION = lazy(r"except|excluding|but|not|without|reads?|read-only|only-reads|[-–—]+|#", re.IGNORECASE)

# What may stand before the first path: an emoji, git's status letter, or a verb.
_CLAIM_LEAD = lazy(
    r"[^\w`\[./@~*\"']{0,12}(?:[AMDR]\s+|[*_]{0,2}(?:add(?:ed|s)?|created?s?|new(?: file)?|updated?s?|modified|changed"
    r"|edited|(?P<gone>deleted?s?|removed?s?)|renamed|moved|wrote|rewrote|refactored|fixed)\b[*_:]{0,3}\s+)?",
    re.IGNORECASE,
)
_CLAIM = lazy(
    r"[*_]{0,2}(?:`(?P<code>[^`]+)`|\[`?(?P<link>[^\[\]`]+)`?\]\([^()]*\))[*_]{0,2}"
    r"|\*\*(?P<bold>[^\s*]+?):?\*\*|(?P<bare>[\w./\\@~*\[(][^\s,;`|—–→]*)"
)
_CLAIM_JOINER = lazy(r"(?:\s*\([^()]*\))?\s*(?:,\s*(?:and\s+)?|and\s+|&\s+|to\s+|→\s*|[-=]>\s*)")
_CLAIM_END = lazy(r"\s*(?:$|[:,;(|—–→]|[-=]>|-\s|and\s|[^\x00-\u2000])")
# `:12`, `#L12-L20` or `::test_name` after a path.
_LINE_SUFFIX = lazy(r"(?::L?\d+(?:[-:]L?\d+)*|#L\d+(?:-L?\d+)?|::[\w:]+)$")


def globs_in(text: str) -> Iterator[tuple[str, int, int]]:
    """The globs of one line, such as ``` `src/**`, docs (the manual only), not `src/db/` ```."""
    text = text[:_MAX_LINE]
    text = _LINK.sub(lambda link: f" {link[1]}".ljust(len(link[0])), text)
    if text.startswith("[") and text.endswith("]"):
        text = f" {text[1:-1]} "
    group: list[re.Match[str]] = []
    for token in _GLOB_TOKEN.finditer(text + ","):
        if token[0] in ",;" or token[_BARE_WORD] in ("and", "&"):
            yield from _globs_of(group)
            group = []
        elif token[_BARE_WORD] and _EXCEPTION.fullmatch(token[_BARE_WORD]):
            break
        elif token.lastindex:
            group.append(token)
    yield from _globs_of(group)


def _globs_of(tokens: list[re.Match[str]]) -> Iterator[tuple[str, int, int]]:
    for token in tokens:
        group = token.lastindex or 0
        glob = token[group]
        if group == _BARE_WORD:
            # The punctuation of the sentence around it.
            glob = re.sub(r"(?<=[\w*/])[.:]$", "", glob)
        is_root = glob in (".", "./", "/") and len(tokens) == 1
        if _NOTHING.fullmatch(glob) and "*" not in glob and not is_root:
            continue
        if len(tokens) == 1 or re.search(r"[/*]", glob) or _FILE_NAME.fullmatch(glob):
            yield re.sub(r"\\([*_])", r"\1", glob), token.start(group), token.start(group) + len(glob)


def claims_in(text: str) -> Iterator[tuple[str, int, int, bool]]:
    """The paths that a list item starts with, and whether each could be nothing else."""
    text = text[:_MAX_LINE]
    box = CHECKBOX.match(text)
    lead = _CLAIM_LEAD.match(text, box.end() if box else 0)
    position = lead.end() if lead else 0
    says_removed = lead is not None and lead["gone"] is not None
    while found := _CLAIM.match(text, position):
        form = found.lastgroup or "bare"
        written = found[form].rstrip(".:") if form == "bare" else found[form]
        path = _LINE_SUFFIX.sub("", written).replace("\\_", "_").replace("\\", "/")
        if "://" in path:
            return
        if _NOTHING.fullmatch(path) or path.endswith(")"):
            # In backticks it may be a file's name after all, such as `TODO` or `notes (old)`.
            if form == "code" and re.search(r"^TODO$|/.*\)$| \(.*\)$", path):
                yield path, found.start(form), found.start(form) + len(written), False
            return
        end = found.start() + len(written)
        stands_apart = form != "bare" or bool(_CLAIM_END.match(text, end)) or text[end:] == "."
        if stands_apart or "/" in path or _FILE_NAME.fullmatch(path):
            # A name after "Removed" is as often a dependency or a route.
            is_removed_name = says_removed and "/" not in path
            certain = _is_surely_a_path(path, stands_apart) and not is_removed_name
            yield path, found.start(form), found.start(form) + len(written), certain
        joiner = _CLAIM_JOINER.match(text, found.end())
        if not joiner:
            return
        position = joiner.end()


def _is_surely_a_path(path: str, stands_apart: bool) -> bool:
    if path.startswith(("/", "~", "@", "$")) or re.search(r"[<>=:]|^\S+\s.*/", path) or _PRODUCT.fullmatch(path):
        return False
    if _FILE_NAME.fullmatch(path):
        return stands_apart or "/" in path
    return stands_apart and bool(re.search(r"/$|/[^/]*\*|/[^/]+\.[A-Za-z]\w{0,7}$", path))
