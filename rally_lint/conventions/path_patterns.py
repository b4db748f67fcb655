"""The two ways in which paths are named: by a convention, and by a team's configuration."""

import re
from collections.abc import Iterable, Sequence

from rally_lint.errors import RallyError
from rally_lint.text import globs
from rally_lint.text.patterns import lazy

_WILDCARD = lazy(r"(\*\*/|\*\*|\*|\[0-9\])")
_BRACES = lazy(r"\{([^{}]*)\}")
_MAX_FORMS = 256
_ANY_GLOB_SIGN = lazy(r"[*?]+|\[[^\]]*\]|\{.*\}")
_EXPRESSIONS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "[0-9]": "[0-9]"}
# `notes`, `notes/`, `notes/**`, `notes/**/*.md` and `notes/*/*.md` all name a folder with its subfolders.
_WHOLE_FOLDER = lazy(r"([^*?\[{]*?(?<![^/])[^*?\[{./]+)|([^*?\[{]+)/(?:\*\*|\*\*?/\*[^/]*)?")


class ConventionPattern:
    """It holds in any folder and any letter case, unless it starts with `/`. One that ends in `/` names a folder."""

    def __init__(self, text: str, *, match_case: bool = False) -> None:
        self.text = text
        forms = [_WILDCARD.split(form) for form in _without_braces(text.removeprefix("/"))]
        # Every path that matches has one of these words in it, and looking for a word is much quicker than matching.
        self.keywords = tuple({max(pieces[::2], key=len).lower() for pieces in forms})
        last_names = (pieces[-1].rpartition("/")[2].lower() for pieces in forms)
        # The endings of the files that it spells out, such as `.mdc`.
        self.endings = tuple({name[max(name.rfind("."), 0) :] for name in last_names if name})
        start = "^" if text.startswith("/") else "(?:^|/)"
        flags = re.DOTALL if match_case else re.DOTALL | re.IGNORECASE
        self._expression = lazy(f"{start}(?:{'|'.join(map(_expression_of, forms))})", flags)

    def has_keyword(self, lowered: str) -> bool:
        return any(map(lowered.__contains__, self.keywords))

    def matches(self, path: str) -> bool:
        return bool(self._expression.search(path))

    def folder_in(self, path: str) -> str | None:
        """If the pattern names a folder, that part of the path, with its slash."""
        found = self._expression.search(path)
        return path[: found.end()] if found and self.text.endswith("/") else None

    def path_for(self, name: str, suffix: str, project: str) -> str | None:
        pattern = self.text.removeprefix("/")
        if pattern.endswith("/"):
            pattern += f"*{suffix}"
        return _filled(project + pattern, name)


class ConfiguredPattern:
    """A glob from the repository's root."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._plain = re.sub(r"^(?:\./|/)+", "", globs.composed(text).replace("\\", "/"))
        words = (word.strip("/") for word in _ANY_GLOB_SIGN.split(self._plain))
        # Accents may be stored apart from their letters, so a keyword has none.
        parts = (part for word in words for part in re.split(r"[^ -~]|//|^\.$", word))
        self.keywords = (max(parts, key=len).lower(),)
        whole = _WHOLE_FOLDER.fullmatch(self._plain)
        self._folder = f"{whole[1] or whole[2]}/" if whole else None

    def matches(self, path: str) -> bool:
        return path == self.text or globs.compiled(self.text).matches(path)

    def folder_in(self, path: str) -> str | None:
        return self._folder if self._folder and path.startswith(self._folder) else None

    def path_for(self, name: str, suffix: str, project: str) -> str | None:
        if self._folder and "*." not in self._plain:
            return f"{self._folder}{name}{suffix}"
        return _filled(self._plain.replace("**/", ""), name)

    def may_reach_into(self, folder: str) -> bool:
        """A pattern that starts with `**` is not followed into every ignored folder, which may be huge."""
        if self._plain.startswith("**"):
            return False
        return globs.compiled(self.text).shared_path(globs.Glob(folder)) is not None


class PatternList:
    """Patterns that are tried together, on every path of a repository."""

    def __init__(self, patterns: Sequence[ConventionPattern | ConfiguredPattern]) -> None:
        self._patterns = patterns
        self._words = [(word, index) for index, pattern in enumerate(patterns) for word in pattern.keywords]

    def may_match(self, paths: Iterable[str]) -> list[str]:
        """Those of the paths that have one of the keywords. No pattern matches any other."""
        lowered = {path: path.lower() for path in paths}
        all_names = "\n".join(lowered.values())
        words = {word for word, _ in self._words if word in all_names}
        found = {path for word in words for path, name in lowered.items() if word in name}
        return sorted(found)

    def matching(self, path: str, lowered: str) -> list[int]:
        """The indexes of those that match, in order."""
        possible = {index for word, index in self._words if word in lowered}
        return [index for index in sorted(possible) if self._patterns[index].matches(path)]


def _without_braces(text: str) -> list[str]:
    """Every way to choose among the alternatives."""
    forms = [""]
    for index, piece in enumerate(_BRACES.split(text)):
        choices = piece.split(",") if index % 2 else [piece]
        forms = [form + choice for form in forms for choice in choices]
        if len(forms) > _MAX_FORMS:
            raise RallyError(f"the path `{text[:60]}` has more than {_MAX_FORMS} alternatives. Write several paths.")
    return forms


def _expression_of(pieces: list[str]) -> str:
    expression = "".join(_EXPRESSIONS.get(piece) or re.escape(piece) for piece in pieces)
    return expression if pieces[-1].endswith("/") else expression + r"\Z"


def _filled(pattern: str, name: str) -> str | None:
    """None if the pattern leaves more open than one name."""
    if pattern.count("*") > 1 or re.search(r"[?\[{]", pattern):
        return None
    return pattern.replace("*", name)
