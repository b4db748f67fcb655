"""`coord init`, `piece`, `step`, `verdict` and `close`."""

from collections import Counter
from dataclasses import replace

import click

from rally_lint import engine
from rally_lint.channel.channel import RefusedError, ownership
from rally_lint.cli.coord.common import Call, coord_command, coordination_file
from rally_lint.context import Context
from rally_lint.coord.run_commands import RunCommands
from rally_lint.coord.run_edits import STATUSES
from rally_lint.errors import RallyError
from rally_lint.model.run import BLOCKING, VERDICTS
from rally_lint.parse.file import parse
from rally_lint.project.clock import utc_today
from rally_lint.results import Diagnostic
from rally_lint.text.source import Source


def _commands(call: Call, named: str | None = None) -> RunCommands:
    settings = replace(call.settings, profile="protocol")

    def errors(source: Source | None) -> list[Diagnostic]:
        if source is None:
            return []
        parsed = parse(source, settings.catalog, settings.catalog["coord"])
        return [one for one in engine.lint(parsed, settings, Context(today=utc_today())) if one.severity == "error"]

    def vet(before: Source | None, after: Source) -> None:
        old, new = errors(before), errors(after)
        gained = Counter(one.rule for one in new) - Counter(one.rule for one in old)
        fresh = [
            one for one in new if one.rule in gained and one.fingerprint not in {other.fingerprint for other in old}
        ]
        if gained:
            first = (fresh or [one for one in new if one.rule in gained])[-1]
            raise RefusedError(f"{first.message} ({first.rule}). Nothing was changed.", {"rule": first.rule})

    return RunCommands(call.channel, settings.catalog, vet, named)


@coord_command()
@click.argument("topic")
@click.argument("scope")
@click.option("--verifier", help="The tool that will verify the work.")
def init(call: Call, topic: str, scope: str, verifier: str | None) -> None:
    """Start a run with a coord file, or join the one on TOPIC."""
    result = _commands(call).start(topic, scope, verifier)
    call.answer(result, f"{result['action']}: {result['coord_file']}")


@coord_command()
@click.argument("name", metavar="ID")
@click.argument("title")
@click.option("--owner", help="The tool that writes it. By default, you.")
@click.option("--owns", metavar="GLOBS", multiple=True, required=True, help="The paths that it writes.")
@click.option("--does-not-own", metavar="GLOBS", multiple=True, help="The paths that it leaves alone.")
@click.option("--interface-contract", "contract", required=True, help="What other pieces may rely on.")
@click.option("--integration-checkpoint", "checkpoint", required=True, help="How to tell that it fits the rest.")
@click.option("--criteria", multiple=True, required=True, help="A check for the verifier. Repeat it for more.")
@coordination_file
def piece(
    call: Call,
    name: str,
    title: str,
    owner: str | None,
    owns: tuple[str, ...],
    does_not_own: tuple[str, ...],
    contract: str,
    checkpoint: str,
    criteria: tuple[str, ...],
    coordination_file: str | None,
) -> None:
    """Add a piece: its packet, row and criteria. Refuses an overlap."""
    packet = ownership(call.globs(owns), call.globs(does_not_own), contract, checkpoint)
    result = _commands(call, coordination_file).add_piece(name, title, owner or call.me.tool, packet, criteria)
    call.answer(result, f"Added {name}, owned by {owner or call.me.tool}.")


@coord_command()
@click.argument("name", metavar="ID")
@click.argument("status", type=click.Choice(list(STATUSES), case_sensitive=False))
@coordination_file
def step(call: Call, name: str, status: str, coordination_file: str | None) -> None:
    """Set a piece's status. Refuses to pass one that the log has not passed."""
    result = _commands(call, coordination_file).set_status(name, STATUSES[status])
    call.answer(result, f"{result['step']}: {result['status']}")


@coord_command()
@click.argument("name", metavar="ID")
@click.argument("word", metavar="VERDICT", type=click.Choice([*VERDICTS, "FAIL"], case_sensitive=False))
@click.option("--evidence", required=True, help="What you ran or read, and what it showed.")
@click.option("--impact", default="", help="What follows for the run.")
@click.option("--requested-action", default="", help="What the owner should do. VARIANCE and BLOCKED need it.")
@coordination_file
def verdict(
    call: Call, name: str, word: str, evidence: str, impact: str, requested_action: str, coordination_file: str | None
) -> None:
    """Log a verdict, in the coord file and the channel.

    It is PASS, VARIANCE, BLOCKED, RESOLVED or OVERRIDE.
    """
    word = "VARIANCE" if word == "FAIL" else word
    if word in BLOCKING and not requested_action.strip():
        raise RallyError(f"A {word} needs `--requested-action`, so that the owner knows what to do.")
    if word == "PASS" and call.me.tool == "user":
        raise RallyError("A PASS needs a verifier, so pass `--tool`. The user's own decision is an OVERRIDE.")
    fields = {"Evidence": evidence, "Impact": impact, "Requested action": requested_action}
    result = _commands(call, coordination_file).add_verdict(name, word, fields)
    call.answer(result, f"Logged {word} on {result['step']}.")


@coord_command()
@coordination_file
def close(call: Call, coordination_file: str | None) -> None:
    """End the run, and archive its file.

    It also gives up your lease and presence, and rotates the log.
    """
    result = _commands(call, coordination_file).close()
    call.answer(
        result,
        f"Closed. The coord file is now {result['archived']}."
        if result["archived"]
        else "Closed. There was no coord file.",
    )
