"""`rally-lint coord`."""

import click

from rally_lint.cli.lazy import LazyGroup

_NAMES = (
    "status watch announce lead escalate ack send inbox init piece step verdict close boundary docs help where move"
)
COMMANDS = {name: f"coord.{name}" for name in _NAMES.split()}
_DEFAULT = "status"


class _Coord(LazyGroup):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A command's options may stand before it, and with no command it is `status`."""
        at = self._command_position(ctx, args)
        if at < len(args):
            args = [args[at], *args[:at], *args[at + 1 :]]
        elif not args or args[0] not in ctx.help_option_names:
            args = [_DEFAULT, *args]
        return super().parse_args(ctx, args)

    def _command_position(self, ctx: click.Context, args: list[str]) -> int:
        """Past the end if there is none. An option's value may be a command's name, as in `--tool status inbox`."""
        for at, word in enumerate(args):
            if word in COMMANDS and _after_options(args, self._options(ctx, word), known_only=True) == at:
                return at
        # What is left is `status`, or a mistake, which click will name.
        return _after_options(args, self._options(ctx, _DEFAULT), known_only=False)

    def _options(self, ctx: click.Context, name: str) -> dict[str, bool]:
        """Each option of a command, with whether it takes a value."""
        command = self.get_command(ctx, name)
        assert command is not None
        options = dict.fromkeys(ctx.help_option_names, False)
        for parameter in command.params:
            if isinstance(parameter, click.Option):
                options |= dict.fromkeys(parameter.opts + parameter.secondary_opts, not parameter.is_flag)
        return options


def _after_options(args: list[str], options: dict[str, bool], *, known_only: bool) -> int:
    """The position of the first word that is neither an option nor an option's value."""
    at = 0
    while at < len(args) and args[at].startswith("-"):
        name, equals, _ = args[at].partition("=")
        if known_only and name not in options:
            break
        at += 1
        if options.get(name) and not equals:
            # Its value.
            at += 1
    return at


coord = _Coord("coord", COMMANDS, help="Coordinate with other agents, live. With no command, `status`.")
