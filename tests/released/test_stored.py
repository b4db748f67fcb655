"""What users stored with the release still means the same to today's program."""

import json
import re

import pytest

from tests.released.compare import differences
from tests.released.hosts import HOSTS, SETTINGS, shell_event, write_event
from tests.released.sandbox import MEMORY, Sandbox
from tests.released.scenarios import CLAUDE, CODEX, FAULTY
from tests.released.stored import succeed, unpack
from tests.support import PROGRAM


@pytest.fixture
def box(tmp_path):
    return Sandbox(PROGRAM, tmp_path)


def answer(box, line):
    return json.loads(box.run(line).stdout)


def rules(box, line):
    return [found["rule"] for found in answer(box, f"{line} --format json")["findings"]]


def test_a_baseline_hides_its_findings_and_no_others(box):
    unpack(box, "baseline")
    assert "self-review" in rules(box, "check --no-baseline")
    assert rules(box, "check") == []
    box.append(FAULTY, "\n## Question\n\n**Task:** Fares\n")
    assert "missing-section" in rules(box, "check")


def test_a_report_has_the_findings_of_today(box):
    unpack(box, "report")
    stored = json.loads(box.read("report.json"))["findings"]
    assert len(stored) >= 4
    assert list(differences(stored, answer(box, "check --format json")["findings"], "lines")) == []


def test_a_digest_passes_the_gate_until_the_file_changes(box):
    # The example's run has an open verdict, which would hold the gate.
    box.git("rm", "-qr", ".build-loop")
    box.commit()
    box.git("switch", "-q", "-c", "fares")
    unpack(box, "digest")
    assert "**Reviewed:** sha256:" in box.read(".ai/handoffs/fares.md")
    box.commit()
    succeed(box, "gate")
    # In the approval's own commit, only the digest can show the change.
    box.append("src/fares.py", "CHILD = 200\n")
    box.git("commit", "-q", "--all", "--amend", "--no-edit")
    assert "stale-approval" in rules(box, "gate")


def test_a_last_good_copy_brings_back_an_entry_that_was_never_committed(box):
    committed = box.read(MEMORY)
    unpack(box, "last_good")
    assert box.read(MEMORY) == committed
    succeed(box, "memory restore")
    assert "**Decision:** Keep whole cents" in box.read(MEMORY)
    assert set(committed.splitlines()) < set(box.read(MEMORY).splitlines())


def test_a_live_channel_keeps_its_peers_lease_blockers_and_unread_messages(box):
    unpack(box, "channel", age=30)
    succeed(box, "check .build-loop/channel")
    status = box.run(f"coord status --full --check --files-in-flight src/tides.py {CLAUDE}")
    assert status.returncode == 1
    for text in ("codex", "src/tides.py", "The table is missing", "P3"):
        assert text in status.stdout
    assert box.run(f"coord lead claim {CLAUDE}").returncode == 1
    inbox = box.run(f"coord inbox {CLAUDE}").stdout
    assert "second message" in inbox
    assert "about the fog" in inbox
    assert "first message" not in inbox
    succeed(box, f"coord lead renew {CODEX}")


def test_an_old_channel_gives_up_its_lease_and_goes_on_from_its_log(box):
    unpack(box, "channel", age=86_400)
    log = box.read(".build-loop/channel/changes.jsonl")
    records = [json.loads(line) for line in log.splitlines()]
    (escalation,) = [record for record in records if record["kind"] == "escalation"]
    assert "The table is missing" in box.run(f"coord status {CODEX}").stdout
    succeed(box, f"coord lead claim {CLAUDE}", f"coord ack {escalation['revision']} {CODEX}")
    assert "The table is missing" not in box.run(f"coord status {CODEX}").stdout
    longer = box.read(".build-loop/channel/changes.jsonl")
    assert longer.startswith(log)
    assert json.loads(longer.splitlines()[len(records)])["revision"] == records[-1]["revision"] + 1


@pytest.mark.parametrize("host", HOSTS)
def test_an_installed_hook_denies_a_loss_and_nothing_else(box, host):
    unpack(box, "installed")
    hooks = json.loads(box.read(SETTINGS[host]))["hooks"]
    (entry,) = hooks["preToolUse" if host == "cursor" else "PreToolUse"]
    command = ["sh", "-c", entry.get("hooks", [entry])[0]["command"]]

    def is_denied(event):
        done = box.start(command, event)
        assert (done.returncode, done.stderr) == (0, "")
        return bool(re.search(r'"permission(Decision)?": "deny"', done.stdout))

    assert is_denied(write_event(host, box.root, MEMORY, "# Agent Memory\n"))
    assert is_denied(shell_event(host, box.root, f"echo > {MEMORY}"))
    assert not is_denied(write_event(host, box.root, "src/fares.py", "FARE = 450\n"))


def test_the_installed_merge_driver_merges_two_new_entries(box):
    unpack(box, "installed")
    box.commit()
    for title in ("Fares", "Refunds"):
        box.git("switch", "-q", "-c", title, "main")
        entry = f"### 2026-05-08: {title}\n\n**Decision:** {title}\n**Rationale:** Asked for\n\n"
        box.edit(MEMORY, "### 2026-05-06", f"{entry}### 2026-05-06")
        box.commit()
    box.git("merge", "--no-edit", "Fares")
    assert box.read(MEMORY).count("**Rationale:** Asked for") == 2


def test_doctor_and_uninstall_know_what_was_installed(box):
    before = box.files()
    unpack(box, "installed")
    doctor = box.run("doctor")
    assert doctor.returncode == 0, doctor.stdout
    for host in HOSTS:
        assert re.search(rf"{host}.*fired", doctor.stdout, re.IGNORECASE), doctor.stdout
    succeed(box, "uninstall")
    assert [path for path in box.files() if not path.startswith(".rally-lint")] == before
    assert "rally" not in box.git("config", "--local", "--list")
