"""The words with which a writer says that a path or a command need not be there."""

import re
from collections.abc import Iterable

from rally_lint.text.patterns import lazy


def _any_of(words: str, signs: str = "") -> re.Pattern[str]:
    """Whole words in any case, or else one of the `signs`. A part of a file's name is no word."""
    whole = rf"(?<![a-z0-9/.])(?:{words})(?![a-z0-9/]|\.[a-z])"
    return lazy(f"{whole}|{signs}" if signs else whole, re.IGNORECASE)


_REMOVED = r"remov(?:e[sd]?|ing|al)|delet(?:e[sd]?|ing|ion)|renam(?:e[sd]?|ing)|moved|replac(?:e[sd]?|ing)|dropped"
# An arrow, strike-through, and "deleted" in Japanese, Korean and Chinese.
_SIGNS_OF_CHANGE = "→|⇒|->|=>|~~|削除|삭제|제거|删除|刪除|移除"
# The last ones say so in French, Portuguese, Spanish, German, Italian, Russian, Chinese, Japanese and Korean.
_EXAMPLE = (
    r"e\.g\.?|examples?|such as"
    r"|exemples?|exemplos?|ejemplos?|e[xj][.:]|z\. ?b\.|beispiele?|esempio?|примеры?|示例|例如|(?<=[(（])如|例[:：]|예:"
)
# A rule on how to name or place files shows some names.
_NAMING = "naming|file ?names?|(?:pascal|camel|snake|kebab)[-_ ]?case|co-?locat[a-z]+|next to"
_PAST = (
    rf"{_REMOVED}|retired|deprecated|legacy|former(?:ly)?|old|previous(?:ly)?|no longer|was|were|gone|superseded"
    r"|historical|migrated|split|instead of|used to|obsolete|merged|archived|\d{4}-\d\d-\d\d"
)
_POSSIBLE = (
    rf"{_EXAMPLE}|{_NAMING}|optional(?:ly)?|future|planned|will|would"
    r"|creat(?:e[sd]?|ing)|generat(?:e[sd]?|ing)|writ(?:es?|ten)"
    r"|(?:if|when|where|once) (?:\w+ ){0,3}(?:\s*exists?|present|available|needed|any)|missing|absent|proposed"
    "|does not exist|doesn't exist|currently empty|reserved"
)
_ELSEWHERE = (
    r"(?:git-?)?ignored|untracked|upstream|cross-repo"
    r"|(?:another|other|sibling|sister|separate|companion|external) (?:\S+ )?repo(?:s|sitory|sitories)?"
    r"|(?<!this )repo(?:sitory)?(?=\))"
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATE = rf"\d{{4}}[-/.年] ?\d\d?[-/.月] ?\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|{_MONTH} (?:\d\d?\w{{0,2}},? )?20\d\d"
_HEADING = _any_of(
    r"where to add|adding|examples?|future|planned|proposed|recommend(?:ed|ations?)|suggest(?:ed|ions?)|to create"
    r"|(?<=\()if|to add|(?:per|each|every) (?:module|feature|package|service|app|component|domain|crate)"
    r"|should (?:go|be|live)|next|to-?do|roadmap"
    r"|(?:phase|sprint|milestone) v?\d+(?:\.\d+)*|history"
    rf"|changelog|recent changes|completed|removed|deleted|deprecated|legacy|naming|templates?|session #?\d+|{_DATE}"
)
_ELSEWHERE_CUE = _any_of(_ELSEWHERE)
# "The user's `settings.json`" is not this repository's file of that name.
_SOMEONE_ELSES = lazy(r"(?i)\b(?:(?:user|workspace|consumer|customer|caller|host)['’]s|their)(?: own)? {1,4}$")
# "A `notes.md`" or "each `plan.md`" is a kind of file, and "a new `tides.py`" is yet to be written.
_ANY_ONE = lazy(r"(?i)\b(?:an?|each|every|any|per|new|own) {1,3}$")
_PATH_CUE = _any_of(f"{_PAST}|{_POSSIBLE}|{_ELSEWHERE}", _SIGNS_OF_CHANGE)
# Code is blanked, so a run of spaces before "repo" was another repository's name.
_GONE = _any_of(
    rf"(?:retired/)?(?:removed|deleted)|retired|no longer exists?|{_ELSEWHERE}", r"(?<=   )\*{0,2} repo(?:sitory)?\b"
)
# These are said as often of a file that is there: "`report.py` writes the totals", "such as `tides.py`".
_HEDGE = _any_of(
    rf"{_EXAMPLE}|{_NAMING}|like|creat(?:es?|ing)|generat(?:es?|ing)|writes?|will|would|missing|absent"
    "|where to add|adding"
)
_LAYOUT_TO_COME = _any_of("proposed|target|recommended|suggested|desired|ideal|intended|expected")
_AIM_OR_DEED = _any_of("target|goals?|done|fixed|resolved|solution|accomplishments")
_WORDS_OF_A_LABEL = 4
_SAMPLES = _any_of(rf"{_EXAMPLE}|samples?|templates?|format")
_DENIAL = _any_of("not|no|never|avoid|don['’]t|without|like")
_DENIAL_IN_LEAD = _any_of("not|never|avoid|don['’]t", "❌")
_DONE = "(?:created|modified|changed|added|touched|updated)"
_FILE_LIST = lazy(rf"(?i)\bfile list\b|\bfiles? {_DONE}|\b{_DONE} files\b")
_OPENING_DATE = lazy(rf"(?i)[\W_]{{0,8}}(?:{_DATE})")
_SHIPPED = lazy(r"[✓✔✅].*[-–—(] ?v\d+(?:\.\d+)*\)?$")
_GENERATED = _any_of(r"(?:auto-?)?generated|(?:git-?)?ignored|untracked")
_CLAUSE_END = lazy(r"[;—]|\s-\s")
# "Commands (to implement):", but not "To implement a feature, run".
_YET_TO_MAKE = (
    r"to be (?:implemented|added|created|written)|to (?:implement|create|write)(?=[):])"
    r"|(?:after|when) (?:\w+ ){0,2}(?:implement(?:ed|ation)|added|configured|set up)"
)
_NO_TESTS = lazy(
    r"(?i)\bno (?:\w+ ){0,2}test(?:s|ing)? ?(?:framework|runner|suite|script|infrastructure|yet|exist|configured)"
    r"|\bno automated test|\b(?:framework|runner)\W{1,12}(?:none|not (?:yet )?(?:configured|detected|installed))"
)
_COMMAND_CUE = _any_of(
    rf"or equivalent|or similar|{_EXAMPLE}|proposed|instead|add|future|planned|removed|renamed|no longer|there is no"
    r"|does not exist|doesn't exist|if (?:\w+ ){0,2}(?:available|present|exists|configured|defined|applicable)"
    rf"|do not|don['’]t|never|not yet|once|after set-?up|suggested|adjust|{_YET_TO_MAKE}|{_ELSEWHERE}",
    "~~|❌",
)
_UNDONE = _any_of(_REMOVED, "~~")
_SAMPLE = lazy(r"(?i)(?:\be\.g\.|\bexample|\blike|\bformat|\bsyntax)[\W_]{0,8}$")
_MOVED = _any_of("renamed|relocated")
# A line full of names from the code may be too short to show its language.
_OR_IN_OTHER_LANGUAGES = "ou|o(?= )|oder|oppure|eller|lub|albo|nebo|veya|atau"
_WORK_CUE = _any_of(
    rf"{_REMOVED}|mov(?:es?|ing)|instead|was|merged|consolidated|superseded|not|\w+n['’]t|no|never|n/a"
    r"|skip(?:ped)?|deferred|likely|probably"
    rf"|planned|optional|if|or|equivalent|{_EXAMPLE}|given|match(?:es)?|returns?|generat(?:e[sd]?|ing)|snippet"
    f"|{_OR_IN_OTHER_LANGUAGES}|{_ELSEWHERE}",
    _SIGNS_OF_CHANGE,
)

# How many characters from a mention a word may stand.
WHOLE_SENTENCE = 300
PATH_REACH = 120
COMMAND_REACH = 80
_DENIAL_REACH = 40


def is_excusing_section(headings: Iterable[str]) -> bool:
    """Whether it tells of the past, the future, an example or another repository."""
    return any(_HEADING.search(heading) or _ELSEWHERE_CUE.search(heading) for heading in headings)


def is_of_samples(heading: str) -> bool:
    """Whether it shows how to write an entry, and holds no real ones."""
    return len(heading.split()) <= _WORDS_OF_A_LABEL and bool(_SAMPLES.search(heading))


def is_of_another_repository(introduction: Iterable[str]) -> bool:
    return any(map(_ELSEWHERE_CUE.search, introduction))


def is_layout_to_come(introduction: Iterable[str]) -> bool:
    """Whether the headings or the line above a diagram call it an aim."""
    return any(map(_LAYOUT_TO_COME.search, introduction))


def without_hedges(words: str) -> str:
    """Leaves the words that excuse a path even if its file was there when they were written."""
    return _HEDGE.sub("_", words)


def lists_changed_files(introduction: str) -> bool:
    """Such a list tells what was done at the time, in a file of any role."""
    return bool(_FILE_LIST.search(introduction))


def is_dated(line: str) -> bool:
    """A line that opens with a date tells what was so on that day, wherever it stands."""
    return bool(_OPENING_DATE.match(line))


def is_ticked_by_a_sign(line: str) -> bool:
    return line.lstrip("*_ ").startswith(("✓", "✔", "✅"))


def says_it_is_generated(sentence: str) -> bool:
    return bool(_GENERATED.search(sentence))


def tells_what_shipped(line: str) -> bool:
    """A line that opens with a tick and ends with a version tells what that release had."""
    return bool(_SHIPPED.match(line.rstrip()))


def excuses_path(before: str, after: str = "") -> bool:
    clause = _CLAUSE_END.split(before[-_DENIAL_REACH:])[-1]
    return bool(_PATH_CUE.search(f"{before} {after}") or _DENIAL.search(clause) or _SOMEONE_ELSES.search(clause))


def means_any_one(before: str) -> bool:
    return bool(_ANY_ONE.search(before[-_DENIAL_REACH:]))


def introduces_a_sample(before: str) -> bool:
    return bool(_SAMPLE.search(before))


def says_it_is_gone(sentence: str) -> bool:
    """Or that it is in another repository."""
    return bool(_GONE.search(sentence))


def lead_excuses_paths(lead: str) -> bool:
    # A label of a few words does the job of a heading.
    is_excusing_label = len(lead.split()) <= _WORDS_OF_A_LABEL and (_HEADING.search(lead) or _AIM_OR_DEED.search(lead))
    return bool(is_excusing_label or _PATH_CUE.search(lead) or _DENIAL_IN_LEAD.search(lead))


def excuses_command(words: str) -> bool:
    return bool(_COMMAND_CUE.search(words))


def says_there_are_no_tests(text: str) -> bool:
    """Then the document's commands for tests are those that it proposes."""
    return bool(_NO_TESTS.search(text))


def tells_of_removal(words: str) -> bool:
    return bool(_UNDONE.search(words))


def tells_of_renaming(words: str) -> bool:
    return bool(_MOVED.search(words))


def excuses_work(words: str) -> bool:
    return bool(_WORK_CUE.search(words))
