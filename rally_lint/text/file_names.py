"""Tells a file's name from other words with a dot in them."""

import posixpath

from rally_lint.text.patterns import lazy

_EXTENSIONS = """
    astro bash bat bicep c cc cfg cjs clj cmake conf cpp cs csproj css csv cts dart erl ex exs fs gd go gradle graphql
    groovy h hcl heex hpp hs html ini ipynb java jl js json jsonc jsx kt kts less lock lua md mdc mdx mjs mk ml mts nix
    php pl prisma props proto ps1 psm1 py pyi r razor rb rs rst sass scala scss sh sln slnx sol sql svelte swift tf
    toml ts tsx txt vue xaml xml yaml yml zig zsh
"""
_KNOWN = frozenset(_EXTENSIONS.split())
_DATA_AND_DOCUMENTS = "cfg conf csv html ini json jsonc lock md mdc mdx rst toml txt xml yaml yml"
CODE_EXTENSIONS = _KNOWN.difference(_DATA_AND_DOCUMENTS.split())
_TEST_WORD = lazy(r"(?i)(?<![a-z])(?:tests?|specs?)(?![a-z])")
_WHOLE_NAME = lazy(r"[\w-]+(?:\.[\w-]+)*")
# The files that define commands.
PACKAGE_FILES = ("package.json",)
MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
COMMAND_FILES = (*PACKAGE_FILES, *MAKEFILES)


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def names_in(text: str) -> set[str]:
    """Every word, whole with its dots, so that `tides.cs` is not found in `tides.csproj`."""
    return set(_WHOLE_NAME.findall(text))


def extension_of(path: str) -> str:
    """In lower case, with no dot. Empty unless it is that of source code, a document or a configuration."""
    stem, _, extension = name_of(path).lower().rpartition(".")
    return extension if stem and extension in _KNOWN else ""


def is_code(path: str) -> bool:
    """People write such a file. Any other may be one that a program reads or writes as it runs."""
    return extension_of(path) in CODE_EXTENSIONS


def is_test(path: str) -> bool:
    return bool(_TEST_WORD.search(path)) or "Test" in name_of(path)


def ends_with_parts(path: str, tail: str) -> bool:
    return path == tail or path.endswith(f"/{tail}")


def tail_of(written: str) -> str:
    """Without the dots that lead it, and any slash at its end."""
    return "/".join(part for part in posixpath.normpath(written).split("/") if part not in (".", ".."))
