"""Workers, progress, Ctrl-C and `--watch`, in real processes."""

import os
import pty
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest

from rally_lint.lint import workers
from tests.bench.projects import write_project
from tests.cache.support import outcome
from tests.support import HANDOFF, MEMORY, PROGRAM, THREAD, Repo, need

needs_workers = pytest.mark.skipif(workers.available() < 2, reason="there is one core, so there are no workers")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("large"), 1500)


def members(group):
    """The live processes of a group."""
    listed = subprocess.run(
        [need("ps"), "-Aww", "-o", "pgid=,stat=,args="], capture_output=True, text=True, check=True
    ).stdout
    return [row for row in map(str.split, listed.splitlines()) if row[0] == str(group) and row[1][0] != "Z"]


def until(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.02)
    return False


@contextmanager
def started(project, *arguments, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    # A shell starts a background job with Ctrl-C ignored, and the test run may be one.
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    command = [PROGRAM, *arguments]
    with subprocess.Popen(command, cwd=project.root, text=True, process_group=0, preexec_fn=restore, **streams) as run:
        try:
            yield run
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


def test_workers_find_what_one_process_does(tmp_path):
    project = write_project(tmp_path, 300)
    project.append(MEMORY, "\n- More\n").delete(".ai/SYSTEM.md").append(".ai/handoffs/work-3/2-handoff.md", HANDOFF)
    alone = outcome(project, no_cache=True)
    assert len(alone[0].diagnostics) > 10
    assert outcome(project, no_cache=True, workers=3) == alone


def test_a_worker_that_dies_loses_only_its_answers():
    def work(batch):
        return os._exit(1) if batch == 3 else batch

    assert sorted(workers.in_workers(work, range(6), 2)) == [0, 1, 2, 4]


@needs_workers
@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
def test_no_worker_outlives_its_run(large, how):
    with started(large, "--no-cache") as run:
        assert until(lambda: sum(PROGRAM in row for row in members(run.pid)) > 2)
        os.killpg(run.pid, signal.SIGINT) if how == "Ctrl-C" else run.kill()
        # After Ctrl-C, click ends the terminal's line.
        assert [text.strip() for text in run.communicate(timeout=60)] == ["", ""]
        assert run.returncode == (130 if how == "Ctrl-C" else -signal.SIGKILL)
        assert until(lambda: not members(run.pid))


@needs_workers
def test_a_long_run_shows_progress_on_a_terminal_only(large):
    terminal, line = pty.openpty()
    with started(large, "--no-cache", stdout=subprocess.DEVNULL, stderr=line) as run:
        os.close(line)
        # However fast the machine is, this run is a long one.
        assert until(lambda: len(members(run.pid)) > 1)
        for _ in range(8):
            for sign in (signal.SIGSTOP, signal.SIGCONT):
                os.killpg(run.pid, sign)
                time.sleep(0.2 if sign == signal.SIGSTOP else 0.02)
        assert b" of 1,500 files" in os.read(terminal, 1000)
    os.close(terminal)
    assert large.run("--no-cache").stderr == ""


def next_round(run):
    lines = []
    while "Watching for changes" not in (line := run.stdout.readline()):
        assert line, lines
        lines.append(line)
    return "".join(lines)


def test_watch_follows_files_commits_and_a_broken_configuration(ferry):
    def put(path, text):
        ferry.write("draft", text)
        (ferry.root / "draft").replace(ferry.root / path)

    with started(ferry, "check", "--watch", stderr=subprocess.STDOUT) as run:
        assert "error" not in next_round(run)
        put(THREAD, HANDOFF.replace("From", "Form"))
        assert "missing-field" in next_round(run)
        put("rally-lint.toml", "profile = ")
        assert "not valid TOML" in next_round(run)
        put("rally-lint.toml", 'profile = "relaxed"')
        assert "missing-field" not in next_round(run)
        commit = ferry.commit()
        assert until(lambda: commit[:7] in next_round(run))
        run.send_signal(signal.SIGINT)
        assert run.wait(60) == 130


def test_watch_notices_git_init(folder):
    with started(folder.write(THREAD, HANDOFF), "check", "--watch", stderr=subprocess.STDOUT) as run:
        assert "not a git repository" in next_round(run)
        Repo(folder.root).init()
        assert until(lambda: "no commit yet" in next_round(run))


def test_watch_ends_when_its_reader_has_gone(ferry):
    with started(ferry, "check", "--watch", stderr=subprocess.STDOUT) as run:
        next_round(run)
        run.stdout.close()
        assert run.wait(60) == 0
