"""The layout's shortcuts give what classifying every path would."""

import marshal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rally_lint.conventions import loader
from rally_lint.conventions.layout import Layout
from rally_lint.conventions.path_table import ConfiguredPaths, PathTable
from rally_lint.lint.packing import packed_classifications, unpacked_classifications

FOLDERS = (
    ".ai",
    ".AI",
    "handoffs",
    "handoffs0",
    "reports",
    "a",
    "a.b",
    "docs",
    "adr",
    "memory-bank",
    "archive",
    "team",
)
NAMES = ("README.md", "AGENTS.md", "AGENT_MEMORY.md", "1-handoff.md", "0001-a.md", "progress.md", "a.yaml", "a.py")
PATHS = st.sets(
    st.builds(
        lambda start, folders, name: start + "/".join([*folders, name]),
        st.sampled_from(["", ".ai/", ".ai/handoffs/"]),
        st.lists(st.sampled_from(FOLDERS), max_size=3),
        st.sampled_from(NAMES),
    ),
    max_size=30,
)
CONFIGURED = [
    ConfiguredPaths(),
    ConfiguredPaths(kinds=(("handoff", ("team/",)), ("memory", ("docs/*.md",))), exclude=("a/**",)),
]


@pytest.mark.parametrize("configured", CONFIGURED)
@given(PATHS)
def test_the_shortcuts_miss_no_path(configured, paths):
    table = PathTable(loader.built_in(), configured)
    layout = Layout(table, paths=paths)
    assert {path for path in paths if table.classify(path).is_foreign} <= set(table.may_be_foreign(paths))
    for folder in filter(None, {table.classify(path).thread_folder for path in paths}):
        in_thread = [path for path in layout.checked_files if table.classify(path).thread_folder == folder]
        assert layout.files_of_thread(folder) == in_thread
    stored = marshal.dumps(packed_classifications(layout.classified))
    assert unpacked_classifications(marshal.loads(stored)) == layout.classified
