"""Says whether `find` would act on a given file. A test that needs more than names and types leaves that open."""

import os
from collections.abc import Callable
from fnmatch import fnmatchcase

_RUNNERS = ("-exec", "-execdir")
_ALWAYS_TRUE = {"-depth", "-xdev", "-mount", "-true", "-ls", "-follow", "-noleaf"}
_PRINTERS = ("-print", "-print0")
_WITHOUT_VALUE = {"-readable", "-writable", "-executable", "-nouser", "-nogroup", "-quit"}
# Longer expressions are not followed, which also bounds their nesting.
_MAX_WORDS = 200


class _NotKnownError(Exception):
    pass


class Find:
    """`piped_to` is the command that `xargs` runs on what is printed."""

    def __init__(self, arguments: list[str], piped_to: list[str] | None = None) -> None:
        words = [word for word in arguments if word not in ("-H", "-L", "-P")]
        first = next((at for at, word in enumerate(words) if word.startswith("-") or word in "(!"), len(words))
        self.starts = words[:first] or ["."]
        self._words = words[first:]
        self._piped_to = piped_to
        if piped_to and not any(word in (*_PRINTERS, *_RUNNERS, "-delete") for word in self._words):
            self._words = ["(", *(self._words or ["-true"]), ")", "-print"]
        # What is done to a file that is found, by the place of its word.
        self.actions: dict[int, list[str]] = {}
        if len(self._words) <= _MAX_WORDS:
            self.actions = {at: command for at in range(len(self._words)) if (command := self._command_at(at))}

    def _command_at(self, at: int) -> list[str] | None:
        word = self._words[at]
        if word == "-delete":
            return ["rm", "{}"]
        if word in _RUNNERS:
            return self._words[at + 1 : _end_of_command(self._words, at)]
        return [*self._piped_to, "{}"] if word in _PRINTERS and self._piped_to else None

    def chooser(self, action: int, start: str, folder: str, *, takes_folders: bool) -> Callable[[str], bool]:
        """For files in `folder`, which the command calls `start`. With `takes_folders`, a folder's files go too."""

        def is_chosen(file: str) -> bool:
            try:
                return self._reaches(action, start, folder, file, takes_folders)
            except (_NotKnownError, IndexError, ValueError, OSError):
                return False

        return is_chosen

    def _reaches(self, action: int, shown: str, path: str, file: str, takes_folders: bool) -> bool:
        names = [] if file == path else os.path.relpath(file, path).split(os.sep)
        for depth in range(len(names) + 1):
            if depth > self._depth("-maxdepth", len(names)):
                break
            if depth >= self._depth("-mindepth", 0):
                visit = _Visit(self._words, shown, path)
                if action in visit.reached and (takes_folders or depth == len(names)):
                    return True
                if visit.is_pruned:
                    break
            if depth < len(names):
                shown, path = f"{shown.removesuffix('/')}/{names[depth]}", os.path.join(path, names[depth])
        return False

    def _depth(self, option: str, otherwise: int) -> int:
        return int(self._words[self._words.index(option) + 1]) if option in self._words else otherwise


def _end_of_command(words: list[str], start: int) -> int:
    return next((at for at in range(start, len(words)) if words[at] in (";", "+")), len(words))


class _Visit:
    """The expression, worked out for one path. A part that is not `is_live` is read and has no effect."""

    def __init__(self, words: list[str], shown: str, path: str) -> None:
        self._words, self._shown, self._path = words, shown, path
        self._at = 0
        # The places of the actions that are carried out.
        self.reached: set[int] = set()
        self.is_pruned = False
        self._any_of(is_live=True)

    def _takes(self, *words: str) -> bool:
        is_next = self._at < len(self._words) and self._words[self._at] in words
        if is_next:
            self._at += 1
        return is_next

    def _next(self) -> str:
        self._at += 1
        return self._words[self._at - 1]

    def _any_of(self, *, is_live: bool) -> bool:
        holds = self._all_of(is_live=is_live)
        while self._takes("-o", "-or"):
            holds = self._all_of(is_live=is_live and not holds) or holds
        return holds

    def _all_of(self, *, is_live: bool) -> bool:
        holds = True
        while self._at < len(self._words) and self._words[self._at] not in ("-o", "-or", ")"):
            self._takes("-a", "-and")
            holds = self._one(is_live=is_live and holds) and holds
        return holds

    def _one(self, *, is_live: bool) -> bool:
        if self._takes("!", "-not"):
            return not self._one(is_live=is_live)
        if self._takes("("):
            holds = self._any_of(is_live=is_live)
            self._takes(")")
            return holds
        place, word = self._at, self._next()
        if word in (*_RUNNERS, *_PRINTERS, "-delete", "-prune"):
            self._act(place, word, is_live=is_live)
            return True
        value = "" if word in (*_ALWAYS_TRUE, *_WITHOUT_VALUE, "-empty") else self._next()
        return is_live and self._test(word, value)

    def _act(self, place: int, word: str, *, is_live: bool) -> None:
        if word in _RUNNERS:
            self._at = _end_of_command(self._words, place) + 1
        if not is_live:
            return
        self.reached.add(place)
        if word == "-prune":
            self.is_pruned = True
        if word in _RUNNERS and self._at < len(self._words) and self._words[self._at - 1] == ";":
            # What follows depends on how the command ends, as after `-exec grep -q`.
            self._at = len(self._words)

    def _test(self, word: str, value: str) -> bool:
        if word in (*_ALWAYS_TRUE, "-maxdepth", "-mindepth"):
            return True
        if word == "-type":
            return ("d" if os.path.isdir(self._path) else "f") in value.split(",")
        if word == "-empty":
            return not (os.listdir(self._path) if os.path.isdir(self._path) else os.path.getsize(self._path))
        if word not in ("-name", "-iname", "-path", "-ipath", "-wholename"):
            raise _NotKnownError
        text = os.path.basename(self._shown.rstrip("/")) if word in ("-name", "-iname") else self._shown
        if word.startswith("-i"):
            return fnmatchcase(text.lower(), value.lower())
        return fnmatchcase(text, value)
