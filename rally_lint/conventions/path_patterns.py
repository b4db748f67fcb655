"""The two ways in which paths are named: by a convention, and by a team's configuration."""

import re

from rally_lint.text import globs
from rally_lint.text.patterns import lazy

_WILDCARD = lazy(r"(\*\*/|\*\*|\*|\{[^{}]*\})")
_ANY_GLOB_SIGN = lazy(r"[*?]+|\[[^\]]*\]|\{.*\}")
_EXPRESSIONS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}
# `notes`, `notes/`, `notes/**`, `notes/**/*.md` and `notes/*/*.md` all name a folder with its subfolders.
_WHOLE_FOLDER = lazy(r"([^*?\[{]*?(?<![^/])[^*?\[{./]+)|([^*?\[{]+)/(?:\*\*|\*\*?/\*[^/]*)?")


class ConventionPattern:
    """It holds in any folder and any letter case, unless it starts with `/`. One that ends in `/` names a folder."""

    def __init__(self, text: str) -> None:
        self.text = text
        pieces = _WILDCARD.split(text.removeprefix("/"))
        # Every path that matches has this word in it, and looking for a word is much quicker than matching.
        self.keyword = max(pieces[::2], key=len).lower()
        start = "^" if text.startswith("/") else "(?:^|/)"
        end = "" if text.endswith("/") else r"\Z"
        self._expression = lazy(start + "".join(map(_expression_of, pieces)) + end, re.IGNORECASE | re.DOTALL)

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
        self.keyword = max((part for word in words for part in re.split(r"[^ -~]|//|^\.$", word)), key=len).lower()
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


def _expression_of(piece: str) -> str:
    if piece.startswith("{"):
        return "(?:" + "|".join(map(re.escape, piece[1:-1].split(","))) + ")"
    return _EXPRESSIONS.get(piece) or re.escape(piece)


def _filled(pattern: str, name: str) -> str | None:
    """None if the pattern leaves more open than one name."""
    if pattern.count("*") > 1 or re.search(r"[?\[{]", pattern):
        return None
    return pattern.replace("*", name)
