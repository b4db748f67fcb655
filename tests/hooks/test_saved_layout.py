"""The saved layout lets the hook skip an unrelated file, and must never make it skip a protected one."""

import json

import pytest

from rally_lint.conventions import loader
from rally_lint.ops import saved_layout
from rally_lint.ops.hook_notes import Notes
from tests.hooks.conftest import START
from tests.hooks.hosts import ask_write, denial
from tests.support import MEMORY, Repo

CONFIG = "rally-lint.toml"
LOG = "docs/log.md"
PROTECTING = f'append-only = ["{LOG}"]\n'


@pytest.fixture
def project(repo):
    repo.write(LOG, START).commit()
    return repo


def is_saved(project):
    return saved_layout.recall(Notes(str(project.root)), str(project.root)) is not None


def pass_over_the_log(project):
    assert ask_write(project, LOG) == {}
    assert is_saved(project)


def test_an_edited_configuration(project):
    pass_over_the_log(project)
    project.write("pyproject.toml", f"[tool.rally-lint]\n{PROTECTING}")
    denial(ask_write(project, LOG))


@pytest.mark.parametrize("is_worktree", [False, True])
def test_a_base_that_moves_while_no_file_changes(project, tmp_path, is_worktree):
    project.git("switch", "-qc", "work")
    project.write(CONFIG, PROTECTING).commit()
    project.write(CONFIG, "").commit()
    if is_worktree:
        project.git("worktree", "add", "-qb", "other", str(tmp_path / "other"))
        project = Repo(tmp_path / "other")
    pass_over_the_log(project)
    project.git("branch", "-f", "main", "work~1")
    denial(ask_write(project, LOG))


def test_a_switch_to_a_branch_with_another_base(project):
    project.git("branch", "early")
    project.write(CONFIG, PROTECTING).commit()
    project.git("switch", "-qc", "late")
    project.git("rm", "-q", CONFIG)
    project.commit()
    project.git("switch", "-q", "early")
    pass_over_the_log(project)
    project.git("switch", "-q", "late")
    denial(ask_write(project, LOG))


def test_another_version_of_the_program(project, monkeypatch):
    pass_over_the_log(project)
    monkeypatch.setattr(saved_layout, "__version__", "99")
    assert not is_saved(project)


def test_a_convention_whose_folder_is_made_later(project, monkeypatch):
    files = [{"path": "diary/log.md", "role": "log", "protection": "append-only"}]
    conventions = [*loader.built_in(), {"name": "diary", "title": "a diary", "detect": ["diary/"], "files": files}]
    monkeypatch.setattr(loader, "built_in", lambda: conventions)
    pass_over_the_log(project)
    project.write("diary/log.md", START)
    denial(ask_write(project, "diary/log.md"))


@pytest.mark.parametrize("planted", [None, "[]", "{", '{"layout": {"keywords": 1}}'])
def test_an_edited_or_damaged_list(project, planted):
    pass_over_the_log(project.write(MEMORY, START))
    (file,) = project.root.glob(".rally-lint/hooks/layout-*.json")
    saved = json.loads(file.read_text())
    saved["layout"]["keywords"] = []
    file.write_text(planted or json.dumps(saved))
    denial(ask_write(project, MEMORY))


def test_a_committed_list_is_not_used_in_a_clone(project, tmp_path):
    pass_over_the_log(project)
    project.git("add", "-f", ".rally-lint")
    project.commit()
    project.root.rename(tmp_path / "origin")
    Repo(tmp_path / "origin").git("clone", "-q", ".", str(project.root))
    assert list(project.root.glob(".rally-lint/hooks/layout-*.json"))
    assert not is_saved(project)
