"""Writes beside programs that take no lock, and in every encoding."""

import random
import resource
import subprocess
import time
from datetime import date

import pytest

from rally_lint.disk import in_place
from rally_lint.disk.editing import ChangedMeanwhileError, Draft, editing
from rally_lint.ops.memory.add import Decision, add_memory
from rally_lint.ops.memory.archive import archive
from rally_lint.ops.memory.merge import merge
from rally_lint.ops.memory.writing import write
from rally_lint.ops.project import open_project
from rally_lint.text.splice import insertion
from tests.history.memories import add
from tests.history.test_append_only import FIRST, NEW, OLD
from tests.support import MEMORY, PROGRAM, need

ADD = f"{PROGRAM} memory add --decision 'Two piers' --rationale 'One dries out'"
# It goes on until it is told to stop, and reports each line once that is written.
APPEND = (
    'n=0; while [ ! -e ../stop ]; do n=$((n+1)); echo "- Note $0.$n." >> "$1" && echo "Note $0.$n."; sleep 0.0$0; done'
)
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]


def test_twenty_writers_of_both_sorts_lose_no_reported_line(repo):
    repo.write(MEMORY, OLD).commit()
    shell, chance = need("bash"), random.Random(15)

    def start(*arguments):
        return subprocess.Popen([shell, "-c", *arguments], cwd=repo.root, stdout=subprocess.PIPE, text=True)

    appenders = [start(APPEND, str(number), MEMORY) for number in range(1, 7)]
    adders = [start(f"exec {ADD} 'Pier {number}.'") for number in range(13)]
    adders.append(start(f"exec {PROGRAM} memory archive --before 2026-05-06"))
    try:
        for victim in [*chance.sample(adders[:-1], 5), *appenders[:2]]:
            # A journal shows that some writer is in the middle of its write.
            while (
                victim.poll() is None and adders[-1].poll() is None and not any(repo.root.glob(".rally-lint/*.journal"))
            ):
                time.sleep(0.001)
            victim.kill()
            time.sleep(chance.random() / 10)
        said = [process.communicate(timeout=300)[0] for process in adders]
    finally:
        (repo.root.parent / "stop").touch()
    notes = [line for process in appenders for line in process.communicate(timeout=300)[0].splitlines()]
    titles = [f"Pier {number}.\n" for number in range(13) if said[number].startswith("Added")]
    text = repo.read(MEMORY)
    assert (len(titles) >= 8, len(notes) > 20, adders[-1].returncode) == (True, True, 0)
    assert [line for line in notes + titles if text.count(line) != 1] == []
    assert repo.rules() == []


def test_a_writer_that_holds_the_file_open_keeps_all_its_lines(repo):
    with (repo.write(MEMORY, OLD).root / MEMORY).open("a") as held:
        print("- First", file=held, flush=True)
        add(repo, "Piers")
        print("- Second", file=held, flush=True)
        write(open_project(repo.root), lambda project: archive(project, date(2026, 5, 5), repo.root))
        print("- Third", file=held, flush=True)
    assert repo.read(MEMORY).endswith("- First\n- Second\n- Third\n")
    assert ("Piers" in repo.read(MEMORY), FIRST in repo.read(MEMORY)) == (True, False)


@pytest.mark.parametrize("new", ["# Title\n\nLonger text\n", "# T\n", "# Other\n"])
def test_lines_appended_between_reading_and_writing_are_kept(folder, new):
    draft = Draft(folder.write("a.md", "# Title\n").root, "a.md")
    draft.replace_text(new)
    folder.append("a.md", "More\n")
    draft.save()
    assert folder.read("a.md") == new + "More\n"


@pytest.mark.parametrize(("before", "meanwhile"), [("# Title\n", "# Theirs\n"), (None, "# Theirs\n"), ("# T\n", None)])
def test_any_other_change_stops_the_write(folder, before, meanwhile):
    if before:
        folder.write("a.md", before)
    draft = Draft(folder.root, "a.md")
    draft.apply([insertion(0, "Ours\n")])
    folder.write("a.md", meanwhile) if meanwhile else folder.delete("a.md")
    with pytest.raises(ChangedMeanwhileError):
        draft.save()
    assert Draft(folder.root, "a.md").source.text == (meanwhile or "")


def test_an_entry_is_placed_again_after_an_editor_saves(repo):
    repo.write(MEMORY, OLD)
    saves = [OLD.replace(FIRST, FIRST + NEW + "\n")]

    def plan(project):
        made = add_memory(project, Decision(title="Piers", decision="Two", rationale="Tides"), repo.root)
        if saves:
            repo.write(MEMORY, saves.pop())
        return made

    write(open_project(repo.root), plan)
    assert (NEW in repo.read(MEMORY), repo.read(MEMORY).count(": Piers")) == (True, 1)


@pytest.mark.parametrize("new", [OLD.replace(FIRST, FIRST + NEW), OLD.replace(FIRST, "")])
def test_the_next_writer_finishes_a_write_that_was_cut_off(folder, monkeypatch, new):
    def half(file, data, present):
        file.seek(0)
        file.write(data[: OLD.index(FIRST) + len(FIRST) + 30])
        raise SystemExit

    draft = Draft(folder.write(MEMORY, OLD).root, MEMORY)
    draft.replace_text(new)
    with monkeypatch.context() as patched:
        patched.setattr(in_place, "_overwrite", half)
        with pytest.raises(SystemExit):
            draft.save()
    assert folder.append(MEMORY, "- Later\n").read(MEMORY).split() not in [
        (one + "- Later").split() for one in (OLD, new)
    ]
    with editing(folder.root):
        assert folder.read(MEMORY).split() == (new + "- Later").split()


def test_a_full_disk_leaves_the_file_as_it_was(repo):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(OLD) + 20,) * 2)

    done = repo.write(MEMORY, OLD).run("memory", "add", "A", "--decision", "b", "--rationale", "c", preexec_fn=limit)
    assert (done.returncode, "AGENT_MEMORY.md" in done.stderr, repo.read(MEMORY)) == (2, True, OLD)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_archive_gets_the_bytes_that_the_memory_had(repo, encoding):
    entry = FIRST.replace("Metres", "„Gruß“ au café")
    repo.write(MEMORY, OLD.replace(FIRST, entry).replace("\n", "\r\n").encode(encoding))
    write(open_project(repo.root), lambda project: archive(project, date(2026, 5, 5), repo.root))
    expected = f"# Memory Archive 2026\n\n{entry.strip()}\n".replace("\n", "\r\n")
    assert (repo.root / ".ai/archive/2026.md").read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("old_line", ["- Plain\n", "- „Gruß“\r\n"])
def test_a_merge_keeps_every_byte_of_both_sides(encoding, old_line):
    base = OLD + old_line
    ours = base.replace("## Things", f"{NEW}\n## Things")
    merged = merge(*(text.encode(encoding) for text in (base, ours, base + "- Café\n")))
    assert (merged.data, merged.has_conflict) == ((ours + "- Café\n").encode(encoding), False)


def test_a_merge_keeps_a_conversion_that_the_other_side_made():
    ours = OLD + "- Café\n"
    assert merge(OLD.encode(), ours.encode(), OLD.encode("utf-16")).data == ours.encode("utf-16")
