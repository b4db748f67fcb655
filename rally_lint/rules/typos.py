"""Tells a slip of the fingers from another word. Only a slip may be fixed without asking."""

from rally_lint.text import spelling

# In a shorter word, a wrong or extra letter too often makes another word.
_MIN_LENGTH_FOR_WRONG_LETTER = 7
# The words of the built-in labels and headings. Nothing is known of the words that lie close to any other.
_KNOWN_WORDS = """
acceptance action active after agent allowed amends anti approval approve architecture blockers body build
changed changes check checklist checkpoint completed completion constraints content contract coordination
created criteria date decision decisions denied dependencies depends description design does entries epic
evidence exclusive expected failure feedback file files final findings from groups handoff help impact
instruction integration interface made mece message name needed next notes open operating options other output
overview owner ownership owns packets parallel pattern pending performance piece predecessor priority problem
protocol question questions rationale read ready recipient recommendation recommended redacts release report
request requested requirements restrictions results review reviewed reviewer risks rule scope security session
shared size start started status step steps summary supersedes task tasks team teammates test thread tools tried
type verdict verification verifier version what work write
"""
# The English words that are one slip away from those, found with the SCOWL word list.
_REAL_WORDS = """
actin acton agen alloyed amend amens ani ant ask asks ate blocker bod boody boy cation cerated chanced chances
change changs chanted charged charges cheated clanged cleated competed compleated complected complete complexed
complexion concent consent constrains constraint contact contrat convent cope crated creaked creamed creased create
cremated crenated crested dae dat decision defends deign depend dependences derision derisions doe dos dose ending
entires est excusive experted exsected ext fie fies fil file fille filles fils finding finings flies form fro
fundings gent group hanged hared hat heck hep interlace interrace lockers mad mae maed massage mends messuage nae
nam net noes note odes oes oner ons ope option ower own ows packet pastern patten patter pen pening penning pic pice
pickets plackets pockets ponding potions question rad rational reacts read readd recommenced red redact releasee
repot requirement requitements restriction result revie risk rite rom roups rue scarted scop seps shard share shred
smarted star stared starked starned starred starved stat stated stats steep steeps step sturted summar summery
supersede supersexes tam tart tarted tas task tass tatus tea teammate tes tet tets tied tired tool tread trie tsk
tsks tye typ ule verbification verdit versification versifier versin wat wha wite wok wons writ
"""


def is_typo(written: str, name: str) -> bool:
    """Whether `written` can only be meant as `name`."""
    given, wanted = spelling.words(written), spelling.words(name)
    if "".join(given) == "".join(wanted):
        return True
    if len(given) != len(wanted):
        return False
    return all(word == right or _is_misspelling(word, right) for word, right in zip(given, wanted, strict=True))


def _is_misspelling(word: str, right: str) -> bool:
    return right in _KNOWN_WORDS.split() and word not in _REAL_WORDS.split() and _is_one_slip(word, right)


def _is_one_slip(word: str, right: str) -> bool:
    for at, letter in enumerate(right):
        before, after = right[:at], right[at + 1 :]
        dropped, doubled, swapped = before + after, before + letter * 2 + after, before + after[:1] + letter + after[1:]
        if word in (dropped, doubled, swapped):
            return True
        # A change at either end makes another word, as in `Reviewee` and `Preview`.
        is_inside = 0 < at < len(right) - 2
        typed = word[at : at + 1]
        is_wrong_or_extra = typed.isascii() and word in (before + typed + after, before + typed + letter + after)
        if is_wrong_or_extra and is_inside and len(right) >= _MIN_LENGTH_FOR_WRONG_LETTER:
            return True
    return False
