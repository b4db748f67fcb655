"""The paths and links in a paragraph."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from rally_lint.evidence import Form, Mention
from rally_lint.mentions import excuses
from rally_lint.mentions.prose import Paragraph, Prose
from rally_lint.parse.inline import blanked
from rally_lint.text.file_names import extension_of, is_code, name_of
from rally_lint.text.keys import line_key
from rally_lint.text.language import is_english
from rally_lint.text.patterns import lazy

_PATH = r"[A-Za-z0-9._+][A-Za-z0-9._+/-]{0,250}"
# A line number, a symbol or an anchor.
_PLACE = r"(?::[\w:,.()\[\]–-]{1,200}|#[\w-]{1,200})?"
# Backticks show where a name ends, so it may be in any script.
_WHOLE_SPAN = lazy(rf"@?([\w.+][\w.+/-]{{0,250}})({_PLACE})")
_RUNNERS = (
    r"(?:(?:uv|poetry|bun|go|deno) run |npx )?(?:(?:python3?|node|bash|sh|tsx|ts-node|pytest|source|ruby|pwsh) )?"
)
_RUN_BY_SPAN = lazy(rf"{_RUNNERS}({_PATH})({_PLACE})(?: .*)?")
_BARE_WORD = lazy(rf"(?:^|(?<=[\s(\"'|])|(?<=\*\*))@?({_PATH})({_PLACE})(?=$|[\s),;\"'|:]|\*\*)")
# A line of a diagram, or a command that makes a file, removes one or reads it from the history.
_IS_NO_USE_OF_A_FILE = lazy(r"[├└│>→]|(?:^|\s)(?:rm|del|mv|cp|touch|tee|git|-o|--out\w*)\s")
# No command starts with a label, a sign or a word in capitals, as a line of `git status` or of a test run does.
_IS_OUTPUT = lazy(r"\s*(?:[A-Z]+\s|[\w ]{1,30}:\s|[^\w\s$./~])")
_LONGEST_LINE = 2000
# A host reads `@docs/notes.md` as a file, but `@solana/web3.js` and `@scope/name` are npm's.
_PACKAGE = lazy(r"@[\w-]+/(?:[\w-]+|[\w.-]+\.js)\.?$")
_STAND_IN = lazy(r"\.\.\.|xxx|yyyy|nnn|path/to|(?<![a-z])(?:foo|bar|baz|example|your|my)(?![a-z])", re.IGNORECASE)
_IN_ANY_FOLDER = lazy(r"[>}*\]]/([\w.-]{1,80}\.\w{1,8})")
_LINK = lazy(r"(?<!\\)\[[^\[\]]{0,300}\]\((?:<([^<>]{1,300})>|([^\s()]{1,300}))(?: \"[^\"]{0,200}\")?\)")
# Cursor writes a link from the root so.
_FROM_ROOT = "mdc:"
_LINK_TARGET = lazy(r"([^#?:<>{}$*\[\]\\|~@]+)(?::\d[\d:-]*)?(?:[#?].*)?")


def paths_in(paragraph: Paragraph) -> list[Mention]:
    """Each in code or as a bare word, in order, with any `:line` or `::symbol` as its detail. None is in a link."""
    links = [found.span() for found in _LINK.finditer(paragraph.words)]
    outside_links = blanked(paragraph.text, links)
    found = []
    for offset, code in paragraph.code():
        path = _WHOLE_SPAN.fullmatch(code) or _script_run_by(code)
        if path and outside_links[offset : offset + 1] != " " and not _PACKAGE.match(code):
            found.append(_mention(path[1], paragraph.start + offset + path.start(1), path[2]))
    if "/" in paragraph.words:
        for word in _BARE_WORD.finditer(blanked(paragraph.words, links)):
            text = word[1].rstrip(".")
            if "/" in text and extension_of(text) and not _PACKAGE.match(word[0]):
                found.append(_mention(text, paragraph.start + word.start(1), word[2]))
    return sorted((one for one in found if is_path(one.text)), key=lambda one: one.start)


def _mention(path: str, start: int, place: str) -> Mention:
    return Mention(Form.PATH, path, start, start + len(path), place)


def _script_run_by(code: str) -> re.Match[str] | None:
    found = _RUN_BY_SPAN.fullmatch(code)
    if found is None or not extension_of(found[1]):
        return None
    has_runner = found.start(1) > 0
    is_shell_script = "/" in found[1] and extension_of(found[1]) in ("sh", "ps1", "py")
    return found if has_runner or is_shell_script else None


def is_path(text: str) -> bool:
    if not ("/" in text or extension_of(text)) or "//" in text or not text.strip("./"):
        return False
    # `a.py/b.py` names two files.
    return not _STAND_IN.search(text) and not any(map(extension_of, text.rstrip("/").split("/")[:-1]))


def named_paths(prose: Prose, *, is_state: bool) -> list[Mention]:
    """The paths that the text takes to exist, and the hedged ones."""
    named, hedged, known_to_be_gone = [], list(_files_in_commands(prose)), set()
    # Words in another language may excuse a path without our knowing, so a file counts as hedged.
    unread = []
    # A name that the document shows in a folder such as `<team>/` is that of a kind of file.
    kinds = set(_IN_ANY_FOLDER.findall(prose.page.passage.text))
    for paragraph in prose.paragraphs:
        if paragraph.box or not ("/" in paragraph.text or "`" in paragraph.text):
            continue
        # In state, a tick marks what was done. In instructions, it marks what to do.
        is_done = is_state and any(map(excuses.is_ticked_by_a_sign, (paragraph.text, *paragraph.leads)))
        # In a heading that we cannot read, it is likelier to mark that too.
        is_done = is_done or (any(map(excuses.is_ticked_by_a_sign, paragraph.headings)) and not prose.is_english)
        for path in map(Mention.doubted, paths_in(paragraph)) if is_done else paths_in(paragraph):
            place = (path.start - paragraph.start, path.end - paragraph.start)
            before, after = paragraph.around(*place, excuses.WHOLE_SENTENCE)
            if excuses.means_any_one(before):
                kinds.add(path.text)
            if excuses.says_it_is_gone(f"{before} {after}"):
                known_to_be_gone.add(path.text)
            elif _is_excused(paragraph, place, str):
                if not _is_excused(paragraph, place, excuses.without_hedges):
                    hedged.append(path)
            elif prose.is_english and is_english(paragraph.words):
                named.append(path)
            elif extension_of(path.text):
                unread.append(path)
    # In an example, only a file with its folder is surely the one that the repository had.
    hedged = [path for path in hedged if "/" in path.text and extension_of(path.text)]
    named += (_with_its_line(prose, path) for path in hedged + unread)
    # A writer who says so once knows it wherever else the document has the path, or the file's name.
    known_to_be_gone |= {name_of(path) for path in known_to_be_gone}
    return [path.doubted() if path.text in kinds else path for path in named if path.text not in known_to_be_gone]


def _is_excused(paragraph: Paragraph, place: tuple[int, int], read: Callable[[str], str]) -> bool:
    """`read` gives the words of a text that count."""
    if excuses.excuses_path(*map(read, paragraph.around(*place, excuses.PATH_REACH))):
        return True
    if any(map(excuses.lists_changed_files, (*paragraph.headings, *paragraph.leads))):
        return True
    if excuses.is_dated(paragraph.text) or excuses.tells_what_shipped(paragraph.text):
        return True
    if excuses.is_excusing_section(map(read, paragraph.headings)):
        return True
    return any(map(excuses.lead_excuses_paths, map(read, paragraph.leads)))


def _files_in_commands(prose: Prose) -> Iterator[Mention]:
    for block in prose.fenced:
        if not block.is_shell or excuses.is_excusing_section(map(excuses.without_hedges, block.headings)):
            continue
        if excuses.lead_excuses_paths(excuses.without_hedges(block.lead)):
            continue
        for line in block.lines:
            command, _, comment = line.text.partition("#")
            if "/" not in command or _IS_NO_USE_OF_A_FILE.search(command):
                continue
            if _IS_OUTPUT.match(command):
                continue
            if excuses.excuses_path("", excuses.without_hedges(comment)):
                continue
            for word in _BARE_WORD.finditer(command):
                if is_path(word[1]):
                    path = _mention(word[1], line.start + word.start(1), "")
                    # A document or data that a command is given is often only a sample argument.
                    yield path if is_code(path.text) else path.doubted()


def _with_its_line(prose: Prose, path: Mention) -> Mention:
    text = prose.page.passage.text
    before = text[max(0, path.start - _LONGEST_LINE) : path.start].rpartition("\n")[2]
    after = text[path.start : path.start + _LONGEST_LINE].partition("\n")[0]
    return path._replace(form=Form.HEDGED_PATH, detail=line_key(before + after))


def links(prose: Prose) -> Iterator[Mention]:
    """The links to files and folders. A target that Cursor reads from the root has `mdc:` as its detail."""
    for paragraph in prose.paragraphs:
        if "](" not in paragraph.text:
            continue
        for link in _LINK.finditer(paragraph.words):
            group = 1 if link[1] else 2
            scheme = _FROM_ROOT if link[group].startswith(_FROM_ROOT) else ""
            target = _LINK_TARGET.fullmatch(link[group].removeprefix(scheme))
            if target and _is_relative_path(target[1]) and not _is_a_sample(paragraph, link.span()):
                start = paragraph.start + link.start(group) + len(scheme)
                mention = Mention(Form.LINK, unquote(target[1]), start, start + len(target[1]), scheme)
                yield mention.doubted() if _need_not_lead_anywhere(paragraph, link.span()) else mention


def _is_a_sample(paragraph: Paragraph, link: tuple[int, int]) -> bool:
    """Instructions on how to write links show some."""
    return excuses.introduces_a_sample(paragraph.around(*link, excuses.PATH_REACH)[0])


def _need_not_lead_anywhere(paragraph: Paragraph, link: tuple[int, int]) -> bool:
    """A dated line was true on its day, and a generated page is there only after a build."""
    sentence = " ".join(paragraph.around(*link, excuses.PATH_REACH))
    return excuses.is_dated(paragraph.text) or excuses.says_it_is_generated(sentence)


def _is_relative_path(target: str) -> bool:
    if target.startswith(("/", "www.")) or _STAND_IN.search(target) or not unquote(target).isprintable():
        return False
    return "/" in target or bool(extension_of(target))
