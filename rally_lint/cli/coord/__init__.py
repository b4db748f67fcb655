"""`rally-lint coord`."""

import click

from rally_lint.cli.lazy import LazyGroup

COMMANDS = {
    **dict.fromkeys(("status", "watch"), "coord.watching"),
    **dict.fromkeys(("announce", "lead", "escalate", "ack"), "coord.posting"),
    **dict.fromkeys(("send", "inbox"), "coord.messaging"),
    **dict.fromkeys(("init", "piece", "step", "verdict", "close"), "coord.running"),
    **dict.fromkeys(("boundary", "docs", "help", "where"), "coord.informing"),
}


class _Coord(LazyGroup):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Options may stand before the command, and with no command it is `status`."""
        at = 0
        while at < len(args) and args[at].startswith("-"):
            at += 1 if args[at] in ("--json", "--full", "--check", "-h", "--help") or "=" in args[at] else 2
        if at < len(args):
            args = [args[at], *args[:at], *args[at + 1 :]]
        return super().parse_args(
            ctx, args if at < len(args) or args[:1] in (["-h"], ["--help"]) else ["status", *args]
        )


coord = _Coord("coord", COMMANDS, help="Coordinate with other agents, live, with no server. With no command, `status`.")
