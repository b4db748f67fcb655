"""A newcomer who types only what the README says gets a true finding, and then a guarded log."""

import re

import pytest

from tests.manual.examples import played
from tests.support import CHECKOUT

README = (CHECKOUT / "README.md").read_text("utf-8")
FIRST_STEPS, START_A_LOG = (
    re.findall(r"(?m)^rally-lint.*", block) for block in re.findall(r"(?s)```sh\n(.*?)```", README)
)
OVERWRITE = '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "echo Done > %s"}}'


@pytest.mark.parametrize(
    ("scene", "before", "finding", "afterwards", "log"),
    [
        ("drifted", "true", "src/tides.js", [], "memory-bank/decisionLog.md"),
        ("drifted", "echo 'exclude = []' > rally-lint.toml", "src/tides.js", [], "memory-bank/decisionLog.md"),
        ("spec-kit", "true", "src/board.py", START_A_LOG, ".ai/AGENT_MEMORY.md"),
    ],
    ids=["cline", "cline with a configuration", "spec-kit"],
)
def test_the_first_steps(scene, before, finding, afterwards, log):
    commands = [before, *FIRST_STEPS, *afterwards, "git add -A && git commit -qm Guard"]
    commands += [f"echo '{OVERWRITE % log}' | rally-lint hook", f"echo Done > {log}; rally-lint"]
    block = "".join(f"$ {command}\n" for command in commands)
    *steps, check = played(f"<!-- scene: {scene} -->\n```console\n{block}```\n")
    assert [step for step in steps if step.status] == []
    assert finding in steps[1].printed
    assert '"deny"' in steps[-1].printed
    assert (check.status, "error[memory-rewritten]" in check.printed) == (1, True)


def test_it_fits_two_screens():
    assert len(README.splitlines()) <= 80
