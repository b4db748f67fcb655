"""`rally-lint lsp`."""

import click

from rally_lint.lsp.server import serve


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def lsp() -> None:
    """Run the language server on standard input and output."""
    serve()
