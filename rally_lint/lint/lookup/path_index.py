"""Finds paths by how they end, since documents seldom write a path from the root."""

from collections.abc import Iterable
from functools import cached_property

from rally_lint.text.file_names import ends_with_parts, extension_of, is_code, name_of, tail_of
from rally_lint.text.patterns import lazy

_IMPORTED = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".py", ".rs", ".md", ".vue", ".svelte")
_WORD = lazy(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NO_PART_IN_SPELLING = lazy(r"[-_/]")
_SET_ASIDE = lazy(r"\.(?:old|bak|disabled|skip|example)$")


class PathIndex:
    def __init__(self, files: Iterable[str]) -> None:
        self.files_named: dict[str, list[str]] = {}
        # Each folder, with the files that are directly in it.
        self.files_in: dict[str, list[str]] = {}
        self._folders_named: dict[str, list[str]] = {}
        self._subfolders: dict[str, list[str]] = {}
        for path in sorted(files):
            folder, _, name = path.rpartition("/")
            self.files_named.setdefault(name, []).append(path)
            self._add_folder(folder)
            self.files_in[folder].append(path)

    def _add_folder(self, folder: str) -> None:
        while folder not in self.files_in:
            self.files_in[folder] = []
            if folder:
                parent, _, name = folder.rpartition("/")
                self._folders_named.setdefault(name, []).append(folder)
                self._subfolders.setdefault(parent, []).append(folder)
                folder = parent

    def files_ending(self, tail: str) -> list[str]:
        return [path for path in self.files_named.get(name_of(tail), ()) if ends_with_parts(path, tail)]

    def folders_ending(self, tail: str) -> list[str]:
        return [path for path in self._folders_named.get(name_of(tail), ()) if ends_with_parts(path, tail)]

    def ending(self, tail: str) -> list[str]:
        return self.files_ending(tail) + self.folders_ending(tail)

    def has_file_shortened_to(self, tail: str) -> bool:
        """Whether leaving some folders out of a file's path gives it, as `shared/src/a.ts` gives `shared/a.ts`."""
        parts = tail.split("/")
        return any(_has_in_order(path.split("/"), parts) for path in self.files_named.get(parts[-1], ()))

    def has_from_above(self, tail: str) -> bool:
        """Whether it is a file's whole path with one more folder in front, as the repository's own name would be."""
        first, _, rest = tail.partition("/")
        return "/" in rest and self.has_file(rest) and not self.has(first)

    def can_import(self, written: str) -> bool:
        """Whether it is the name by which code imports one of the files."""
        tail = tail_of(written)
        extension = extension_of(tail)
        if extension == "js":
            # TypeScript is imported by the name that it is compiled to.
            return any(self.files_ending(tail.removesuffix("js") + typed) for typed in ("ts", "tsx"))
        if extension or written.endswith("/"):
            return False
        return any(self.files_ending(tail + one) for one in _IMPORTED)

    def has_code_named_like(self, name: str) -> bool:
        """Whether a source file's name has the same words, or begins with them if they are several."""
        return "".join(words_of(name)) in self._starts_of_code_names

    @cached_property
    def _starts_of_code_names(self) -> set[str]:
        starts = set()
        for name in filter(is_code, (_SET_ASIDE.sub("", name) for name in self.files_named)):
            words = words_of(name)
            starts.add("".join(words))
            starts.update("".join(words[:end]) for end in range(2, len(words)))
        return starts

    def has_file(self, path: str) -> bool:
        return path in self.files_named.get(name_of(path), ())

    def has(self, path: str) -> bool:
        return path in self.files_in or self.has_file(path)

    def files_spelt_like(self, path: str) -> list[str]:
        """Those with its path, apart from letter case, separators, plurals and the extension."""
        return self._files_by_spelling.get(_spelling(path), [])

    @cached_property
    def _files_by_spelling(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for file in self.files_under(""):
            files.setdefault(_spelling(file), []).append(file)
        return files

    def files_under(self, folder: str) -> list[str]:
        files: list[str] = []
        waiting = [folder]
        while waiting:
            folder = waiting.pop()
            files += self.files_in.get(folder, ())
            waiting += self._subfolders.get(folder, ())
        return files


def _spelling(path: str) -> str:
    return _NO_PART_IN_SPELLING.sub("", path.rpartition(".")[0].lower()).rstrip("s")


def _has_in_order(parts: list[str], wanted: list[str]) -> bool:
    remaining = iter(parts)
    return all(part in remaining for part in wanted)


def words_of(name: str) -> list[str]:
    """Without its extension, numbers, letter case or plurals."""
    return [word.lower().removesuffix("s") for word in _WORD.findall(name.rpartition(".")[0] or name)]
