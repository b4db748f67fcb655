"""Reads a review's status and reviewer strictly, since they let a change through."""

import re

from rally_lint.hosts.names import agent_key, host_named
from rally_lint.text import spelling
from rally_lint.text.patterns import lazy

_MAX_LENGTH = 1000
_STRUCK_OUT = lazy(r"~~[^~]*~~")
# A question mark, an empty box or a sign of refusal.
_DOUBTING_SIGN = lazy(r"[?？☐⬜❌❎✗✘⛔🚫🛑👎⏳]|\[\s?\]|:(?:x|no_entry\w*|-1|thumbsdown):")
# What stands between the approving word and a remark.
_REMARK_START = lazy(r"[^\w\s*`'’]|\s_")
# With no sign in between, only these may follow the approving word: "Approved with nits", "Approved for merge".
# Any other aim than merging narrows the approval: "Approved for staging", "Approved to continue".
_HARMLESS_SEQUEL = lazy(
    r"(?:with|by|and|on|at|as|from|again|now|thanks|ship|ready|good|all|no|after|\d+)\b|$"
    r"|(?:for|to)(?: the| be)? (?:merg\w+|main|master|land\w*|ship\w*|releas\w+|prod|production|deploy\w*"
    r"|commit\w*|integrat\w+|push|go|me)\b"
)
# Phrases that have a doubting word and no doubt.
_HARMLESS_PHRASE = lazy(
    r"\b(?:no|nothing|without)(?: (?:further|more|other|remaining|open|major|new|blocking|critical|security))*"
    r" (?:blockers?|issues?|concerns?|changes?|comments?|nits?|findings?|objections?|problems?|conditions?|notes?"
    r"|reservations?|revisions?|regressions?|failures?|must fix(?: items?)?|action|blocking|else|to add)"
    r"(?: (?:are |is )?(?:needed|required|requested))?\b"
    r"|\b(?:non|not|none) blocking\b|\b(?:nits|suggestions) only\b|\bonly (?:minor )?(?:nits|suggestions)\b"
    r"|(?:^|\bthe )fix(?:es)? (?:looks?|is|are) (?:good|right|correct|fine)\b"
    r"|\bafter (?:a |the )?(?:re|second|third|final|careful|full) (?:review|pass|look|round)\b"
    r"|\b(?:all |the )?(?:requested |required |previous |earlier )?"
    r"(?:changes|fixes|revisions|blockers|issues|comments|concerns) (?:were |are |have been )?"
    r"(?:made|applied|addressed|verified|resolved)(?: thanks)?$"
)
_CONDITION = lazy(
    r"\b(?:if|unless|once|after|when|until|before|pending|provided|providing|assuming|subject to|long as|modulo|upon"
    r"|condition\w*|contingent|depend(?:s|ing|ent)|await\w*|wait\w*|but|except\w*|excluding|however|only|apart from"
    r"|soon as|on green|although|minus|other than|aside from|please \w+(?: \w+)* first|to address|to be addressed)\b"
)
_DENIAL = lazy(
    r"\b(?:no|not|nope|never|cannot|false|\w+n t|partial\w*|partly|in part|in principle|mostly|almost|provisional\w*"
    r"|tentative\w*|preliminar\w*|draft|maybe|revok\w*|withdr\w*|withheld|retract\w*|rescind\w*|revers\w*|denied|declined"
    r"|refused|reject\w*|cancel\w*|void\w*|invalid\w*|supersede\w*|overrul\w*|overturn\w*|expired|outdated|stale|obsolete"
    r"|block\w*|hold|fail\w*|must|needs?|needed|require\w*|request\w*|fix|fixes|revisions?|reservations?|caveats?"
    r"|with(?: \w+){0,2} (?:changes?|corrections?|modifications?)|by mistake|in error|previous\w*|formerly|earlier"
    r"|tbd|todo|assumed|presumed|placeholder|unreviewed|by default|on behalf|(?:self|auto) approv\w*"
    r"|review (?:skipped|later)|skipped review)\b"
)
_WITHHELD = lazy(
    r"(?:no|none|not yet|not (?:given|granted|approved)|pending|denied|withheld|withdrawn|revoked|refused|on hold)$"
    r"|(?:conditional\w*|pending|only (?:if|once|after))\b"
    r"|(?:.* )?(?:do not|don t|must not|cannot|not ready to)(?: be)? merge"
)
_NOBODY = lazy(
    r"(?:none|no ?one|nobody|n ?a|nil|null|no|not|self|myself|me|i|same|(?:the )?(?:original )?author|pending"
    r"|tbd|tba|tbc|todo|to be|unknown|unassigned|unreviewed|anyone|anybody|someone|somebody|anonymous"
    r"|skipped|waived|awaiting|later|auto(?:matic\w*| ?approv\w*))\b|x+$|(?:reviewer|your|agent)? ?name$"
)
# A session, a model or a remark after a name: `codex:01`, `codex#2`, `codex/gpt-5`, `Codex: second pass`.
_AFTER_NAME = lazy(r"(?<=\w)\s*[:#@/]")
# These may follow a host's name, and do not make it another agent.
_SAME_AGENT = lazy(r"(?:v?\d\w*|agent|session|instance|again|subagent|itself|self|review|cli|gpt\w*|opus|sonnet|haiku)")


def is_unconditional(status: str) -> bool:
    """For a status that starts with an approving word: whether the rest takes nothing back."""
    if status == "Approved":
        # The usual case needs none of the patterns, which are slow to compile.
        return True
    status = _STRUCK_OUT.sub("", status)
    if len(status) > _MAX_LENGTH or _DOUBTING_SIGN.search(status):
        return False
    from_first_word = re.sub(r"^(?:\[[xX]\]|[\W_])+", "", spelling.without_emoji_codes(status))
    before_remark = _REMARK_START.split(from_first_word, maxsplit=1)[0]
    if not _HARMLESS_SEQUEL.match(" ".join(spelling.words(before_remark)[1:])):
        return False
    rest = _HARMLESS_PHRASE.sub("", " ".join(spelling.words(from_first_word)[1:]))
    return not (_CONDITION.search(rest) or _DENIAL.search(rest))


def is_withheld(approval: str) -> bool:
    """For the `Approval` field, which may rightly say what happens next: whether it refuses what the status grants."""
    return bool(approval and _WITHHELD.match(" ".join(spelling.words(approval[:_MAX_LENGTH]))))


def agents_in(value: str) -> list[str]:
    """The key of each agent that a `From` or `Reviewer` names. A word that says that there is none gives nothing."""
    keys = []
    for name in spelling.agent_names(value):
        if not _NOBODY.match(" ".join(spelling.words(name))):
            keys.append(_key_of(_AFTER_NAME.split(name, maxsplit=1)[0]))
    return keys


def _key_of(name: str) -> str:
    if " " not in name:
        # As one word, such as `codex-2`, it is an agent's own name.
        return agent_key(name)
    words = spelling.words(name)
    while len(words) > 1 and not host_named(" ".join(words)) and _SAME_AGENT.fullmatch(words[-1]):
        words.pop()
    # `worker-1` and `worker-2` are two teammates, so only a host's name loses such words.
    if host_named(" ".join(words)):
        return agent_key(" ".join(words))
    return agent_key(name)


def names_a_reviewer(value: str) -> bool:
    """Only a first name is surely a name, so "none, Codex was busy" names nobody."""
    names = spelling.agent_names(value)
    is_own_review = re.search(r"\bself[ -]?(?:review|approv)", value, re.IGNORECASE)
    return bool(names) and bool(agents_in(names[0])) and not is_own_review
