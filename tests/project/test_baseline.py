import json

from tests.support import HANDOFF, MEMORY, THREAD, edited

BASELINE = "rally-lint-baseline.json"
FAULTY = edited(HANDOFF, "**To:** Claude Code\n", "")


def accepted(folder):
    assert folder.write(THREAD, FAULTY).run("--write-baseline").returncode == 0
    return folder


def test_it_survives_moved_lines_and_says_what_it_hides(folder):
    done = accepted(folder).write(THREAD, f"# Thread\n\n{HANDOFF.replace('Tides', 'Piers')}\n{FAULTY}").run()
    assert (done.returncode, "(1 in the baseline)" in done.stdout) == (0, True)
    assert folder.run("--no-baseline").returncode == 1


def test_it_hides_no_new_finding(folder):
    accepted(folder)
    for text in (FAULTY + FAULTY, FAULTY.replace("Tides", "Piers"), FAULTY.replace("From", "To")):
        assert "missing-field" in folder.write(THREAD, text).rules()


def test_stale_entries_are_reported_only_for_what_was_checked(folder):
    accepted(folder).write(THREAD, HANDOFF).write("a.md", "")
    assert folder.rules() == ["stale-baseline"]
    assert folder.rules("a.md") == folder.rules(ignore=["missing-field"]) == []
    folder.run("--write-baseline", "a.md")
    assert len(json.loads(folder.read(BASELINE))["findings"]) == 1
    folder.run("--write-baseline")
    assert json.loads(folder.read(BASELINE))["findings"] == []


def test_it_never_hides_history(ferry):
    assert ferry.delete(MEMORY).run("--write-baseline").returncode == 1
    assert ferry.rules() == ["memory-rewritten"]


def test_a_baseline_of_format_1_keeps_working(folder):
    entry = {"path": THREAD, "rule": "missing-field", "fingerprint": "f896dc6f5beb9c1c", "count": 1}
    assert folder.write(THREAD, FAULTY).write(BASELINE, json.dumps({"version": 1, "findings": [entry]})).rules() == []


def test_a_damaged_baseline_is_an_error_and_is_kept(folder):
    done = folder.write(BASELINE, "{").run("--write-baseline")
    assert (done.returncode, folder.read(BASELINE)) == (2, "{")
