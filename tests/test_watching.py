"""What wakes the watcher that `check --watch`, the editor and the site share, and what does not."""

import shutil
from contextlib import closing

import pytest
import watchfiles

from rally_lint.ops.project import open_project
from rally_lint.ops.watch import Changed, watch
from rally_lint.project.watched_folders import watched_folders
from tests.support import HANDOFF, THREAD


def watching(root, channel=None):
    return closing(watch(open_project(root), channel))


def changes(watcher):
    """All that one action causes."""
    found = set(watcher.wait(30))
    while more := watcher.wait(0.2):
        found |= more
    return found


def test_it_follows_folders_that_are_made_or_replaced(ferry):
    with watching(ferry.root) as watcher:
        for _ in range(2):
            (ferry.root / "new/empty").mkdir(parents=True)
            assert changes(watcher) == {Changed.SURROUNDINGS}
            ferry.write("new/empty/a.md", HANDOFF)
            assert changes(watcher) == {Changed.DOCUMENTS}
            shutil.rmtree(ferry.root / "new")
            assert changes(watcher)


def test_our_own_files_the_channel_and_ignored_files_do_not_wake_it(ferry):
    ferry.write(".gitignore", "node_modules/\n*.log\n").write("node_modules/a/b/c.md", "").write("logs/a.log", "")
    ferry.run("coord", "announce")
    with watching(ferry.root) as watcher:
        ferry.run("check")
        ferry.write(".rally-lint/edit.lock", "").write(".build-loop/channel/a", "")
        ferry.write("node_modules/a/b/c.md", "more").write("logs/a.log", "more")
        assert not watcher.wait(0.5)
        ferry.write("logs/a.md", "")
        assert changes(watcher) == {Changed.DOCUMENTS}
    assert not any("node_modules" in one for one in watched_folders(open_project(ferry.root), None).all)


def test_a_linked_worktree_sees_refs_move_and_be_deleted_from_the_pack(ferry, tmp_path_factory):
    linked = tmp_path_factory.mktemp("linked") / "work"
    ferry.git("worktree", "add", "-q", "-b", "work", str(linked))
    ferry.git("branch", "other")
    ferry.git("pack-refs", "--all")
    with watching(linked) as watcher:
        ferry.git("commit", "-q", "--allow-empty", "-m", "next")
        assert changes(watcher) == {Changed.SURROUNDINGS}
        ferry.git("update-ref", "-d", "refs/heads/other")
        assert changes(watcher) == {Changed.SURROUNDINGS}


def test_the_channel_is_watched_when_it_is_asked_for(ferry):
    ferry.run("coord", "announce")
    with watching(ferry.root, str(ferry.root / ".build-loop/channel")) as watcher:
        ferry.run("coord", "announce", "--tool", "codex")
        assert Changed.CHANNEL in changes(watcher)


@pytest.mark.parametrize("error", [OSError("OS file watch limit reached"), RuntimeError("Too many open files")])
def test_it_polls_when_the_system_has_no_watches_left(ferry, monkeypatch, error):
    real = watchfiles.watch

    def limited(*folders, **options):
        if not options["force_polling"]:
            raise error
        yield from real(*folders, **options)

    monkeypatch.setattr(watchfiles, "watch", limited)
    with watching(ferry.root) as watcher:
        # Some of these fall within one second, which polling alone cannot tell apart.
        for number in range(3):
            ferry.write(THREAD, HANDOFF + "a" * number)
            assert changes(watcher)
