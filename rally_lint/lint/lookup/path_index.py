"""Finds paths by how they end, since documents seldom write a path from the root."""

from collections.abc import Iterable

from rally_lint.text.file_names import ends_with_parts, extension_of, name_of, tail_of

_IMPORTED = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".py", ".rs", ".md", ".vue", ".svelte")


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

    def has_file(self, path: str) -> bool:
        return path in self.files_named.get(name_of(path), ())

    def has(self, path: str) -> bool:
        return path in self.files_in or self.has_file(path)

    def files_under(self, folder: str) -> list[str]:
        files: list[str] = []
        waiting = [folder]
        while waiting:
            folder = waiting.pop()
            files += self.files_in.get(folder, ())
            waiting += self._subfolders.get(folder, ())
        return files
