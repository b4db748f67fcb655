import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rally_lint import RallyError, lint_text
from rally_lint.disk.editing import Draft
from rally_lint.ops.fix import fix_draft
from tests.support import APPROVAL, CHECKOUT, COORD, HANDOFF, MEMORY, THREAD, edited, example
from tests.test_templates import TEMPLATES, home_of

MISSPELT = edited(edited(HANDOFF, "From", "Frmo"), "**Changes Made:**", "### 📋 Chnages Made (2)")


def fixed(path, data, *, unsafe=False):
    draft = Draft(CHECKOUT, path, data)
    fix_draft(draft, lambda source: lint_text(source.text, path), unsafe=unsafe)
    return draft.data


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_spelling_changes(folder, encoding):
    def saved(text):
        return text.replace("\n", "\r\n", 5).rstrip("\n").encode(encoding)

    file = folder.write(THREAD, saved(MISSPELT.replace("Handoff", "Handof"))).root / THREAD
    file.chmod(0o640)
    shown = folder.run("--diff")
    assert (shown.returncode, "+**From:** Codex" in shown.stdout, "Frmo" in file.read_text(encoding)) == (1, True, True)
    assert folder.run("--fix").returncode == 0
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (
        saved(MISSPELT.replace("Frmo", "From").replace("Chnages", "Changes")),
        0o640,
    )


def test_unsafe_fixes_need_asking_for_and_leave_placeholders(folder):
    text = "## Handoff: Tides\n" + edited(APPROVAL, "Approved", "✅ Aproved")
    assert (folder.write(THREAD, text).run("--fix").returncode, folder.read(THREAD)) == (1, text)
    folder.run("--fix", "--unsafe-fixes")
    assert (folder.rules(), "✅ Approved" in folder.read(THREAD)) == (["unfilled-placeholder"] * 4, True)


def test_a_verdict_becomes_portable_and_loses_no_word():
    entry = (
        "\n### May 8, 2026 10:00 UTC - Claude Code FAIL (independent)\n**Step:** P3\n**Verdict:** FAIL — tests "
        "fail\n**Evidence:** a\n**Requested action:** b\n"
    )
    after = fixed(COORD, (example(COORD) + entry).encode()).decode()
    assert (
        "### 2026-05-08 10:00 UTC (independent) — Claude_Code VARIANCE\n**Step:** P3\n**Verdict:** VARIANCE\n"
        "**Note:** tests fail\n"
    ) in after
    assert lint_text(after, COORD) == []


def test_protected_history_is_left_alone(repo):
    entry = "### 2026-05-0{}: A\n**Decision:** b\n**Ratinale:** c\n"
    repo.write(MEMORY, "## Design Decisions\n" + entry.format(1)).commit()
    repo.append(MEMORY, entry.format(2)).run("--fix", "--unsafe-fixes")
    assert repo.read(MEMORY) == "## Design Decisions\n" + entry.format(1) + entry.format(2).replace(
        "Ratinale", "Rationale"
    )


def test_a_file_that_changed_meanwhile_is_not_written(folder):
    draft = Draft(folder.write(THREAD, MISSPELT).root, THREAD)
    fix_draft(draft, lambda source: lint_text(source.text, THREAD), unsafe=False)
    folder.write(THREAD, "More.\n" + MISSPELT)
    with pytest.raises(RallyError, match="changed meanwhile"):
        draft.save()
    assert folder.read(THREAD) == "More.\n" + MISSPELT


def test_standard_input_is_fixed_to_standard_output(folder):
    assert "**From:** Codex" in folder.run("--fix", "-", "--stdin-filename", THREAD, input=MISSPELT).stdout


@st.composite
def damaged(draw):
    template = draw(st.sampled_from(TEMPLATES))
    lines = template.example.split("\n")
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(lines) - 1))
        lines[at] = draw(
            st.sampled_from(
                [
                    "",
                    re.sub(r"(\w\w\w)\w", r"\1", lines[at], count=1),
                    re.sub(r"(?<=\*\* ).*", "", lines[at]),
                    lines[at][:-1],
                ]
            )
        )
    return home_of(template), draw(st.sampled_from(["\n", "\r\n"])).join(lines).encode()


@settings(max_examples=500)
@given(damaged(), st.booleans())
def test_fixes_converge_and_keep_other_bytes(file, unsafe):
    path, before = file
    after = fixed(path, before, unsafe=unsafe)
    assert not [one for one in lint_text(after.decode(), path) if one.fix and (unsafe or one.fixable)]
    assert b"\r\n" not in before or after.count(b"\n") == after.count(b"\r\n")
    changed = [line for line in before.splitlines() if line not in after.splitlines()]
    assert len(changed) <= 3
    assert unsafe or re.sub(rb"[\w ]+", b"", after) == re.sub(rb"[\w ]+", b"", before)
