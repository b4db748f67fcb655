import datetime
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from rally_lint import lint_text
from rally_lint.conventions.protection import Guard
from rally_lint.history.change import Change
from rally_lint.history.protected_text import ProtectedText
from rally_lint.kinds.catalog import builtin_catalog
from rally_lint.memory.merging import merge
from rally_lint.memory.restore import restore_since_base
from rally_lint.text.source import Source
from tests.support import MEMORY, Folder

SENTENCES = st.lists(st.sampled_from(["tide", "pier", "low", "keel", "sail", "never"]), min_size=2, max_size=5).map(
    " ".join
)


@st.composite
def entries(draw, name):
    extra = draw(st.sampled_from(["", "**Pattern:** none\n", f"\n- {draw(SENTENCES)}\n", "\n```\nkeel = 50\n```\n"]))
    return (
        f"### 2026-05-0{draw(st.integers(1, 9))}: {name}\n**Decision:** {draw(SENTENCES)}\n**Rationale:** "
        f"{draw(SENTENCES)}\n{extra}"
    )


@st.composite
def logs(draw, prefix, least=1):
    return [draw(entries(f"{prefix}{number}")) for number in range(draw(st.integers(least, 4)))]


def memory(log, notes=("Local time", "Guessing heights")):
    return (
        "# Memory\n\n## Design Decisions\n\n"
        + "\n".join(log)
        + "\n## Things to Avoid\n\n"
        + "".join(f"- {note}\n" for note in notes)
    )


def change(old, new):
    after = {} if new is None else {MEMORY: Source(MEMORY, new)}
    return Change(
        {MEMORY: Guard.MEMORY}, {MEMORY: Source(MEMORY, old)}, after, builtin_catalog(), datetime.date(2026, 6, 1)
    )


@settings(max_examples=200)
@given(logs("old"), logs("new", 0), st.data())
def test_insertions_and_moves_pass(old, new, data):
    notes = data.draw(st.permutations(["Local time", "Guessing heights", "Floats"]))
    text = memory(data.draw(st.permutations(old + new)), notes)
    if data.draw(st.booleans()):
        text = text.replace(" pier ", "\npier ").replace("\n- ", "\n* ")
    assert change(memory(old), text).losses(MEMORY) == []


def words_of(text):
    return [found.span() for found in re.finditer(r"\w+", text)]


@settings(max_examples=400)
@given(logs("old"), logs("new", 0), st.sampled_from(["", "ebb", "{0}s", "not {0}"]), st.data())
def test_any_removed_or_altered_word_is_caught(old, new, replacement, data):
    text = memory(old)
    start, end = data.draw(st.sampled_from(words_of(text)))
    damaged = text[:start] + replacement.format(text[start:end]) + text[end:]
    assert change(text, damaged + "\n" + "\n".join(new)).losses(MEMORY)


@st.composite
def damage(draw, text):
    lines = text.split("\n")
    first = draw(st.integers(0, len(lines) - 1))
    last = draw(st.integers(first + 1, len(lines)))
    part = lines[first:last]
    how = draw(st.sampled_from(["cut", "cut", "reword", "comment", "note", "word"]))
    if how == "word":
        start, end = draw(st.sampled_from(words_of(text)))
        return text[:start] + draw(st.sampled_from(["", "ebb"])) + text[end:]
    # A cut through a fence would leave a file that does not parse, which is another fault.
    if sum(line == "```" for line in lines[:first]) % 2 or sum(line == "```" for line in part) % 2:
        return ""
    new = {"cut": [], "reword": [line.replace("e", "a", 1) for line in part], "comment": ["<!--", *part, "-->"]}
    return "\n".join(lines[:first] + new.get(how, ["[... earlier entries unchanged ...]"]) + lines[last:])


@settings(max_examples=400)
@given(logs("old"), logs("new", 0), st.data())
def test_restore_after_any_loss_makes_check_pass_and_keeps_new_entries(tmp_path_factory, old, new, data):
    text = memory(old)
    damaged = data.draw(damage(text)) + "\n" + "\n".join(new)
    if not change(text, damaged).losses(MEMORY):
        return
    folder = Folder(tmp_path_factory.mktemp("restore")).write(MEMORY, damaged)
    draft, _ = restore_since_base(folder.root, change(text, damaged), MEMORY)
    draft.save()
    restored = folder.read(MEMORY)
    assert change(text, restored).losses(MEMORY) == []
    assert lint_text(restored, MEMORY) == []
    assert all(entry in restored for entry in new)


@settings(max_examples=200)
@given(logs("old", 0), logs("ours", 0), logs("theirs", 0), st.booleans())
def test_merging_additions_keeps_everything_once(old, ours, theirs, on_top):
    texts = [
        memory(old),
        *(
            memory(new + old if on_top else old + new, ["Local time", "Guessing heights", note])
            for new, note in ((ours, "Ours"), (theirs, "Theirs"))
        ),
    ]
    merged, has_conflict = merge(*(ProtectedText(Source(MEMORY, text), builtin_catalog(), "memory") for text in texts))
    expected = memory(
        ours + theirs + old if on_top else old + ours + theirs, ["Local time", "Guessing heights", "Ours", "Theirs"]
    )
    assert (merged.split(), has_conflict) == (expected.split(), False)
