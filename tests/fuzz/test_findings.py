"""What fuzzing has found, and a check that its targets still run."""

import pytest

from rally_lint import lint_text
from rally_lint.hooks.late import patches, shell
from rally_lint.hosts.dialects import read_event
from rally_lint.text.globs import Glob
from tests.fuzz.targets import TARGETS

EVENT = read_event(b'{"hook_event_name": "PreToolUse"}')


@pytest.mark.parametrize("name", TARGETS)
def test_each_target_takes_its_seeds(name):
    reader, seeds = TARGETS[name]
    assert [reader(seed) for seed in seeds] == [None] * len(seeds) != []


def test_no_fix_is_offered_that_changes_nothing():
    found = lint_text('```js\nSendMessage({type: "message\0\0", recipient: "a", content: "b"})\n```\n', "CLAUDE.md")
    assert [one.fix for one in found if one.rule == "invalid-value"] == [None]


def test_a_shell_command_drops_nul_as_a_shell_does():
    assert [write.path for write in shell.writes('cd "/project/a\0b"; rm x*', EVENT, [])] == ["/project/ab/x*"]


def test_a_nul_in_a_patchs_path_does_not_hide_its_other_files():
    patch = "*** Delete File: ~a\0\n*** Delete File: /project/b\n"
    assert patches.writes(patch, EVENT.absolute)[1].path == "/project/b"


def test_a_here_document_whose_name_takes_the_last_line_break():
    assert [write.path for write in shell.writes("rm /project/a; cat <<E\\", EVENT, [])] == ["/project/a"]


def test_a_chain_of_cd_does_not_grow_without_end():
    (write,) = shell.writes("cd abc;" * 5000 + "rm x", EVENT, [])
    assert len(write.path) < 1100


@pytest.mark.parametrize(
    "pattern", ["src/{a,b}" + "y" * 30_000 + ".py", "src/" + "{a,b}" * 5000 + ".py", "src/{" + "," * 500_000], ids=len
)
def test_a_huge_glob_is_widened(pattern):
    shared = Glob(pattern).shared_path(Glob("src/**"))
    assert Glob(pattern).matches(shared)
    assert len(shared) < 1100


def test_a_huge_shell_pattern_is_not_expanded(tmp_path):
    (tmp_path / "a").touch()
    assert [write.path for write in shell.writes(f"rm {tmp_path}/[a]", EVENT, [])] == [f"{tmp_path}/a"]
    assert [write.path[-2:] for write in shell.writes(f"rm {tmp_path}/[{'a' * 2000}]", EVENT, [])] == ["a]"]
