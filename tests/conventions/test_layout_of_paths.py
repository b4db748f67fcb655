"""A configured path has the meaning of the usual one, and the base's layout keeps its protection."""

import pytest

from rally_lint.conventions.protection import Guard
from rally_lint.project.config import load_settings


def layout_of(config=""):
    return load_settings({"rally-lint.toml": config.encode()}.get).layout


def meaning(about):
    return about.role, about.kind, about.protection, about.needs_review, about.archive_of, about.is_checked


@pytest.mark.parametrize(
    ("kind", "pattern", "configured", "usual"),
    [
        ("memory", "team/KNOWN.md", "team/KNOWN.md", ".ai/AGENT_MEMORY.md"),
        ("memory", "team/*.mdx", "team/known.mdx", "pkg/.AI/agent_memory.md"),
        ("system", "./RULES.md", "RULES.md", ".ai/SYSTEM.md"),
        ("current-task", "team/{now,next}.md", "team/now.md", ".ai/CURRENT_TASK.md"),
        ("coord", "runs/*.md", "runs/a.md", ".build-loop/coordination/a.md"),
        ("coord", "runs/*.md", "runs/archived/a.md", ".build-loop/coordination/archived/a.md"),
        ("coord", "runs", "runs/archived/a.md", ".build-loop/coordination/archived/a.md"),
    ],
)
def test_a_configured_path_means_what_the_usual_one_does(kind, pattern, configured, usual):
    layout = layout_of(f'[kinds.{kind}]\npaths = ["{pattern}"]')
    assert meaning(layout.classify(configured)) == meaning(layout.classify(usual))
    assert meaning(layout_of().classify(configured)) != meaning(layout.classify(usual))


@pytest.mark.parametrize("pattern", ["notes", "notes/", "notes/**", "notes/**/*.md", "notes/*/*.md"])
def test_a_subfolder_of_the_configured_handoffs_is_a_thread(pattern):
    layout = layout_of(f'[kinds.handoff]\npaths = ["{pattern}"]')
    assert layout.classify("notes/tides/1.md").thread_folder == "notes/tides/"


def test_a_wildcard_for_packages_makes_no_thread():
    layout = layout_of('[kinds.handoff]\npaths = ["packages/*/notes/*.md"]')
    about = layout.classify("packages/a/notes/1.md")
    assert (about.kind, about.thread_folder) == ("handoff", None)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("notes/", "notes/x.md"),
        ("notes/**/*.md", "notes/x.md"),
        ("n/h-*.md", "n/h-x.md"),
        ("*/*.md", ".ai/handoffs/x.md"),
    ],
)
def test_where_a_new_file_goes(pattern, expected):
    assert layout_of(f'[kinds.handoff]\npaths = ["{pattern}"]').path_for("handoff", "x") == expected


def test_the_stricter_of_now_and_the_base_decides():
    before = layout_of('append-only = ["LOG.txt"]')
    now = layout_of('exclude = [".ai/SYSTEM.md"]\n[kinds.handoff]\npaths = ["src/"]')
    both = now.over(["LOG.txt", ".ai/SYSTEM.md", "src/a.md"], at_base=before)
    assert both.protected() == {".ai/SYSTEM.md": Guard.SYSTEM, "LOG.txt": Guard.APPEND_ONLY}
    assert (now.classify("src/a.md").needs_review, both.classify("src/a.md").needs_review) == (False, True)


@pytest.mark.parametrize(
    ("pattern", "path"),
    [("**/*.log", "a/B.log"), ("Re\u0301sume\u0301/", "R\u00e9sum\u00e9/a"), (".", "a"), ("{a,b}/[cd]*", "b/d")],
)
def test_every_protected_path_has_a_keyword(pattern, path):
    layout = layout_of(f'append-only = ["{pattern}"]')
    assert layout.classify(path).protection is Guard.APPEND_ONLY
    assert any(word in path.lower() for word in layout.keywords)
