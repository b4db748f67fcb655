"""Our reading of git's configuration, compared with git's own."""

import pytest

from rally_lint.coord.checkouts import git_setting


def assert_agrees(repo, root=None):
    root = root or repo.root
    setting = git_setting(root, "agent")
    assert (setting.value if setting else "") == repo.git("-C", str(root), "config", "rally.agent", check=False)
    return setting


@pytest.mark.parametrize("value", ["plain", "two words", "a#b;c", 'a "quote" and a \\', "é\tx", "[rally]"])
def test_a_value_that_git_wrote(repo, value):
    repo.git("config", "rally.agent", value)
    assert assert_agrees(repo).value == value


@pytest.mark.parametrize(
    "text",
    [
        "[Rally]\r\n  Agent=one ; why\r\n",
        "[rally] agent = one\n[rally]\nagent = two\n",
        '[rally]\n# agent = one\n[rally "x"]\nagent = two\n',
        "[rally]\nagent = one\\\ntwo\n",
        '[alias]\nx = "[rally] agent = one"\n',
        "[rally]\nagent = one\nagent =\n",
    ],
)
def test_a_value_that_was_typed(repo, text):
    assert_agrees(repo.append(".git/config", text))


def test_each_place_overrides_the_one_before(repo, tmp_path, monkeypatch):
    repo.commit()
    repo.git("worktree", "add", "-q", "../other")
    repo.git("config", "--global", "rally.agent", "user")
    assert assert_agrees(repo).value == "user"
    repo.git("config", "rally.agent", "clone")
    repo.write(".git/worktrees/other/config.worktree", "[rally]\nagent = worktree\n")
    assert assert_agrees(repo, tmp_path / "other").value == "clone"
    repo.git("config", "extensions.worktreeConfig", "true")
    assert assert_agrees(repo, tmp_path / "other").value == "worktree"
    assert assert_agrees(repo).value == "clone"
    for name, value in {"COUNT": "1", "KEY_0": "rally.agent", "VALUE_0": "variable"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert assert_agrees(repo).value == "variable"


@pytest.mark.parametrize(
    ("key", "applies"), [("include", True), ("includeIf.onbranch:main", True), ("includeIf.onbranch:other", False)]
)
def test_an_included_file(repo, key, applies):
    repo.write(".git/more", "[rally]\nagent = one\n").git("config", f"{key}.path", "more")
    assert (assert_agrees(repo) is not None) == applies
