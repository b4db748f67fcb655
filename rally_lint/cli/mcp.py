"""`rally-lint mcp`. The SDK is an extra, so the server is loaded late."""

from pathlib import Path

import click

from rally_lint.cli.names import AS_HELP
from rally_lint.errors import RallyError
from rally_lint.ops.extras import MCP_ADVICE, has_mcp_sdk


@click.command()
@click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The project's folder, if the host starts the server elsewhere.",
)
@click.option("--as", "name", metavar="NAME", help=AS_HELP)
def mcp(project: Path | None, name: str | None) -> None:
    """Run the MCP server on standard input and output."""
    if not has_mcp_sdk():
        raise RallyError(f"The MCP server cannot start without its extra. {MCP_ADVICE}")
    from rally_lint.mcp.server import serve

    serve(project, name)
