"""`rally-lint site`."""

import errno
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from rally_lint.cli import output
from rally_lint.errors import RallyError
from rally_lint.ops.documents import read_documents
from rally_lint.ops.project import open_project
from rally_lint.ops.publish import publish, require_ours
from rally_lint.site.builder import site_pages
from rally_lint.site.export import GENERATORS, as_markdown, generator_of, templates_folder_in
from rally_lint.site.page import SiteOptions, as_prefix
from rally_lint.site.standalone import run_mkdocs
from rally_lint.text.wording import counted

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
    run_mkdocs(open_project(Path.cwd()).root, options, *arguments)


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
    require_ours(folder)
    # MkDocs empties the folder that it builds in.
    with TemporaryDirectory() as built:
        _mkdocs(options, "build", "--strict", "--site-dir", built)
        files = (file for file in Path(built).rglob("*") if file.is_file())
        publish(folder, {file.relative_to(built).as_posix(): file.read_bytes() for file in files})
    output.say(f"The site is in {folder}.")


@site.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--directory-urls/--no-directory-urls", default=True, help="Whether the generator serves a.md as a/.")
@click.option(
    "--generator",
    type=click.Choice(GENERATORS),
    help="What will build the pages. By default it is zensical under a zensical.toml, and else mkdocs.",
)
@_publishing
def export(folder: Path, source_url: str, generator: str | None, **options: Any) -> None:
    """Write the pages as Markdown, for any site generator."""
    chosen = SiteOptions(
        source_url=as_prefix(source_url),
        links_to_markdown=(generator or generator_of(folder)) == "zensical",
        templates_folder=templates_folder_in(folder),
        **options,
    )
    pages = list(site_pages(read_documents(open_project(Path.cwd())), chosen))
    publish(folder, {page.path: as_markdown(page).encode() for page in pages})
    output.say(f"Wrote {counted(len(pages), 'file')} to {folder}.")
