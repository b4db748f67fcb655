"""The command group, which imports a command only when it runs."""

from importlib import import_module
from typing import Any

import click

from rally_lint import __version__
from rally_lint.cli.names import COMMANDS
from rally_lint.errors import RallyError
from rally_lint.text.wording import nearest


class LazyGroup(click.Group):
    """`modules` maps each command to its module under `rally_lint.cli`."""

    def __init__(self, name: str, modules: dict[str, str], **options: Any) -> None:
        super().__init__(name, **options)
        self.modules = modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.modules:
            return None
        members = vars(import_module(f"rally_lint.cli.{self.modules[cmd_name]}")).values()
        return next(member for member in members if isinstance(member, click.Command) and member.name == cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        is_unknown = args[0] not in self.modules and not ctx.resilient_parsing
        close = nearest(args[0], self.modules) if is_unknown else None
        if close:
            ctx.fail(f"No such command {args[0]!r}. Did you mean {close!r}?")
        return super().resolve_command(ctx, args)


app = LazyGroup(
    "rally-lint",
    COMMANDS,
    help=(
        "Check the Markdown protocol that coding agents use to share a repository.\n\nWith no command, it runs `check`."
    ),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(__version__, message="rally-lint %(version)s")(app)


def run_command(arguments: list[str], as_typed: object) -> int:
    """`check` keeps its answer under `as_typed`, for a replay, and `coord status` its options."""
    try:
        status = app.main(arguments, "rally-lint", standalone_mode=False, obj=as_typed)
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "rally-lint"
        raise RallyError(f"{error.format_message()} See `{command} --help`.") from None
    return status if isinstance(status, int) else 0
