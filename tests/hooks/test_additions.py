"""An edit that only adds to a memory is allowed without a full comparison, and with the same result."""

import json
import subprocess
import sys

import pytest

from rally_lint.history.protected_text import ProtectedText
from rally_lint.kinds.catalog import builtin_catalog
from rally_lint.ops.guard import Allowed, guard_write
from rally_lint.ops.project import open_project
from rally_lint.ops.writes import replacement
from rally_lint.text.source import Source
from tests.hooks.conftest import OLD, START
from tests.hooks.hosts import denial
from tests.support import MEMORY

FIELDS = "\n\n**Decision:** Show local time\n**Rationale:** Sailors do\n\n"
NEW = f"### 2026-05-02: Local time{FIELDS}"
END = "## Things to Avoid\n\n- Guessing\n"
TEXT = f"{START}\n{END}"


def titles(text):
    return [block.title for block in ProtectedText(Source(MEMORY, text), builtin_catalog(), "memory").blocks]


@pytest.mark.parametrize(
    "added",
    [
        NEW,
        NEW + NEW.replace("Local", "Summer"),
        f"### 2026-05-02: Local time ##{FIELDS}",
        f"### 2026-05-02: Local time  {FIELDS}",
        f"### 2026-05-02:  Local \t**time** &amp; `tide`{FIELDS}",
        f"### 2026-05-01:  Metric{FIELDS}",
        f"## 2026-05-02: Local time{FIELDS}",
        f"### 2026-05-02: C#{FIELDS}",
        f"### 2026-05-01: Metric{FIELDS}",
        f"{NEW}#### Context\n\nThe pier is new.\n\n",
        f"{NEW}## Glossary\n\nA pier.\n\n",
        f"{NEW}- ## Glossary\n\n",
        f"**2026-05-02: Local time**{FIELDS}",
        f"{OLD}\n",
        f"{OLD.replace('centimetres', 'feet')}\n",
        "**Pattern:** Round down\n\n",
    ],
)
def test_the_added_headings_are_those_that_parsing_both_versions_gives(repo, added):
    repo.write(MEMORY, TEXT).commit()
    after = TEXT.replace(END, added + END)
    result = guard_write(open_project(repo.root), [replacement(str(repo.root / MEMORY), after)])
    assert result == Allowed(added_headings=tuple(title for title in titles(after) if title not in titles(TEXT)))


def test_repeating_the_heading_of_anothers_entry_does_not_make_it_ones_own(claude, project):
    project.write(MEMORY, f"{START}\n{NEW}")
    assert claude.write(MEMORY, f"{START}\n{NEW}{NEW.replace('Sailors', 'Pilots')}") == {}
    denial(claude.write(MEMORY, f"{START}\n{NEW.replace('Show local time', 'Hide it')}"))


def test_a_new_entry_beside_a_loss_is_denied(claude):
    denial(claude.write(MEMORY, f"{START.replace('centimetres', 'feet')}\n{NEW}"))


def test_a_new_entry_loads_neither_the_parser_nor_the_rules(claude, project):
    claude.shell("ls")
    given = {"file_path": MEMORY, "content": f"{START}\n{NEW}"}
    event = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": given})
    command = [sys.executable, "-X", "importtime", "-m", "rally_lint", "hook"]
    done = subprocess.run(command, cwd=project.root, input=event, capture_output=True, text=True, check=True)
    loaded = [name in done.stderr for name in ("history.additions", "markdown_it", "rules.registry")]
    assert loaded == [True, False, False]
