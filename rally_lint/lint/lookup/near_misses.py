"""Finds the file that a wrong path plainly means."""

import posixpath

from rally_lint.lint.lookup.path_index import PathIndex, words_of
from rally_lint.text.file_names import extension_of, is_code, is_test, name_of

# Many folders have a file of such a name, so another one is no sign of a mistake.
_COMMON_STEMS = frozenset(
    {"index", "mod", "main", "lib", "__init__", "readme", "page", "route", "layout"}
    | {"package", "tsconfig", "cargo", "pyproject", "conftest", "settings", "config"}
    | {"util", "utils", "helpers", "types", "constants", "common"}
)
_SEPARATORS = str.maketrans("", "", "-_/")


def plainly_meant(path: str, index: PathIndex) -> str:
    """The one file that is like the path, or the package of its name, or nothing."""
    packages = index.folders_ending(posixpath.splitext(path)[0]) if is_code(path) and "/" in path else []
    if len(packages) == 1 and any(extension_of(file) == extension_of(path) for file in index.files_in[packages[0]]):
        return packages[0]
    closest = closest_files(path, index)
    if len(closest) != 1:
        return ""
    file, name = closest[0], name_of(path)
    if name_of(file) != name:
        return file
    # One word, such as `repository`, may name any folder's file, so the paths may differ only by folders left out.
    folders, real_folders = set(path.lower().split("/")), set(file.lower().split("/"))
    if folders <= real_folders or real_folders <= folders:
        return file
    is_distinctive = sum(not is_test(word) for word in words_of(name)) > 1 and len(index.files_named[name]) == 1
    return file if is_distinctive and len(folders - real_folders) == 1 else ""


def closest_files(path: str, index: PathIndex) -> list[str]:
    """The files that are most like the path, under a folder that has the name of its first."""
    first, slash, _ = path.partition("/")
    if not slash or not extension_of(path):
        return []
    found = []
    for folder in index.folders_ending(first):
        meant = folder.removesuffix(first) + path
        # No other file can have any likeness, and most wrong paths have none of these.
        likely = {*index.files_spelt_like(meant), *index.files_named.get(name_of(meant), ())}
        files = filter(likely.__contains__, index.files_under(folder)) if likely else ()
        found += [(rank, file) for file in files if (rank := _likeness(meant, file))]
    best = max((rank for rank, _ in found), default=0)
    return list(dict.fromkeys(file for rank, file in found if rank == best))


def is_common_name(path: str) -> bool:
    return name_of(path).partition(".")[0].lower() in _COMMON_STEMS


def _likeness(meant: str, file: str) -> int:
    """The higher, the likelier that `file` is meant. It is 0 if nothing says so."""
    if meant.translate(_SEPARATORS).lower() == file.translate(_SEPARATORS).lower():
        return 3
    (stem, extension), (file_stem, file_extension) = posixpath.splitext(meant), posixpath.splitext(file)
    if extension == file_extension and stem.removesuffix("s") == file_stem.removesuffix("s"):
        return 2
    # A name that differs only in its extension is often what a build makes of the file.
    if stem == file_stem and _are_spellings(extension, file_extension):
        return 2
    # A name in capitals, such as that of a host's instructions, says what a file is for and not which it is.
    is_distinctive = not is_common_name(meant) and not name_of(stem).isupper()
    return int(is_distinctive and name_of(meant) == name_of(file))


def _are_spellings(extension: str, other: str) -> bool:
    families = ((".yml", ".yaml"), (".ts", ".tsx"), (".js", ".jsx", ".mjs", ".cjs"), (".md", ".mdx", ".mdc"))
    return any(extension in family and other in family for family in families)
