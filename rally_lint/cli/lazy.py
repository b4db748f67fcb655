"""A command group that imports a command only when it runs."""

from importlib import import_module
from typing import Any

import click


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
