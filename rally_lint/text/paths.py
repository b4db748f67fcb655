"""What a path's name says under every convention. Paths start at the repository's root, and have `/` between parts."""

from rally_lint.text.patterns import lazy

MARKDOWN_SUFFIXES = (".md", ".markdown")
DATA_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl")

_README = lazy(r"(?i)(?:^|/)readme(\.[a-z]+)?$")
_TEMPLATE_OR_PACKAGE = lazy(r"(?i)(?:^|/)(?:(node_modules|templates)/|(template|_template[^/]*|[^/]*_template)\.md$)")


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def is_data(path: str) -> bool:
    return path.lower().endswith(DATA_SUFFIXES)


def is_readme(path: str) -> bool:
    # These tests run on every path of a repository, so a search for the word comes before the slower pattern.
    return "readme" in path.lower() and bool(_README.search(path))


def is_template_or_package(path: str) -> bool:
    lowered = path.lower()
    return ("template" in lowered or "node_module" in lowered) and bool(_TEMPLATE_OR_PACKAGE.search(path))


def is_left_by_a_tool(path: str) -> bool:
    """Emacs's locks and macOS's resource forks have the name of the file beside them."""
    return path.rpartition("/")[2].startswith((".#", "._"))


def is_under(path: str, folder: str) -> bool:
    """A path is under itself, and all are under the root, whose name is empty."""
    return not folder or path == folder or (path.startswith(folder) and path[len(folder)] == "/")
