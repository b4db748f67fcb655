"""The pages as Markdown files, in the form that the generator which will read them needs."""

from pathlib import Path

from rally_lint.site.page import Page

GENERATORS = ("mkdocs", "zensical")
_CONFIGURATIONS = {"zensical.toml": "zensical", "mkdocs.yml": "mkdocs", "mkdocs.yaml": "mkdocs"}


def generator_of(folder: Path) -> str:
    """By the nearest configuration file above the folder."""
    for above in folder.resolve().parents:
        for name, generator in _CONFIGURATIONS.items():
            if (above / name).exists():
                return generator
    return "mkdocs"


def templates_folder_in(folder: Path) -> str:
    """Both generators leave out a `templates/` at the top of their docs folder, so there it has another name."""
    folder = folder.resolve()
    is_docs_folder = folder.name == "docs" or any((folder.parent / name).exists() for name in _CONFIGURATIONS)
    return "kinds" if is_docs_folder else "templates"


def as_markdown(page: Page) -> str:
    return f"{page.content}\n{page.html}\n" if page.html else page.content
