"""What a record says was done: the files that were written, and the tests that passed."""

from collections.abc import Iterator

from rally_lint.evidence import Form, Mention
from rally_lint.mentions import excuses
from rally_lint.mentions.paths import is_path, paths_in
from rally_lint.mentions.prose import Paragraph, Prose
from rally_lint.mentions.tasks import claims_file
from rally_lint.text.file_names import extension_of, is_test, name_of, names_in
from rally_lint.text.language import is_english
from rally_lint.text.patterns import lazy

_CRITERIA = lazy(r"(?i)acceptance|criteria|checklist")
_PLANNED = lazy(
    r"(?i)dev notes|structure|\bto (?:be )?(?:create|modif|change|add)|expected|planned|proposed|generated|delet|remov"
)
_PLAN_FILE = lazy(r"(?i)(?<![a-z])(?:plans?|design|proposal|research|checklist)(?![a-z])")
_ITEM_OPENING = lazy(r"[\W_]{0,8}")
# One word in brackets that does not say what was done to the file may be the name of its repository.
_OTHER_LABEL = lazy(r"(?i)[`*]{0,3} \((?!new|created?|added|modif|update|changed|edited|rewritten)[a-z][\w.-]{0,60}\)")
# "Files from story 4.1" are another record's to answer for.
_OF_OTHER_WORK = lazy(r"(?i)\b(?:from|previous|earlier|prior|existing|referenced?)\b")
_PASSED = lazy(r"(?i)(?<![\w/-])(?:pass(?:ed|es|ing)?|green|ok)(?![\w/-])|[✅✓✔]")
_NOT_PASSED = lazy(r"(?i)(?<![\w/-])(?<!0 )(?<!no )(?:fail\w*|skipped|should|must|will|until|todo)(?![\w/-])")
_MAY_NAME_TEST = lazy(r"(?:test|spec)[\w/-]{0,200}\.\w")
_TEST_NAME = lazy(r"(?:::\w+)+")
_RUNNER_LINE = lazy(r"([\w.+][\w.+/-]{0,250})((?:::\w+)+)\S{0,200} +PASSED\b")


def written_files(prose: Prose, path: str) -> Iterator[Mention]:
    """A file that the same record goes on to remove or rename may have come and gone between two commits."""
    claims = list(_claims(prose, path))
    if not claims:
        return
    removed_at, last_renaming = {}, 0
    for paragraph in prose.paragraphs:
        # Such a remark seldom spells out the old path, so it may be of any file above it.
        if excuses.tells_of_renaming(paragraph.words):
            last_renaming = paragraph.start
        if "/" in paragraph.text and excuses.tells_of_removal(paragraph.words):
            removed_at.update({one.text: one.start for one in paths_in(paragraph)})
    doubted = _doubted_names(prose, claims)
    for claim in claims:
        if max(removed_at.get(claim.text, 0), last_renaming, doubted.get(name_of(claim.text), 0)) <= claim.start:
            yield claim


def _doubted_names(prose: Prose, claims: list[Mention]) -> dict[str, int]:
    """For each claimed file, where the record last names it in words that would excuse the claim itself."""
    names = {name_of(claim.text) for claim in claims}
    doubted = {}
    for paragraph in prose.paragraphs:
        named = names & names_in(paragraph.text)
        if named and _may_excuse(paragraph):
            doubted.update(dict.fromkeys(named, paragraph.start))
    return doubted


def _may_excuse(paragraph: Paragraph) -> bool:
    """Words in another language may do so without our knowing, and in one line a single accent is a sign of them."""
    words = paragraph.words
    has_other_letters = not words.isascii() and any(letter.isalpha() and not letter.isascii() for letter in words)
    return has_other_letters or not is_english(words) or bool(excuses.excuses_work(words))


def _claims(prose: Prose, path: str) -> Iterator[Mention]:
    is_plan = bool(_PLAN_FILE.search("/".join(path.split("/")[-2:])))
    # A plan may list the files of each task as "created" before the task is begun.
    to_do = {name for paragraph in prose.paragraphs if paragraph.box == " " for name in names_in(paragraph.text)}
    for paragraph in prose.paragraphs:
        if "/" not in paragraph.text:
            continue
        if paragraph.has_own_box:
            # A plan's boxes are its criteria, which some agents write with their ticks.
            claimed = [] if _PLAN_FILE.search(name_of(path)) else _ticked(paragraph)
        elif is_plan:
            continue
        else:
            claimed = [one for one in _listed(paragraph) if name_of(one.text) not in to_do]
        if not claimed or _may_excuse(paragraph):
            continue
        if excuses.is_of_another_repository((*paragraph.headings, *paragraph.leads)):
            continue
        for one in claimed:
            # `@harbour/tides/load.ts` is a package's name for one of its files.
            is_of_a_package = paragraph.text.endswith("@", 0, one.start - paragraph.start) and one.text.count("/") > 1
            if "/" in one.text and extension_of(one.text) and not is_of_a_package:
                yield one._replace(form=Form.WORK, detail="")


def _ticked(paragraph: Paragraph) -> list[Mention]:
    if paragraph.box != "x" or any(map(_CRITERIA.search, paragraph.headings)):
        return []
    return [path for path in paths_in(paragraph) if claims_file(paragraph, path)]


def _listed(paragraph: Paragraph) -> list[Mention]:
    """The path that opens an item in a list of changed files."""
    above = (*paragraph.headings, *paragraph.leads)
    if not (paragraph.opens_item or paragraph.is_row) or not any(map(excuses.lists_changed_files, above)):
        return []
    if any(map(_PLANNED.search, above)) or _OF_OTHER_WORK.search(above[-1]):
        return []
    first = [
        one for one in paths_in(paragraph)[:1] if not _OTHER_LABEL.match(paragraph.text, one.end - paragraph.start)
    ]
    return [one for one in first if _ITEM_OPENING.fullmatch(paragraph.text[: one.start - paragraph.start])]


def may_name_test(text: str) -> bool:
    return bool(_MAY_NAME_TEST.search(text.lower()))


def passed_tests(prose: Prose) -> Iterator[Mention]:
    for paragraph in prose.paragraphs:
        if "." not in paragraph.text or paragraph.box == " " or not _PASSED.search(paragraph.words):
            continue
        if _NOT_PASSED.search(paragraph.words) or excuses.excuses_path("", paragraph.words):
            continue
        for path in paths_in(paragraph):
            if _is_test_file(path.text):
                name = _TEST_NAME.match(path.detail)
                yield _test(path.text, path.start, name[0] if name else "")
    for block in prose.fenced:
        for line in block.lines:
            found = _RUNNER_LINE.match(line.text)
            if found and is_path(found[1]) and _is_test_file(found[1]):
                yield _test(found[1], line.start, found[2])


def _is_test_file(path: str) -> bool:
    """Reports and logs that a test run writes are no tests."""
    is_code = extension_of(path) not in ("", "md", "txt", "json", "xml", "html", "csv", "yaml", "yml")
    return is_code and is_test(path)


def _test(path: str, start: int, name: str) -> Mention:
    return Mention(Form.TEST, path, start, start + len(path) + len(name), name.removeprefix("::"))
