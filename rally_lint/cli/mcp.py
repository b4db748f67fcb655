"""`rally-lint mcp`. The SDK is an extra, so the server is loaded late."""

from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import click

from rally_lint.cli.names import AS_HELP
from rally_lint.errors import RallyError

_SDK_MAJOR = "2"


@click.command()
@click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The project's folder, if the host starts the server elsewhere.",
)
@click.option("--as", "name", metavar="NAME", help=AS_HELP)
def mcp(project: Path | None, name: str | None) -> None:
    """Run the MCP server on standard input and output."""
    if not _has_sdk():
        raise RallyError(
            f"This needs version {_SDK_MAJOR} of the MCP SDK. "
            'Install rally-lint again with its extra: `pip install ".[mcp]"`.'
        )
    from rally_lint.mcp.server import serve

    serve(project, name)


def _has_sdk() -> bool:
    try:
        return version("mcp").partition(".")[0] == _SDK_MAJOR
    except PackageNotFoundError:
        return False
