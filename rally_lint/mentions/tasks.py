"""Whether a ticked task says that a file was written.

There is no end to the ways of naming a file without claiming it, so only the plain forms of a claim are read.
"""

from rally_lint.evidence import Mention
from rally_lint.mentions.prose import Paragraph
from rally_lint.text.file_names import extension_of
from rally_lint.text.patterns import lazy

# The box, a number, an id or a tag, such as those of `[x] T012 [P] [US1]` or `**Task 2.1:**`.
_LABEL = lazy(r"(?i)\[[^\]]{0,20}\]|(?:sub)?task\b|[a-z]{0,4}[-#]?\d[\w.-]{0,10}|[\W_]")
_MAKING = (
    "add|author|build|configure|creat|defin|develop|extend|extract|implement|modif|refactor|set ?up|updat|wire|writ"
    "|wrote|built|enhance|fix|integrat|introduc|refin|scaffold"
)
_OPENS_WITH_MAKING = lazy(rf"(?i)(?:{_MAKING})(?:e|ed|y|ied|d)?\b|(?:\w+ ){{0,2}}tests?\b")
# "Add the tides from `a.py`" and "Write it like `a.py`" name a file that the work only draws on.
_DRAWS_ON = lazy(
    r"(?i)\b(?:from|see|like|as|per|using|uses?|with|by|of|for|against|follow\w*|mirror\w*|imports?|calls?|pattern)"
    r"\W{0,4}$"
)
# One that opens with "and" adds a file to the claim, and takes none back.
_REMARK = lazy(r"`? +(?:\(|[-–—] )(?!and )(.{1,120})")
# With an extension of two letters or more, and not the name of a product such as Node.js.
_FILE_NAME = lazy(r"\b(?![A-Z][a-z]+\.js\b)[\w-]+\.[a-z]{2,}\b")
# A task is written ahead of the work. Words after a tick or a label, or in the past tense, say what became of it.
_AFTERTHOUGHT = lazy(
    r"(?i)[✅✓✔⚠][^a-z]{0,4}[a-z]|\b(?:notes?|result|outcome)[*_]{0,2}:|\b(?:deviation|actual(?:ly)?|already|inline\w*)\b"
    r"|(?:\(|\s[-–—] )[*_]{0,2}(?:\w+ )?(?!created|added|modified|updated)(?:\w+ed|done|built|kept|exists?)\b"
)
_LONGEST_LEAD = 400


def claims_file(task: Paragraph, path: Mention) -> bool:
    start, end = path.start - task.start, path.end - task.start
    if start > _LONGEST_LEAD:
        return False
    before = _without_labels(task.text[:start])
    is_plain = not before or bool(_OPENS_WITH_MAKING.match(before))
    return is_plain and not (_DRAWS_ON.search(before) or _is_corrected(task, end))


def _without_labels(text: str) -> str:
    start = 0
    while label := _LABEL.match(text, start):
        start = label.end()
    return text[start:]


def _is_corrected(task: Paragraph, end_of_path: int) -> bool:
    """A remark that names another file, or tells how it was done, says where the work went."""
    remark = _REMARK.match(task.text, end_of_path)
    names_a_file = remark is not None and any(map(extension_of, _FILE_NAME.findall(remark[1])))
    return names_a_file or bool(_AFTERTHOUGHT.search(task.words, end_of_path))
