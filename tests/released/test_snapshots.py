"""Today's program gives what the release gave, but for the results in `corrections/`."""

import pytest

from tests.released import snapshots
from tests.released.compare import differences, lost_keys
from tests.released.scenarios import SCENARIOS, released
from tests.support import PROGRAM


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_results_are_as_recorded(scenario):
    results = snapshots.play(scenario, PROGRAM)
    problems = snapshots.shortfalls(snapshots.expected_results(scenario), results)
    for step, result in snapshots.released_results(scenario).items():
        if lost := lost_keys(result, results.get(step)):
            problems.setdefault(step, []).append(f"These released keys must come back: {lost}")
    if problems:
        report = [f"$ {step}\n" + "\n".join(lines) for step, lines in problems.items()]
        advice = f"If that is meant: python -m tests.released.record {PROGRAM} {scenario} --because REASON"
        pytest.fail("\n\n".join([*report, advice]), pytrace=False)


def test_every_released_command_has_a_snapshot():
    steps = [step for scenario in SCENARIOS for step in snapshots.released_results(scenario) if "--help" not in step]
    commands = [name.removeprefix("rally-lint").strip() for name in released("command")]
    # The language server's steps are named for its requests.
    assert [name for name in commands if not any(step.startswith(name) for step in steps)] == ["lsp"]


@pytest.mark.parametrize(
    ("old", "new", "match", "passes"),
    [
        ({"a": 1}, {"a": 1, "b": 2}, "exact", True),
        ({"a": 1}, {"b": 1}, "words", False),
        ({"a": 1}, {"a": True}, "exact", False),
        ([1], [1, 2], "exact", False),
        ([1, 3], [1, 2, 3], "lines", True),
        ([1, 3], [1, 2, 4], "lines", False),
        ({"lines": ["a"]}, {"lines": ["a", "b"]}, "exact", False),
        ({"lines": ["a error"]}, {"lines": ["new off", "a   error"]}, "lines", True),
        ({"lines": ["a error"]}, {"lines": ["a off", "new error"]}, "lines", False),
        ({"lines": ["a or b"]}, {"lines": ["a, b", "or c"]}, "words", True),
        ({"lines": ["a or b"]}, {"lines": ["a or c"]}, "words", False),
        ({"lines": [""]}, {"lines": ["Traceback", ""]}, "words", False),
    ],
)
def test_additions_pass_and_changes_fail(old, new, match, passes):
    assert (not any(differences(old, new, match))) == passes


def test_a_correction_may_drop_a_finding_but_not_its_key():
    old = {"json": {"found": [{"rule": "a", "line": 1}]}}
    assert lost_keys(old, {"json": {"found": []}}) == []
    assert lost_keys(old, {"json": {"found": [{"rule": "b"}]}}) == ["json.found.line"]
