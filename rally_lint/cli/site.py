"""`rally-lint site`."""

import errno
import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from rally_lint.cli import output
from rally_lint.errors import RallyError
from rally_lint.ops.project import open_project
from rally_lint.results import Part
from rally_lint.site.page import SiteOptions
from rally_lint.text.wording import counted, printable

# Lists the files in a folder that are ours to replace.
_MARKER = ".rally-site"
_OPTIONS = (
    click.option("--inbox-bodies", is_flag=True, help="Publish the text of inbox messages."),
    click.option("--home-paths", is_flag=True, help="Publish paths in home folders as they are."),
    click.option("--source-url", default="", metavar="URL", help="Link each file to URL followed by its path."),
)


def _publishing(command: Callable[..., None]) -> Callable[..., None]:
    for option in _OPTIONS:
        option(command)
    return command


def _mkdocs(options: dict[str, Any], *arguments: str) -> None:
    if not (find_spec("mkdocs") and find_spec("material")):
        raise RallyError('This needs MkDocs. Install rally-lint again with its extra: `pip install ".[site]"`.')
    os.environ["NO_MKDOCS_2_WARNING"] = "1"
    from rally_lint.site.standalone import run_mkdocs

    run_mkdocs(open_project(Path.cwd()).require(Part.REPOSITORY, Part.CONFIGURATION).root, options, *arguments)


def _claim(folder: Path) -> set[str]:
    """Gives the files that the last build or export wrote there."""
    marker = folder / _MARKER
    if folder.exists() and any(folder.iterdir()) and not marker.exists():
        raise RallyError(
            f"{printable(str(folder))} has files that rally-lint did not put there. Name a new or empty folder."
        )
    return set(marker.read_text("utf-8").splitlines()) if marker.exists() else set()


def _publish(folder: Path, earlier: set[str], files: dict[str, bytes]) -> None:
    """Files that the user has added stay."""
    if taken := next((path for path in files if path not in earlier and (folder / path).exists()), None):
        raise RallyError(f"{printable(str(folder / taken))} is your own file, and would be replaced. Move it first.")
    folder.mkdir(parents=True, exist_ok=True)
    # Listed first, so that a run that is cut short leaves no file of ours unlisted.
    (folder / _MARKER).write_text("".join(f"{path}\n" for path in sorted({*earlier, *files})), "utf-8")
    for old in (folder / path for path in earlier - files.keys()):
        if old.is_file() and old.resolve().is_relative_to(folder.resolve()):
            old.unlink()
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    (folder / _MARKER).write_text("".join(f"{path}\n" for path in files), "utf-8")


@click.group()
def site() -> None:
    """Publish live reports, the protocol and its templates."""


@site.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, help="The port on 127.0.0.1.")
@_publishing
def serve(port: int, **options: Any) -> None:
    """Serve the site on this machine only, and keep it current."""
    try:
        _mkdocs(options, "serve", "--livereload", "--dev-addr", f"127.0.0.1:{port}")
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise RallyError(f"Port {port} is in use. Choose another with `--port`.") from None
        raise


@site.command()
@click.option(
    "--output",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="A new folder, or the last build's.",
)
@_publishing
def build(folder: Path, **options: Any) -> None:
    """Build the site as it stands now."""
    earlier = _claim(folder)
    # MkDocs empties the folder that it builds in.
    with TemporaryDirectory() as built:
        _mkdocs(options, "build", "--strict", "--site-dir", built)
        files = (file for file in Path(built).rglob("*") if file.is_file())
        _publish(folder, earlier, {file.relative_to(built).as_posix(): file.read_bytes() for file in files})
    output.say(f"The site is in {folder}.")


@site.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--directory-urls/--no-directory-urls", default=True, help="Whether the generator serves a.md as a/.")
@_publishing
def export(folder: Path, source_url: str, **options: Any) -> None:
    """Write the pages as Markdown, for any site generator."""
    from rally_lint.site.builder import site_pages
    from rally_lint.site.documents import Documents

    chosen = SiteOptions(source_url=source_url and source_url.rstrip("/") + "/", **options)
    pages = list(
        site_pages(Documents(open_project(Path.cwd()).require(Part.REPOSITORY, Part.CONFIGURATION).root), chosen)
    )
    files = {page.path: (page.content + f"\n{page.html}\n" * bool(page.html)).encode() for page in pages}
    _publish(folder, _claim(folder), files)
    output.say(f"Wrote {counted(len(pages), 'file')} to {folder}.")
