"""Says which files a plain search and replace by `sed` or `perl` can change, so that a rename leaves the rest be."""

import re
from collections.abc import Callable

_SUBSTITUTION = r"\s*s([/|#,:@!~])((?:\\.|(?!\1)[^\\\n])+)\1(?:\\.|(?!\1)[^\\\n])*\1[giI\d]*\s*(?:;|$)"
# What means the same in every kind of pattern: a character that stands for itself, a dot, or the edge of a word.
_PIECE = r"(?P<itself>[\w ,:=/'\"<>#%&!~-]|\\[./-])|(?P<any>\.)|\\[b<>]"
# With these, and no other, each line is printed as the script leaves it.
_PLAIN_FLAG = {"sed": r"-[Ersu]*(?:e|i\S*)?|--in-place\S*|--regexp-extended", "perl": r"-p?(?:e|i(?:\.\w+)?)?"}


def finder(program: str, arguments: list[str]) -> Callable[[str], bool] | None:
    """Whether the command finds anything in a text. None for a command that could change any text."""
    flags = [word for word in arguments if word.startswith("-")]
    if not all(re.fullmatch(_PLAIN_FLAG[program], flag) for flag in flags):
        return None
    scripts = [arguments[at + 1] for at, word in enumerate(arguments[:-1]) if re.fullmatch(r"-[Ersup]*e", word)]
    if not scripts and program == "sed":
        # On macOS, an empty word follows `-i`.
        scripts = [word for word in arguments if word and word not in flags][:1]
    prints_lines = program == "sed" or any(flag.startswith("-p") for flag in flags)
    patterns = [pattern for script in scripts for pattern in _patterns_in(script)]
    if not prints_lines or not patterns or not all(patterns):
        return None
    sought = re.compile("|".join(patterns), re.IGNORECASE)
    return lambda text: sought.search(text) is not None


def _patterns_in(script: str) -> list[str]:
    """One for each substitution, and an empty one for what is not understood."""
    patterns = []
    while found := re.match(_SUBSTITUTION, script):
        patterns.append(_translated(found[2]))
        script = script[found.end() :]
    return [*patterns, ""] if script or not patterns else patterns


def _translated(pattern: str) -> str:
    """It matches wherever the given one does, and perhaps elsewhere too."""
    pattern = pattern.removeprefix("^").removesuffix("$")
    if re.sub(_PIECE, "", pattern):
        return ""
    return re.sub(_PIECE, lambda piece: re.escape(piece[0][-1]) if piece["itself"] else piece["any"] or "", pattern)
