import pytest

from rally_lint.lint.lookup import repository
from rally_lint.project import past
from tests.audit.support import CODE, GUIDE, audited, checked, commit_on, lines, said
from tests.support import MEMORY, Repo

LOG = "DECISIONS.md"
HEIGHTS = "## 2026-05-04: Heights\n\nEvery height is kept in whole centimetres because the gauges report them so.\n\n"
TIMES = "## 2026-05-05: Clocks\n\nAll times are stored in UTC and only the timetable shows the local hour.\n\n"
HANDOFF = "# Handoff\n\nStatus: {}\n\nThe tide tables load at start-up, and the heights still need their rounding.\n"


@pytest.fixture
def log(repo, monkeypatch):
    commit_on(repo.write("src/tides.py", CODE), "2026-05-01", monkeypatch)
    commit_on(repo.write(LOG, HEIGHTS), "2026-05-06", monkeypatch)
    return repo


def test_a_lost_entry_names_its_commit_until_it_is_back(log):
    commit = log.write(LOG, TIMES).commit()
    log.append(LOG, "More.\n").commit()
    [found] = audited(log, use_cache=True).diagnostics
    assert (found.rule, found.severity, found.commit) == ("memory-rewritten", "warning", commit)
    assert commit[:7] in found.message
    assert checked(log).diagnostics == ()
    log.append(LOG, HEIGHTS)
    assert audited(log, use_cache=True).diagnostics == ()


def test_an_archived_entry_is_not_lost(log):
    log.write(LOG, TIMES).write("notes/2026.md", HEIGHTS).commit()
    assert audited(log).diagnostics == ()


def test_the_protocols_memory_keeps_its_stricter_rule(repo):
    repo.write(MEMORY, "## Things to Avoid\n- Rounding heights\n- Local time\n").commit()
    commit = repo.edit(MEMORY, "- Local time\n", "").commit()
    for _ in range(2):
        assert [found.commit for found in audited(repo, use_cache=True).diagnostics] == [commit]


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (["2026-05-07"], []),
        (["2026-05-08"], ["2 days after"]),
        (["2025-05-06"], ["360 days before"]),
        (["2026-04-10", "2026-03-20"], []),
        (["Due 2026-09-01"], []),
    ],
)
def test_a_date_is_held_against_the_commit_that_wrote_it(log, dates, expected, monkeypatch):
    log.append(LOG, "".join(f"## {date}: Boats\n\n" for date in dates)).commit()
    commit_on(log.append(LOG, "More.\n"), "2026-10-01", monkeypatch)
    messages = [message for _, _, message in said(audited(log), "invented-date")]
    assert len(messages) == len(expected)
    assert all(part in message for part, message in zip(expected, messages, strict=True))


def test_a_date_that_the_first_commit_had_stays_true_when_it_moves(repo, monkeypatch):
    commit_on(repo.write("notes.md", HEIGHTS), "2026-10-01", monkeypatch)
    repo.git("mv", "notes.md", LOG)
    repo.commit()
    assert audited(repo).diagnostics == ()


@pytest.mark.parametrize(
    ("status", "commits", "days", "expected"),
    [("Under way", 20, 15, [1]), ("Under way", 19, 15, []), ("Under way", 20, 2, []), ("Complete", 20, 15, [])],
)
def test_state_goes_stale_with_both_commits_and_days(repo, status, commits, days, expected):
    repo.write("HANDOFF.md", HANDOFF.format(status)).commit()
    repo.commit_code(commits, days_from_now=days)
    assert lines(audited(repo), "stale-state") == expected
    assert lines(audited(repo.append("HANDOFF.md", "Rounding is next.\n")), "stale-state") == []


def test_a_second_audit_reads_only_new_commits_and_survives_a_rebase(log, monkeypatch):
    read, commits_of = [], past.commits_of

    def counting(*arguments):
        for commit in commits_of(*arguments):
            read.append(commit.id)
            yield commit

    monkeypatch.setattr(past, "commits_of", counting)
    audited(log, use_cache=True)
    lossy = log.write(LOG, TIMES).commit()
    assert len(audited(log, use_cache=True).diagnostics) == 1
    log.git("reset", "-q", "--hard", "HEAD~")
    sound = log.append(LOG, TIMES).commit()
    assert audited(log, use_cache=True).diagnostics == ()
    assert read[2:] == [lossy, sound]


def test_check_reads_no_history_until_something_is_suspect_and_then_only_so_much(log, monkeypatch):
    monkeypatch.setattr(repository, "_MOST_COMMITS_IN_A_CHECK", 1)
    log.write(GUIDE, "Read `src/tides.py`.\n").commit()
    assert checked(log).not_checked == ()
    log.delete("src/tides.py").commit()
    assert "`rally-lint audit` reads them" in " ".join(checked(log).not_checked)
    assert lines(audited(log), "dead-path") == [1]


def test_a_clone_that_lacks_old_versions_says_so(log, tmp_path):
    log.write(LOG, TIMES).commit()
    log.git("config", "uploadpack.allowFilter", "true")
    log.git("clone", "-q", "--filter=blob:none", log.root.as_uri(), str(tmp_path / "clone"))
    report = audited(Repo(tmp_path / "clone"))
    assert report.diagnostics == ()
    assert f"the history of {LOG} (this clone lacks" in " ".join(report.not_checked)


def test_the_users_git_settings_change_nothing(log):
    log.write(LOG, TIMES).commit()
    usual = audited(log).diagnostics
    for setting in (
        "log.showRoot false",
        "log.follow true",
        "color.ui always",
        "log.decorate full",
        "diff.renames copy",
    ):
        log.git("config", *setting.split())
    assert audited(log).diagnostics == usual != ()


def test_the_command_shows_one_screen_worst_first_and_its_formats_hold_everything(log):
    log.write(GUIDE, "".join(f"- [Part](part{number}.md)\n" for number in range(50))).write(LOG, TIMES).commit()
    screen = log.run("audit").stdout
    assert screen.startswith("warning[memory-rewritten] 1 in 1 file\n")
    assert "warning[dead-path] 50 in 1 file" in screen
    assert len(screen.splitlines()) <= 36
    assert log.run("audit", "--all").stdout.count("warning[") == 51
    data = log.json("audit")
    assert (len(data["findings"]), data["commits"]) == (51, 3)
    assert data["findings"][0]["commit"] == log.git("rev-parse", "HEAD")


def test_a_folder_with_no_history_is_said(folder):
    assert "history (this is not a git repository)" in audited(folder.write(GUIDE, "Be kind.\n")).not_checked
