"""The package scripts and makefile targets that a document says to run."""

from collections.abc import Iterator

from rally_lint.evidence import Form, Mention
from rally_lint.mentions import excuses
from rally_lint.mentions.prose import FencedBlock, Paragraph, Prose
from rally_lint.text.file_names import is_test
from rally_lint.text.language import is_english
from rally_lint.text.patterns import lazy

_START = r"(?:^|&&|;|\$ )\s{0,8}"
_NAME = r"([A-Za-z](?:[\w:.-]{0,80}\w)?)"
_SCRIPT = lazy(rf"{_START}((npm|pnpm|yarn|bun) (run |run-script )?){_NAME}(?=$|[\s;])")
# Only variables may follow, so that "make sure it builds" is no command.
_TARGET = lazy(rf"{_START}(make ){_NAME}(?=\s*(?:$|#|&&|;|\||\w+=))")
# `yarn run` and `bun run` also start files and installed programs, so only these are surely scripts.
_USUAL_SCRIPTS = ("build", "check", "dev", "format", "lint", "start", "test", "typecheck", "type-check")
_STAND_IN = lazy(r"(?i)^(?:[a-z]|foo|bar|xxx|name|script|script-name|command|target|task|env)$")
_TOOL_OF_A_LANGUAGE = lazy(
    r"\s{0,8}(?:(npm|pnpm|yarn|bun)|(pytest|flake8|ruff|mypy|pylint)|(mvn|gradle)|(dotnet)|(cargo)|(go)|(bundle))\b"
)
_MANY_LANGUAGES = 3
_REMARK = lazy(r"[(（][^()（）]{0,80}?[^\W\d_]{2}")
_LEAVES_THE_REPOSITORY = lazy(r"\bcd\s+[\"']?(?:\.\./\w|[~/$<]|[A-Za-z]:)|\bgit clone\b.*\bcd\b")


def commands(prose: Prose) -> Iterator[Mention]:
    """A document that shows a script's definition is telling its reader to add it."""
    text = prose.page.passage.text
    named = [one for one in _named_commands(prose) if one.form != Form.SCRIPT or f'"{one.text}": "' not in text]
    if named and excuses.says_there_are_no_tests(text):
        named = [one.doubted() if is_test(one.text) else one for one in named]
    return iter(named)


def _named_commands(prose: Prose) -> Iterator[Mention]:
    for paragraph in prose.paragraphs:
        if "`" in paragraph.text and paragraph.box != " ":
            yield from _in_paragraph(prose, paragraph)
    for block in prose.fenced:
        if block.is_shell:
            found = _in_block(prose, block)
            yield from map(Mention.doubted, found) if _offers_a_choice(block) else found


def _in_paragraph(prose: Prose, paragraph: Paragraph) -> Iterator[Mention]:
    for offset, code in paragraph.code():
        if _LEAVES_THE_REPOSITORY.search(code[:500]):
            continue
        for command in _commands_in(code, paragraph.start + offset):
            around = paragraph.around(offset, offset + len(code), excuses.COMMAND_REACH)
            words = " ".join([*around, *paragraph.leads])
            if not (_may_excuse(prose, words) or excuses.is_excusing_section(paragraph.headings)):
                yield command


def _in_block(prose: Prose, block: FencedBlock) -> Iterator[Mention]:
    if excuses.is_excusing_section(block.headings) or _may_excuse(prose, block.lead[-excuses.COMMAND_REACH :]):
        return
    comment_above = ""
    for line in block.lines:
        code, _, comment = line.text.partition("#")
        if _LEAVES_THE_REPOSITORY.search(code[:500]):
            return
        if not code:
            comment_above = comment
            continue
        found = list(_commands_in(code.rstrip(), line.start))
        if found and not excuses.excuses_command(f"{comment_above} {comment}"):
            yield from found
        comment_above = ""


def _offers_a_choice(block: FencedBlock) -> bool:
    """With a command for each of many languages, it is advice for any project."""
    tools = (_TOOL_OF_A_LANGUAGE.match(line.text) for line in block.lines)
    return len({tool.lastindex for tool in tools if tool}) >= _MANY_LANGUAGES


def _may_excuse(prose: Prose, words: str) -> bool:
    """In a language that we cannot read, a remark in brackets is likely a condition, such as "if it exists"."""
    if _REMARK.search(words) and not (prose.is_english and is_english(words)):
        return True
    return excuses.excuses_command(words)


def _commands_in(code: str, start: int) -> Iterator[Mention]:
    # With `||`, the writer allows for a failure.
    if "--if-present" in code or "||" in code:
        return
    for found in _SCRIPT.finditer(code):
        if _is_script(found[2], found[4], has_run=bool(found[3])) and not _STAND_IN.match(found[4]):
            yield Mention(Form.SCRIPT, found[4], start + found.start(1), start + found.end(), found[1] + found[4])
    for found in _TARGET.finditer(code):
        if not _STAND_IN.match(found[2]):
            yield Mention(Form.TARGET, found[2], start + found.start(1), start + found.end(), found[1] + found[2])


def _is_script(program: str, name: str, *, has_run: bool) -> bool:
    if has_run:
        return program in ("npm", "pnpm") or ":" in name or name in _USUAL_SCRIPTS
    if program == "npm":
        return name == "test"
    # `bun test` is bun's own test runner.
    return program != "bun" and (name == "test" or ":" in name)
